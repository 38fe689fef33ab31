package io.starwright.ops.report;

import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.profile.ColumnProfile;
import io.starwright.warehouse.profile.Dependency;
import io.starwright.warehouse.profile.Inclusion;
import io.starwright.warehouse.profile.Profile;
import io.starwright.warehouse.profile.TableProfile;
import io.starwright.warehouse.sql.Listing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A profile for the terminal. It gives the first few of each list. */
public final class ProfileText {
  private static final String BARS = "▁▂▃▄▅▆▇█";
  private static final int LISTED = 3;

  private final TableProfile table;
  private final List<String> lines = new ArrayList<>();

  private ProfileText(TableProfile table) {
    this.table = table;
  }

  public static String of(Profile profile) {
    return profile.tables().stream()
        .map(table -> new ProfileText(table).write(profile.inclusionsOf(table)))
        .collect(joining("\n\n"));
  }

  private String write(List<Inclusion> inclusions) {
    lines.add("== " + table.name() + ": " + ProfileWords.size(table));
    lines.addAll(ProfileWords.caveats(table));
    grid(
        List.of("column", "type", "null", "distinct", "length", "lengths", "min", "max"),
        this::overview);
    grid(
        List.of("column", "mean", "deviation", "25%", "median", "75%", "spread"),
        ProfileText::spread);
    grid(List.of("column", "commonest values", "patterns"), this::content);
    section(
        "Look at",
        table.columns().stream()
            .flatMap(column ->
                ProfileWords.remarks(column).stream()
                    .map(remark -> column.name() + ": " + remark)));
    section(
        "Keys",
        table.keys().isEmpty()
            ? Stream.of("none found")
            : table.keys().stream()
                .map(key -> String.join(" + ", key.columns()) + ": " + ProfileWords.verdict(key)));
    section("Hierarchies", table.hierarchies().stream().map(chain -> String.join(" > ", chain)));
    section(
        "Dependencies",
        Stream.concat(
            ProfileWords.unbroken(table).entrySet().stream()
                .map(found -> found.getKey() + " -> " + String.join(", ", found.getValue())),
            ProfileWords.broken(table).stream().flatMap(ProfileText::broken)));
    section("Foreign keys", inclusions.stream().flatMap(ProfileText::included));
    return String.join("\n", lines);
  }

  /** A table with a row for each column that has one. */
  private void grid(List<String> titles, Function<ColumnProfile, List<String>> cells) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    table.columns().stream()
        .map(cells)
        .filter(row -> !row.isEmpty())
        .forEach(row -> rows.add(new ArrayList<>(row)));
    if (!rows.isEmpty()) {
      lines.add("\n" + TextTable.of(new Listing(titles, rows)));
    }
  }

  private void section(String title, Stream<String> findings) {
    List<String> indented = findings.map(finding -> "  " + finding.replaceAll("\\s", " ")).toList();
    if (!indented.isEmpty()) {
      lines.add("\n" + title);
      lines.addAll(indented);
    }
  }

  private List<String> overview(ColumnProfile column) {
    ColumnProfile.Statistics statistics = column.statistics();
    return List.of(
        column.name(),
        column.typing().type(),
        ProfileWords.percent(column.nulls(), table.profiledRows()),
        Words.number(column.distinct()),
        ProfileWords.lengths(column),
        bars(column.lengths().distribution()),
        statistics == null ? "" : ProfileWords.brief(statistics.min()),
        statistics == null ? "" : ProfileWords.brief(statistics.max()));
  }

  private static List<String> spread(ColumnProfile column) {
    ColumnProfile.Spread spread = column.statistics() == null ? null : column.statistics().spread();
    return spread == null
        ? List.of()
        : List.of(
            column.name(),
            spread.mean(),
            ProfileWords.deviation(column, spread),
            spread.lowerQuartile(),
            spread.median(),
            spread.upperQuartile(),
            bars(spread.histogram()));
  }

  private List<String> content(ColumnProfile column) {
    long filled = table.profiledRows() - column.nulls();
    return filled == 0
        ? List.of()
        : List.of(
            column.name(),
            column.distinct() == filled
                ? "all different"
                : ProfileWords.listed(column.values(), column.lengths().max() > 12 ? 1 : LISTED),
            column.patterns().stream()
                .limit(column.lengths().max() > 12 ? 1 : LISTED)
                .map(shape ->
                    ProfileWords.brief(shape.pattern())
                        + " ("
                        + ProfileWords.percent(shape.rows(), filled)
                        + ")")
                .collect(joining(", ")));
  }

  private static String bars(List<ColumnProfile.Bucket> buckets) {
    long most = buckets.stream().mapToLong(ColumnProfile.Bucket::rows).max().orElse(1);
    return buckets.stream()
        .map(bucket ->
            bucket.rows() == 0
                ? "·"
                : String.valueOf(BARS.charAt((int) (bucket.rows() * (BARS.length() - 1) / most))))
        .collect(joining());
  }

  private static Stream<String> broken(Dependency dependency) {
    return Stream.concat(
        Stream.of(
            dependency.determinant()
                + " -> "
                + dependency.dependent()
                + ", broken by "
                + Words.counted(dependency.breakingRows(), "row")),
        dependency.breaks().stream()
            .limit(LISTED)
            .map(row ->
                "  "
                    + row.file()
                    + " line "
                    + row.line()
                    + ": "
                    + ProfileWords.brief(row.determinant())
                    + " has "
                    + ProfileWords.brief(row.found())
                    + ", not "
                    + ProfileWords.brief(row.usual())));
  }

  private static Stream<String> included(Inclusion inclusion) {
    return Stream.concat(
        Stream.of(
            String.join(" + ", inclusion.columns())
                + " -> "
                + ProfileWords.target(inclusion)
                + ": "
                + ProfileWords.verdict(inclusion)),
        inclusion.orphans().isEmpty()
            ? Stream.empty()
            : Stream.of(
                "  "
                    + ProfileWords.listed(inclusion.orphans(), 5)
                    + (inclusion.orphanValues() > 5 ? ", …" : "")));
  }
}
