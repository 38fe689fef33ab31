package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Copies a whole Iceberg table to the work area by reading its files, which is ten times as quick
 * as a query's result. It knows only the kinds of file that Starwright and Trino write.
 */
record DataFiles(Coordinator trino, DuckDbDatabase workArea, Store storage, Path scratch) {

  private static final int DATA = 0;
  private static final int DELETED_POSITIONS = 1;

  private record File(int content, String location, Optional<Path> local) {}

  /** Makes a work table of a quoted name, unless the table has a file that cannot be read here. */
  boolean copy(String name, LakeTable table, Horizon horizon) {
    trino.errands().awaitFor(table.storeName().toString());
    List<File> files =
        trino.query(
            "select content, file_path from "
                + new TableName(LakeTable.STORES, table.store() + "$files"),
            Database.each(row ->
                new File(row.getInt(1), row.getString(2), storage.get(row.getString(2), scratch))));
    if (files.isEmpty()
        || files.stream()
            .anyMatch(file ->
                file.local().isEmpty()
                    || file.content() > DELETED_POSITIONS
                    || !file.location().endsWith(".parquet"))) {
      return false;
    }
    List<File> deletions =
        files.stream().filter(file -> file.content() == DELETED_POSITIONS).toList();
    String rows =
        unionAll(
            files.stream()
                .filter(file -> file.content() == DATA)
                .map(file ->
                    sql("select {values} from read_parquet({file}, hive_partitioning = false,"
                            + " file_row_number = true) where {condition} {kept}")
                        .with(
                            "values",
                            each(table.columns(), column -> column.holding(quote(column.name()))))
                        .with("file", pathOf(file))
                        .with("condition", table.condition(horizon))
                        .with(
                            "kept",
                            deletions.isEmpty()
                                ? ""
                                : "and file_row_number not in (select pos from read_parquet(["
                                    + each(deletions, DataFiles::pathOf)
                                    + "]) where file_path = "
                                    + literal(file.location())
                                    + ")")
                        .text())
                .toList());
    workArea.execute("create temporary table " + name + " as from " + rows);
    return true;
  }

  private static String pathOf(File file) {
    return DuckDb.onlyFile(file.local().orElseThrow());
  }
}
