package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.TableName;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Copies a whole Iceberg table to the work area by reading its files, which is ten times as quick
 * as a query's result. It knows only the kinds of file that Starwright and Trino write.
 */
final class DataFiles {
  private static final int DATA = 0;
  private static final int DELETED_POSITIONS = 1;

  private record Listed(String store, int content, String location) {}

  private record File(int content, String location, Optional<Path> local) {}

  private final Coordinator trino;
  private final DuckDbDatabase workArea;
  private final Store storage;
  private final Path scratch;

  /** A table whose rows change gets another object. */
  private final IdentityHashMap<LakeTable, Supplier<List<Listed>>> listedAhead =
      new IdentityHashMap<>();

  DataFiles(Coordinator trino, DuckDbDatabase workArea, Store storage, Path scratch) {
    this.trino = trino;
    this.workArea = workArea;
    this.storage = storage;
    this.scratch = scratch;
  }

  /**
   * Asks for the files of some tables, all at once and without waiting. None may have a change
   * under way.
   */
  void listAhead(List<LakeTable> tables) {
    listedAhead.clear();
    if (!tables.isEmpty()) {
      Supplier<List<Listed>> listed = trino.errands().ask(session -> list(session, tables));
      tables.forEach(table -> listedAhead.put(table, listed));
    }
  }

  private static List<Listed> list(Coordinator session, List<LakeTable> tables) {
    return session.query(
        tables.stream()
            .map(LakeTable::store)
            .distinct()
            .map(store ->
                "select "
                    + literal(store)
                    + ", content, file_path from "
                    + new TableName(LakeTable.STORES, store + "$files"))
            .collect(joining(" union all ")),
        Database.each(row -> new Listed(row.getString(1), row.getInt(2), row.getString(3))));
  }

  /** Makes a work table of a quoted name, unless the table has a file that cannot be read here. */
  boolean copy(String name, LakeTable table, Horizon horizon) {
    // In the files that it writes, Trino spells other names in its own way.
    if (!table.columns().stream()
        .allMatch(column ->
            column.name().matches("[\\p{L}_][\\p{L}\\p{Nd}_]*")
                && column.name().chars().noneMatch(unit -> Character.isSurrogate((char) unit)))) {
      return false;
    }
    trino.errands().awaitFor(table.storeName().toString());
    List<File> files =
        listedAhead.getOrDefault(table, () -> list(trino, List.of(table))).get().stream()
            .filter(file -> file.store().equals(table.store()))
            .map(file ->
                new File(file.content(), file.location(), storage.get(file.location(), scratch)))
            .toList();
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
