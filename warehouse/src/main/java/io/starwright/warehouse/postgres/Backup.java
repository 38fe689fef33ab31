package io.starwright.warehouse.postgres;

import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.OwnTables;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Puts the tables of a DuckDB file in the place of Starwright's own. */
record Backup(PostgresDatabase database) {

  private static List<List<String>> keysIn(Database warehouse) {
    return warehouse.list(
        "select table_schema, table_name, identity from etl.targets",
        row -> List.of(row.getString(1), row.getString(2), row.getString(3)));
  }

  /** A sum has no fixed scale on the server, and one in the file. */
  private static boolean fits(List<SqlColumn> saved, List<SqlColumn> present) {
    return SqlColumn.namesOf(saved).equals(SqlColumn.namesOf(present))
        && IntStream.range(0, saved.size())
            .allMatch(i ->
                saved.get(i).equals(present.get(i))
                    || (present.get(i).type().equals(Types.ANY_NUMBER)
                        && saved.get(i).type().startsWith("DECIMAL")));
  }

  /**
   * A table that keeps its shape is filled in place. Any other gets its keys and partitions from
   * the next load.
   */
  void restore(Path file) {
    DuckDbDatabase workArea = database.workArea();
    OwnTables.attach(workArea, file);
    Ledger.format().establish(database);
    PostgresCatalog catalog = database.catalog();
    Map<TableName, List<SqlColumn>> present = new HashMap<>();
    OwnTables.saved(database).forEach(table -> present.put(table.name(), table.columns()));
    catalog.loosen(present.keySet());
    List<Catalog.Entry> tables = OwnTables.saved(workArea);
    Set<List<String>> keys = Set.copyOf(keysIn(workArea));
    List<TableName> rekeyed =
        keysIn(database).stream()
            .filter(key -> !keys.contains(key))
            .map(key -> new TableName(key.get(0), key.get(1)))
            .toList();
    database.transaction(() -> {
      Map<TableName, TableName> incoming = new LinkedHashMap<>();
      for (Catalog.Entry table : tables) {
        TableName place = table.name();
        if (!present.containsKey(place) && catalog.has(place)) {
          throw OwnTables.nameIsTaken(place);
        }
        List<SqlColumn> columns = table.columns().stream().map(SqlColumn::shared).toList();
        if (fits(columns, present.getOrDefault(place, List.of()))
            && !rekeyed.contains(place)
            && new Partitions(database.server(), place).follow(Layout.NONE)) {
          present.remove(place);
          database.execute("delete from " + place);
        } else {
          place = new TableName(place.schema(), "restoring_" + incoming.size());
          incoming.put(place, table.name());
          catalog.create(place, columns, Layout.NONE);
        }
        database.server().copyIn(place.toString(), columns, workArea, "from " + table.name());
      }
      Map<TableName, TableName> outgoing = new LinkedHashMap<>();
      present
          .keySet()
          .forEach(table ->
              outgoing.put(table, new TableName("etl_undo", "replaced_" + outgoing.size())));
      catalog.exchange(outgoing, incoming);
      outgoing.values().forEach(table -> database.execute("drop table " + table));
      catalog.seal();
    });
    tables.forEach(table -> database.server().execute("analyze " + table.name()));
  }
}
