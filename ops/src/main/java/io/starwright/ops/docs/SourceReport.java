package io.starwright.ops.docs;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Glossary;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.config.model.Screen;
import io.starwright.config.model.SourceTable;
import io.starwright.ops.docs.Cell.Style;
import io.starwright.ops.docs.Tabular.Field;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.sizing.Rate;
import io.starwright.warehouse.sizing.SourceVolume;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The source systems. It names the kind of each and never its address, which can hold a secret.
 *
 * @param volumes by a table's qualified name; none for a table that no load has read
 */
public record SourceReport(Project project, List<Feed> feeds, Map<String, SourceVolume> volumes) {

  private static final Map<String, String> PRODUCTS =
      Map.of(
          "postgresql", "PostgreSQL",
          "mariadb", "MariaDB",
          "mysql", "MySQL",
          "sqlite", "SQLite",
          "duckdb", "DuckDB",
          "sqlserver", "SQL Server",
          "oracle", "Oracle");

  /** The names of the sources, the most important first. */
  private List<String> sources() {
    return project.tables().stream()
        .map(SourceTable::source)
        .distinct()
        .sorted(
            Comparator.comparing(
                source -> project.glossary().stewardship(source).priority(),
                Comparator.nullsLast(Comparator.naturalOrder())))
        .toList();
  }

  private List<SourceTable> tablesOf(String source) {
    return project.tables().stream().filter(table -> table.source().equals(source)).toList();
  }

  public boolean lacksRates() {
    return volumes.values().stream().anyMatch(volume -> volume.dailyRows().isEmpty());
  }

  public Tabular systems() {
    return Tabular.of(
        sources(),
        Stream.<List<Field<String>>>of(
                List.of(
                    new Field<>("Source", source -> Cell.of(Style.SUBJECT, source)),
                    new Field<>(
                        "Description",
                        source -> Cell.text(project.glossary().description("sources", source))),
                    new Field<>(
                        "Kind",
                        source ->
                            Cell.text(
                                tablesOf(source).stream()
                                    .map(table -> kind(table.place()))
                                    .distinct()
                                    .collect(joining(", "))))),
                stewardship(Function.identity()),
                figures(this::tablesOf))
            .flatMap(List::stream)
            .toList());
  }

  public Tabular tables() {
    return Tabular.of(
        sources().stream().flatMap(source -> tablesOf(source).stream()).toList(),
        Stream.<List<Field<SourceTable>>>of(
                List.of(
                    new Field<>("Table", table -> Cell.of(Style.SUBJECT, table.qualifiedName())),
                    new Field<>(
                        "Description",
                        table ->
                            Cell.text(
                                project
                                    .glossary()
                                    .description(
                                        "sources", table.source(), "tables", table.name()))),
                    new Field<>("Read", table -> Cell.of(Style.RULE, reading(table))),
                    new Field<>("Feeds", table -> Cell.of(Style.NAMES, targetsOf(table)))),
                stewardship(SourceTable::qualifiedName),
                figures(List::of),
                List.of(
                    new Field<>(
                        "Last new data",
                        table ->
                            Cell.of(
                                Style.NAMES,
                                volumesOf(List.of(table))
                                    .map(volume -> volume.lastNews().toString())
                                    .findFirst()
                                    .orElse("")))))
            .flatMap(List::stream)
            .toList());
  }

  /** The same for a page, which leaves out what every table takes from its source. */
  public Tabular shownTables() {
    Map<String, Function<Glossary.Stewardship, @Nullable Object>> inheritable =
        Map.of(
            "Owner", Glossary.Stewardship::owner,
            "Contact", Glossary.Stewardship::contact,
            "Priority", Glossary.Stewardship::priority);
    return tables()
        .without(
            inheritable.entrySet().stream()
                .filter(column -> isInherited(column.getValue()))
                .map(Map.Entry::getKey)
                .toArray(String[]::new));
  }

  private boolean isInherited(Function<Glossary.Stewardship, @Nullable Object> setting) {
    Glossary glossary = project.glossary();
    return project.tables().stream()
        .allMatch(table ->
            Objects.equals(
                setting.apply(glossary.stewardship(table.source())),
                setting.apply(glossary.stewardship(table.qualifiedName()))));
  }

  private <T> List<Field<T>> stewardship(Function<T, String> name) {
    Function<T, Glossary.Stewardship> of = name.andThen(project.glossary()::stewardship);
    return List.of(
        new Field<>("Owner", subject -> Cell.text(of.apply(subject).owner())),
        new Field<>("Contact", subject -> Cell.text(of.apply(subject).contact())),
        new Field<>(
            "Priority",
            subject ->
                Cell.of(
                    Style.TAG,
                    Optional.ofNullable(of.apply(subject).priority())
                        .map(Screen::word)
                        .orElse(""))));
  }

  private <T> List<Field<T>> figures(Function<T, List<SourceTable>> tables) {
    Function<T, Stream<SourceVolume>> of = tables.andThen(this::volumesOf);
    return List.of(
        new Field<>(
            "Rows",
            subject -> Cell.number(of.apply(subject).map(SourceVolume::rows).reduce(Long::sum))),
        new Field<>(
            "Size (bytes)",
            subject -> Cell.size(of.apply(subject).map(SourceVolume::bytes).reduce(Long::sum))),
        new Field<>(
            "Rows a day",
            subject -> Cell.rate(total(of.apply(subject).map(SourceVolume::dailyRows)))),
        new Field<>(
            "Volume a day (bytes)",
            subject ->
                Cell.size(
                    total(of.apply(subject).map(SourceVolume::dailyBytes))
                        .map(rate -> Math.round(rate.perDay())))));
  }

  private Stream<SourceVolume> volumesOf(List<SourceTable> tables) {
    return tables.stream().flatMap(table -> Stream.ofNullable(volumes.get(table.qualifiedName())));
  }

  /** A sum that lacks a part is not known. */
  private static Optional<Rate> total(Stream<Optional<Rate>> rates) {
    return rates
        .reduce((sum, next) -> sum.flatMap(one -> next.map(one::plus)))
        .flatMap(Function.identity());
  }

  private static String kind(Place place) {
    if (place instanceof Place.Database database) {
      return PRODUCTS.entrySet().stream()
          .filter(product -> database.link().url().startsWith("jdbc:" + product.getKey() + ":"))
          .map(product -> product.getValue() + " database")
          .findFirst()
          .orElse("Database");
    }
    return place instanceof Place.Folder
        ? "Files"
        : place instanceof Place.Sftp
            ? "Files by SFTP"
            : place instanceof Place.Web ? "Web service" : "Camel route";
  }

  private String reading(SourceTable table) {
    if (table.place() instanceof Place.Folder || table.place() instanceof Place.Sftp) {
      return "`" + project.glossary().asWritten(table.file()) + "`";
    }
    return table
        .capture()
        .map(capture ->
            capture instanceof Place.Watermark mark
                ? "Changes, by `" + mark.column() + "`"
                : "Changes, from the log")
        .orElse(feeds.stream().anyMatch(feed -> looksUp(feed, table)) ? "Looked up" : "Whole");
  }

  private String targetsOf(SourceTable table) {
    return feeds.stream()
        .filter(feed -> feed.input().tables().contains(table) || looksUp(feed, table))
        .map(Feed::table)
        .distinct()
        .collect(joining("\n"));
  }

  private static boolean looksUp(Feed feed, SourceTable table) {
    return feed.fields().stream()
        .anyMatch(field ->
            field.origin() instanceof Origin.LookedUp asked
                && asked.lookup().table().equals(table));
  }
}
