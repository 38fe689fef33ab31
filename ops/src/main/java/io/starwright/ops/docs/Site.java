package io.starwright.ops.docs;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.starwright.config.model.Project;
import io.starwright.ops.report.Assets;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.dictionary.DataMap;
import io.starwright.warehouse.dictionary.Dictionary;
import io.starwright.warehouse.dictionary.StarTable;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.sizing.Sizing;
import io.starwright.warehouse.sizing.SourceVolume;
import io.starwright.warehouse.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A project's documentation. Its files link to each other by their bare names, so they work from a
 * folder and under any path of a server. Each is made when it is asked for.
 */
public final class Site {

  public static final String HOME = "index.html";

  private static final int LONGEST_NAME_IN_BYTES = 100;

  /** The way to the warehouse, for the figures that the model does not hold. */
  public interface Probe {
    /** For a site without figures. */
    Probe NONE =
        new Probe() {
          @Override
          public <T> Optional<T> read(Function<Warehouse, T> question) {
            return Optional.empty();
          }
        };

    /** Empty if the warehouse is not to be had. */
    <T> Optional<T> read(Function<Warehouse, T> question);
  }

  /** A part of the site, with its tab. */
  public enum Section {
    OVERVIEW("Overview", HOME),
    BUS_MATRIX("Bus matrix", "bus-matrix.html"),
    DICTIONARY("Dictionary", "dictionary.html"),
    DATA_MAP("Data map", "data-map.html"),
    SOURCES("Sources", "sources.html"),
    SIZING("Sizing", "sizing.html");

    public final String title;
    public final String file;

    Section(String title, String file) {
      this.title = title;
      this.file = file;
    }
  }

  /** A page without its frame, which is the console's or the folder's own. */
  public record Body(String title, Section section, String html) {}

  private final TemplateEngine templates = TemplateEngine.createPrecompiled(ContentType.Html);
  private final Project project;
  private final Dictionary dictionary;
  private final DataMap map;
  private final List<ModelView> models;
  private final Supplier<ColumnTables> columns;
  private final Map<String, Supplier<Body>> pages = new LinkedHashMap<>();
  private final Map<String, Supplier<String>> downloads = new LinkedHashMap<>();

  public Site(Project project, Probe probe) {
    this.project = project;
    this.dictionary = Dictionary.of(project);
    this.map = new DataMap(dictionary, project.glossary());
    this.models = ModelView.allOf(project, dictionary);
    this.columns =
        once(() -> new ColumnTables(map, probe.read(Warehouse::starColumns).orElse(Map.of())));
    addModel();
    addBusMatrix(probe);
    addFigures(probe);
  }

  private void addModel() {
    List<StarTable> tables = dictionary.tables();

    add(Section.OVERVIEW, "overview", Map::of);

    add(Section.DICTIONARY, "dictionary", Map::of);
    add(Section.DATA_MAP, "dataMap", Map::of);

    downloads.put("dictionary.csv", () -> columns().wholeDictionary(tables).csv());
    downloads.put("data-map.csv", () -> columns().dataMap(tables).csv());
    for (ModelView model : models) {
      downloads.put(
          model.diagramFile(),
          () -> render("diagram", Map.of("diagram", model.diagram(), "subject", model.name())));
    }
    for (StarTable table : tables) {
      pages.put(
          pageOf(table.name()),
          () -> body(table.name(), Section.DICTIONARY, "table", Map.of("table", table)));
    }
  }

  private void addBusMatrix(Probe probe) {
    Supplier<BusMatrix> matrix = once(() -> BusMatrix.of(dictionary, models));
    Supplier<SharedDimensions> shared =
        once(() ->
            new SharedDimensions(
                project,
                matrix.get(),
                probe.read(warehouse -> warehouse.versions().current()).orElse(List.of())));
    add(
        Section.BUS_MATRIX,
        "busMatrix",
        () -> Map.of("matrix", matrix.get(), "shared", shared.get()));
    downloads.put("bus-matrix.csv", () -> matrix.get().tabular().csv());
    downloads.put("dimensions.csv", () -> shared.get().tabular().csv());
  }

