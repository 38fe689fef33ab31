package io.starwright.warehouse.downstream;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.timestamp;

import io.starwright.warehouse.change.TableVersion;
import io.starwright.warehouse.change.TableVersions;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The star as it is published, for those who get copies of it. The caller is the warehouse's one
 * writer, so nothing changes meanwhile.
 */
public final class StarCopy {

  /** A table at its present version, under its real name, with the columns that users read. */
  public record Source(TableVersion version, TableName name, List<SqlColumn> columns) {}

  private final Database database;
  private final List<Source> tables = new ArrayList<>();

  public StarCopy(Database database) {
    this.database = database;
    Map<TableName, Catalog.Entry> stored = database.catalog().tables();
    for (TableVersion version : new TableVersions(database).current()) {
      Catalog.Entry table = stored.get(version.table());
      if (table != null) {
        tables.add(new Source(version, table.name(), TableVersions.visible(table.columns())));
      }
    }
  }

  public List<Source> tables() {
    return List.copyOf(tables);
  }

  /** The newest load that is published, be it a decision; zero if there is none. */
  public int loadId() {
    return Math.toIntExact(
        database.number("select max(load_id) from etl.loads where status = 'published'"));
  }

  /** Whether a member has been forgotten since a moment, so that copies from then must go. */
  public boolean hasErasedSince(Instant moment) {
    return database.hasRows(
        "etl.table_versions", "cause = 'forget' and changed_at >= " + timestamp(moment));
  }

  /** Writes a table to a new Parquet file, and returns how many rows it has. */
  public long write(Source table, Path file) {
    String stored =
        "(select " + names(SqlColumn.namesOf(table.columns())) + " from " + table.name() + ")";
    String rows = database.fetch(stored);
    DuckDbDatabase workArea = database.workArea();
    try {
      // Parquet has no integer as wide as DuckDB's sums, and would get them as doubles.
      String columns =
          each(
              workArea.describe("select * from " + rows + " r"),
              column ->
                  column.type().equals("HUGEINT")
                      ? new SqlColumn(column.name(), "DECIMAL(38,0)").holding(quote(column.name()))
                      : quote(column.name()));
      return workArea.execute(
          "copy (select "
              + columns
              + " from "
              + rows
              + " r) to "
              + literal(file.toString())
              + " (format parquet)");
    } finally {
      if (!rows.equals(stored)) {
        workArea.execute("drop table " + rows);
      }
    }
  }

  DuckDbDatabase workArea() {
    return database.workArea();
  }
}
