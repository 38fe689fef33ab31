package io.starwright.warehouse.ledger;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.warehouse.change.Journal;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.TableName;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The tables that make up a warehouse, and their copy in a DuckDB file, which is a warehouse in its
 * own right.
 */
public final class OwnTables {

  /** They describe one server, not the data. */
  private static final Set<TableName> OF_THE_SERVER =
      Set.of(TableName.etl("cache_tokens"), TableName.etl("readers"));

  private OwnTables() {}

  /** The ledger, the tables that it says are Starwright's, and the before-images. */
  public static List<Catalog.Entry> all(Database warehouse) {
    Set<TableName> own = new HashSet<>(Journal.ownedTables(warehouse));
    own.addAll(Ledger.tables());
    return concat(
        warehouse.catalog().tables().values().stream()
            .filter(table -> own.contains(table.name().folded()))
            .toList(),
        warehouse.catalog().beforeImages().values());
  }

  /** Those that a backup has. */
  public static List<Catalog.Entry> saved(Database warehouse) {
    return all(warehouse).stream().filter(table -> !OF_THE_SERVER.contains(table.name())).toList();
  }

  /** Copies a warehouse that is on a server to a new file. */
  public static void write(Database database, Path file) {
    DuckDbDatabase workArea = database.workArea();
    DuckDb.writeBeside(
        workArea,
        file,
        copy -> {
          workArea.execute("use " + copy);
          try {
            Ledger.format().establish(workArea);
            for (Catalog.Entry table : saved(database)) {
              String rows = database.fetch(table.name());
              workArea.catalog().createSchema(table.name().schema());
              workArea.execute("create or replace table " + table.name() + " as from " + rows);
              workArea.execute("drop table " + rows);
            }
          } finally {
            workArea.execute("use " + DuckDb.CATALOG);
          }
        });
  }

  /** Makes such a file the work area's warehouse, in the present format. */
  public static void attach(DuckDbDatabase workArea, Path file) {
    DuckDb.detach(workArea);
    DuckDb.attach(workArea, file, DuckDb.Access.WRITE);
    Ledger.format().establish(workArea);
  }

  public static LoadFailure nameIsTaken(TableName table) {
    return new LoadFailure(
        "The warehouse has a table "
            + table.name()
            + " that Starwright did not make, and the backup needs that name.");
  }
}
