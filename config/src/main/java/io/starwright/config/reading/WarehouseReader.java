package io.starwright.config.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Attribute;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Project;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Reads where the warehouse is, and checks that it can hold the model. */
final class WarehouseReader {

  static final String DUCKDB = "jdbc:duckdb:";

  private final Entry entry;
  private final Problems problems;

  WarehouseReader(Entry entry, Problems problems) {
    this.entry = entry;
    this.problems = problems;
  }

  WarehouseSettings read(Path folder, String environment) {
    return read(folder, environment, Duration.ofSeconds(30));
  }

  WarehouseSettings read(Path folder, String environment, Duration usualPatience) {
    String url =
        entry
            .get("url")
            .text()
            .orElse(
                DUCKDB
                    + "warehouse"
                    + (environment.isEmpty() ? "" : "-" + environment)
                    + ".duckdb");
    Duration patience = entry.get("wait").duration().orElse(usualPatience);
    boolean isServer = url.startsWith("jdbc:postgresql:");
    String schema = entry.get("schema").text().orElse(isServer ? "public" : "main");
    if (schema.matches(
        "(?i)etl(_undo|_workflows|_rows|_extracts|_work_.*)?|information_schema|pg_.*|")) {
      problems.add(
          entry.get("schema").line(),
          "the schema '" + schema + "' is reserved",
          "choose another name");
    }
    return new WarehouseSettings(
        url.startsWith(TrinoReader.PREFIX)
            ? new TrinoReader(entry, problems, url).read(folder, patience)
            : isServer ? server(url, patience) : file(url, folder),
        schema,
        entry.get("memory").text().orElse("1600MB"),
        patience);
  }

  private WarehouseSettings.Engine server(String url, Duration patience) {
    return new WarehouseSettings.PostgreSql(
        TrinoReader.link(url, entry, patience),
        entry.get("readers").texts(),
        entry.get("foreign_keys").isTrue(),
        entry.get("workflow_store").isTrue());
  }

  private WarehouseSettings.Engine file(String url, Path folder) {
    String file = url.startsWith(DUCKDB) ? url.substring(DUCKDB.length()) : "";
    // A prefix such as md: or s3: would have DuckDB reach for the network. One letter is a drive.
    if (file.isBlank() || file.matches("(\\w{2,})?:.*|.*[;?].*")) {
      problems.add(
          entry.get("url").line(),
          "the warehouse must be a DuckDB file, a PostgreSQL database or a catalog of Trino",
          "write "
              + DUCKDB
              + "warehouse.duckdb, with no options, jdbc:postgresql://host/database or"
              + " jdbc:trino://host:port/catalog");
      file = "";
    }
    return new WarehouseSettings.DuckDbFile(folder.resolve(file).normalize());
  }

  /** Reports each name that the warehouse would cut short, and each key that it cannot compare. */
  void checkNames(Entry root, Project project) {
    if (project.warehouse().engine() instanceof WarehouseSettings.Trino) {
      TrinoReader.checkKeys(root, project, problems);
    }
    if (!(project.warehouse().engine() instanceof WarehouseSettings.PostgreSql)) {
      return;
    }
    requireShort(entry.get("schema"), project.warehouse().schema(), List.of());
    project
        .dimensions()
        .forEach(dimension ->
            requireShort(
                root.get("dimensions").get(dimension.name()),
                dimension.table(),
                dimension.tableColumns()));
    project
        .facts()
        .forEach(fact ->
            requireShort(root.get("facts").get(fact.name()), fact.table(), fact.tableColumns()));
    for (Fact fact : project.facts()) {
      fact.junk()
          .forEach(junk ->
              requireShort(
                  root.get("facts").get(fact.name()),
                  junk.table(),
                  junk.dimension().tableColumns()));
    }
    project
        .bridgeTables()
        .forEach(bridge ->
            requireShort(
                root.get("bridges").get(bridge.name()), bridge.table(), bridge.tableColumns()));
    project
        .aggregates()
        .forEach(aggregate ->
            requireShort(
                root.get("aggregates").get(aggregate.name()),
                aggregate.table(),
                Stream.concat(
                        aggregate.by().stream().map(Attribute::columnName),
                        aggregate.measures().stream().map(Aggregate.Measure::name))
                    .toList()));
  }

  private void requireShort(Entry place, String name, List<String> columns) {
    columns.stream()
        .filter(column -> column.matches("[xc]m(in|ax)|ctid|tableoid"))
        .forEach(column ->
            problems.add(
                place.line(),
                "PostgreSQL keeps the name '" + column + "' for a column of its own",
                "choose another; 'from' can still name the source column"));
    int longest = WarehouseSettings.PostgreSql.LONGEST_NAME_IN_BYTES;
    Stream.concat(Stream.of(name), columns.stream())
        .filter(text -> text.getBytes(UTF_8).length > longest)
        .forEach(text ->
            problems.add(
                place.line(),
                "the name '" + text + "' is too long for PostgreSQL",
                "keep it to " + longest + " bytes"));
  }
}
