package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;

import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.OwnTables;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Puts the tables of a DuckDB file in the place of Starwright's own. */
record Backup(TrinoDatabase database) {

  void restore(Path file) {
    DuckDbDatabase workArea = database.workArea();
    OwnTables.attach(workArea, file);
    database.transaction(() -> {
      Set<TableName> foreign = new HashSet<>(database.catalog().tables().keySet());
      for (Catalog.Entry table : OwnTables.saved(database)) {
        foreign.remove(table.name().folded());
        database.execute(
            (Ledger.tables().contains(table.name()) ? "delete from " : "drop table ")
                + table.name());
      }
      Set<String> imagesOfLedger =
          Set.copyOf(
              workArea.texts(
                  "select before_image from etl.changes where before_image is not null and"
                      + " table_schema = 'etl' and table_name in ("
                      + each(Ledger.tables(), table -> literal(table.name()))
                      + ")"));
      for (Catalog.Entry table : OwnTables.saved(workArea)) {
        TableName name = table.name();
        if (foreign.contains(name.folded())) {
          throw OwnTables.nameIsTaken(name);
        }
        List<SqlColumn> columns = table.columns().stream().map(SqlColumn::shared).toList();
        if (imagesOfLedger.contains(name.name())) {
          database.runScript(Sql.createTable(name, columns));
        } else if (!Ledger.tables().contains(name)) {
          database.catalog().create(name, columns, Layout.NONE);
        }
        Rows rows = workArea.work("saved", "from " + name);
        database.insert(name, columns, "select * from " + rows);
        database.discard(rows);
      }
    });
  }
}