  private void addFigures(Probe probe) {
    Supplier<Optional<Map<String, SourceVolume>>> volumes =
        once(() -> probe.read(Warehouse::sourceVolumes));
    Supplier<SourceReport> sources =
        once(() -> new SourceReport(project, Feeds.allOf(project), volumes.get().orElse(Map.of())));
    Supplier<Optional<Sizing>> sizing =
        once(() -> probe.read(warehouse -> warehouse.sizing(dictionary)));
    Supplier<SizingSheet> sheet = () -> new SizingSheet(sizing.get().orElse(Sizing.NONE));
    add(
        Section.SOURCES,
        "sources",
        () -> Map.of("report", sources.get(), "isMeasured", volumes.get().isPresent()));
    add(
        Section.SIZING,
        "sizing",
        () -> Map.of("sheet", sheet.get(), "isMeasured", sizing.get().isPresent()));
    downloads.put("sources.csv", () -> sources.get().systems().csv());
    downloads.put("source-tables.csv", () -> sources.get().tables().csv());
    downloads.put("sizing.csv", () -> sheet.get().tabular().csv());
  }

  private static <T> Supplier<T> once(Supplier<T> work) {
    List<T> result = new ArrayList<>();
    return () -> {
      if (result.isEmpty()) {
        result.add(work.get());
      }
      return result.get(0);
    };
  }

  private void add(Section section, String template, Supplier<Map<String, Object>> values) {
    pages.put(section.file, () -> body(section.title, section, template, values.get()));
  }

  private Body body(String title, Section section, String template, Map<String, Object> values) {
    Map<String, Object> all = new HashMap<>(values);
    all.put("site", this);
    return new Body(title, section, render(template, all));
  }

  private String render(String template, Map<String, Object> values) {
    StringOutput text = new StringOutput();
    templates.render("docs/" + template + ".jte", values, text);
    return text.toString().strip() + "\n";
  }

  public Optional<Body> page(String name) {
    return Optional.ofNullable(pages.get(name)).map(Supplier::get);
  }

  /** A CSV or SVG file. */
  public Optional<String> download(String name) {
    return Optional.ofNullable(downloads.get(name)).map(Supplier::get);
  }

  /** The text of each file of a site that needs nothing else, by its name. */
  public Map<String, String> files() {
    Map<String, String> files = new TreeMap<>();
    pages.forEach((name, page) ->
        files.put(name, render("file", Map.of("project", project, "body", page.get()))));
    downloads.forEach((name, text) -> files.put(name, text.get()));
    Stream.of("base.css", "parts.css", "docs.css", "docs.js", "star.svg")
        .forEach(name -> files.put(name, Assets.text(name)));
    return files;
  }

  public static String pageOf(String table) {
    return fileName("table", table, "html");
  }

  /** A name that is safe in an address and on any file system, and that no other subject gets. */
  static String fileName(String kind, String subject, String extension) {
    String plain = subject.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]+", "-");
    return kind
        + "-"
        + TableName.shortened(
            plain.equals(subject) ? plain : plain + "-" + Checksums.of(subject).substring(0, 8),
            LONGEST_NAME_IN_BYTES)
        + "."
        + extension;
  }

  public Project project() {
    return project;
  }

  public Dictionary dictionary() {
    return dictionary;
  }

  public List<ModelView> models() {
    return models;
  }

  public ColumnTables columns() {
    return columns.get();
  }

  /** A table with those that it leads to, and those that point to it. */
  public Diagram diagramOf(StarTable table) {
    Set<StarTable> tables = new HashSet<>(dictionary.around(List.of(table)));
    tables.addAll(dictionary.pointingTo(table));
    return Diagram.of(dictionary.tables().stream().filter(tables::contains).toList());
  }
}
