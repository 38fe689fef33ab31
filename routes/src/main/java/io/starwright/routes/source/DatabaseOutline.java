package io.starwright.routes.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Link;
import io.starwright.routes.progress.Progress;
import io.starwright.warehouse.modelling.Namer;
import io.starwright.warehouse.modelling.SourceSketch;
import io.starwright.warehouse.profile.Declarations;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Asks a database which tables it has, and what it declares of them. */
public final class DatabaseOutline {
  private static final Set<Integer> TEXT_TYPES =
      Set.of(
          Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB);

  private final Connection connection;
  private final DatabaseMetaData catalog;
  private final @Nullable String database;
  private final @Nullable String schema;

  /** The name in the model of each table, by its name in the database. */
  private final Map<String, String> names = new TreeMap<>();

  private DatabaseOutline(Connection connection) throws SQLException {
    this.connection = connection;
    this.catalog = connection.getMetaData();
    this.database = connection.getCatalog();
    this.schema = connection.getSchema();
  }

  /**
   * The tables of the connection's own schema; its views if it has no table.
   *
   * @throws LoadFailure if the database cannot be asked
   */
  public static List<SourceSketch.Table> tablesOf(
      String source, Link link, Path projectFolder, Progress progress) {
    Retries retries = new Retries(source, link, progress, () -> {});
    return retries.run(() -> {
      try (Connection connection = SourceDialect.of(link.url()).connect(link, projectFolder)) {
        return new DatabaseOutline(connection).tables();
      } catch (SQLException e) {
        throw retries.classify("", e);
      }
    });
  }

  private List<SourceSketch.Table> tables() throws SQLException {
    List<String> found = named("TABLE", "BASE TABLE", "PARTITIONED TABLE");
    found.removeAll(partitions());
    Namer namer = new Namer("table", List.of());
    (found.isEmpty() ? named("VIEW") : found).forEach(table -> names.put(table, namer.name(table)));
    List<SourceSketch.Table> tables = new ArrayList<>();
    for (Map.Entry<String, String> table : names.entrySet()) {
      String relation = SourceDialect.quote(connection, table.getKey());
      tables.add(
          new SourceSketch.Table(
              table.getValue(),
              Map.of("table", List.of(relation)),
              new Declarations(
                  primaryKey(table.getKey()),
                  foreignKeys(table.getKey()),
                  textColumns(table.getKey()))));
    }
    return tables;
  }

  private static <T> List<T> rows(ResultSet result, Database.RowReader<T> reader)
      throws SQLException {
    try (result) {
      return Database.each(reader).read(result);
    }
  }

  private List<String> named(String... kinds) throws SQLException {
    return rows(
        catalog.getTables(database, schema, "%", kinds), row -> row.getString("TABLE_NAME"));
  }

  /** PostgreSQL lists a partition as a table, and its rows would be counted twice. */
  private List<String> partitions() throws SQLException {
    if (SourceDialect.of(catalog.getURL()) != SourceDialect.POSTGRESQL) {
      return List.of();
    }
    try (Statement session = connection.createStatement()) {
      return rows(
          session.executeQuery(
              "select relname from pg_class where relispartition and pg_table_is_visible(oid)"),
          row -> row.getString(1));
    }
  }

  private List<String> primaryKey(String table) throws SQLException {
    return rows(
            catalog.getPrimaryKeys(database, schema, table),
            row -> Map.entry(row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME")))
        .stream()
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  private record KeyPart(
      String key, int position, String column, String parent, String parentColumn) {}

  private List<Declarations.ForeignKey> foreignKeys(String table) throws SQLException {
    List<KeyPart> parts =
        rows(
            catalog.getImportedKeys(database, schema, table),
            row ->
                new KeyPart(
                    Objects.toString(row.getString("FK_NAME"), ""),
                    row.getInt("KEY_SEQ"),
                    row.getString("FKCOLUMN_NAME"),
                    row.getString("PKTABLE_NAME"),
                    Objects.toString(row.getString("PKCOLUMN_NAME"), "")));
    // SQLite names no key, so there the nth first part goes with the nth second part.
    Map<List<Object>, Integer> seen = new HashMap<>();
    Map<List<Object>, List<KeyPart>> keys = new LinkedHashMap<>();
    for (KeyPart part : parts) {
      int ordinal =
          seen.merge(List.of(part.key(), part.parent(), part.position()), 1, Integer::sum);
      keys.computeIfAbsent(List.of(part.key(), part.parent(), ordinal), key -> new ArrayList<>())
          .add(part);
    }
    return keys.values().stream()
        .filter(key -> names.containsKey(key.get(0).parent()))
        .map(key ->
            new Declarations.ForeignKey(
                key.stream().map(KeyPart::column).toList(),
                requireNonNull(names.get(key.get(0).parent())),
                key.stream().map(KeyPart::parentColumn).toList()))
        .toList();
  }

  /**
   * A driver takes the name as a pattern, and SQLite's calls every type that it does not know text.
   */
  private Set<String> textColumns(String table) throws SQLException {
    return rows(
            catalog.getColumns(database, schema, table, "%"),
            row ->
                row.getString("TABLE_NAME").equals(table)
                        && TEXT_TYPES.contains(row.getInt("DATA_TYPE"))
                        && String.valueOf(row.getString("TYPE_NAME"))
                            .matches("(?i).*(char|text|clob|string).*")
                    ? List.of(row.getString("COLUMN_NAME"))
                    : List.<String>of())
        .stream()
        .flatMap(List::stream)
        .collect(toSet());
  }
}
