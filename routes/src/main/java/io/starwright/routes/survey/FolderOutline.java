package io.starwright.routes.survey;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.SourceTable;
import io.starwright.config.model.TimeFormat;
import io.starwright.routes.csv.CsvFile;
import io.starwright.routes.csv.Header;
import io.starwright.routes.files.FileFinder;
import io.starwright.routes.files.FilePattern;
import io.starwright.routes.format.Workbook;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.modelling.Namer;
import io.starwright.warehouse.modelling.SourceSketch;
import io.starwright.warehouse.profile.Declarations;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the tables among the files of a folder: which files belong together, and what to call them.
 */
final class FolderOutline {
  private static final Pattern DATA =
      Pattern.compile(
          "(?i)\\.((csv|tsv|psv|tab|txt|json|jsonl|ndjson|xml|parquet|xlsx|xlsm)(\\.gz|\\.zip)?|zip)$");
  private static final Pattern PROSE =
      Pattern.compile(
          "(?i)(.*/)?(readme|licen[cs]e|notice|changelog|requirements|starwright\\.schema)\\b[^/]*");
  private static final Pattern NUMBERS = Pattern.compile("\\d+([-_.T]\\d+)*");
  private static final List<String> DAY_FORMATS =
      List.of("yyyy-MM-dd", "yyyyMMdd", "yyyy_MM_dd", "yyyy/MM/dd");

  private final Path folder;
  private final List<String> files;
  private final Namer namer = new Namer("table", List.of());
  private final Map<String, List<String>> headers = new HashMap<>();

  private FolderOutline(Path folder, List<String> files) {
    this.folder = folder;
    this.files = files;
  }

  static List<SourceSketch.Table> tablesIn(Path folder) {
    return new FolderOutline(
            folder,
            FileFinder.find(SourceTable.standalone(folder, "**", ZoneOffset.UTC)).stream()
                .filter(DATA.asPredicate())
                .filter(PROSE.asMatchPredicate().negate())
                .toList())
        .tables();
  }

  /** The table of one file, or one for each sheet of a workbook. */
  static List<SourceSketch.Table> tablesOf(Path folder, String file) {
    return new FolderOutline(folder, List.of(file)).ofFiles(file, List.of(file));
  }

  private List<SourceSketch.Table> tables() {
    Map<String, List<String>> patterns = new TreeMap<>();
    groups(files, name -> folderOf(name) + "*" + extensionOf(name))
        .forEach((pattern, together) -> {
          if (isOneTable(pattern, together)) {
            patterns.put(pattern, together);
          }
        });
    Set<String> placed = patterns.values().stream().flatMap(List::stream).collect(toSet());
    groups(
            files.stream().filter(name -> !placed.contains(name)).toList(),
            name -> NUMBERS.matcher(name).replaceAll("*"))
        .forEach((pattern, series) -> patterns.putAll(ofSeries(pattern, series)));
    return patterns.entrySet().stream()
        .flatMap(table -> ofFiles(table.getKey(), table.getValue()).stream())
        .toList();
  }

  private static Map<String, List<String>> groups(
      List<String> names, UnaryOperator<String> pattern) {
    return names.stream().collect(groupingBy(pattern, TreeMap::new, Collectors.toList()));
  }

  /**
   * The files of a subfolder are one table if they have one header, and more than an id and a name.
   */
  private boolean isOneTable(String pattern, List<String> together) {
    return pattern.contains("/")
        && !NUMBERS.matcher(folderOf(pattern)).find()
        && together.size() > 1
        && header(together.get(0)).size() > 2
        && haveOneHeader(together);
  }

  /** Files whose names differ only in a date are one table, even if their columns have changed. */
  private Map<String, List<String>> ofSeries(String pattern, List<String> series) {
    boolean isDated = series.stream().allMatch(name -> name.matches(".*(?<!\\d)(19|20)\\d\\d.*"));
    if (series.size() > 1 ? isDated || haveOneHeader(series) : dayFormat(series).isPresent()) {
      // sales_*.csv would also match sales_targets.csv.
      for (String attempt : List.of(pattern, series.get(0).replaceAll("\\d", "?"))) {
        if (files.stream().filter(new FilePattern("", attempt)::matches).toList().equals(series)) {
          return Map.of(attempt, series);
        }
      }
    }
    return series.stream().collect(toMap(name -> name, List::of));
  }

  private boolean haveOneHeader(List<String> names) {
    return names.stream().map(this::header).distinct().count() == 1;
  }

  /** Empty if it cannot be known without converting the file. */
  private List<String> header(String name) {
    return headers.computeIfAbsent(
        name,
        unknown -> {
          try {
            return name.matches("(?i).*\\.(csv|tsv|psv|tab|txt)")
                ? Header.guess(
                        new CsvFile(
                            SourceTable.standalone(folder, name, ZoneOffset.UTC),
                            name,
                            folder.resolve(name)))
                    .names()
                    .stream()
                    .map(ColumnNames::fold)
                    .sorted()
                    .toList()
                : List.of();
          } catch (LoadFailure | UncheckedIOException reportedWhenItIsRead) {
            return List.of();
          }
        });
  }

  private static Optional<String> dayFormat(List<String> names) {
    return DAY_FORMATS.stream()
        .filter(format ->
            names.stream()
                .allMatch(name ->
                    new TimeFormat(format)
                        .findIn(name, ZoneOffset.UTC)
                        .filter(day -> day.toString().matches("(19|20)\\d\\d-.*"))
                        .isPresent()))
        .findFirst();
  }

  private List<SourceSketch.Table> ofFiles(String pattern, List<String> names) {
    Map<String, List<String>> settings = new LinkedHashMap<>(Map.of("file", List.of(pattern)));
    dayFormat(names)
        .filter(format -> names.size() > 1)
        .ifPresent(format -> settings.put("file_time", List.of(format)));
    List<String> sheets =
        pattern.matches("(?i).*\\.xls[xm]")
            ? Workbook.sheetsOf(folder.resolve(names.get(0)))
            : List.of();
    return sheets.size() > 1
        ? sheets.stream()
            .map(sheet ->
                new SourceSketch.Table(namer.name(sheet), settings, Declarations.NONE)
                    .with("sheet", List.of(sheet)))
            .toList()
        : List.of(new SourceSketch.Table(namer.name(nameOf(pattern)), settings, Declarations.NONE));
  }

  /** The last part of a pattern that says anything, or else the folder's own name. */
  private String nameOf(String pattern) {
    return Stream.of(
            pattern.substring(0, pattern.length() - extensionOf(pattern).length()).split("/"))
        .filter(part -> part.matches(".*[\\p{L}\\p{N}].*") && !part.matches("\\w+=[*?]+|part-.*"))
        .reduce((outer, inner) -> inner)
        .orElse(String.valueOf(folder.getFileName()));
  }

  private static String folderOf(String name) {
    return name.substring(0, name.lastIndexOf('/') + 1);
  }

  private static String extensionOf(String name) {
    Matcher extension = DATA.matcher(name);
    return extension.find() ? extension.group() : "";
  }
}
