package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.stream.IntStream;

/**
 * {@code stg_<source>_<table>}: the text of the rows that a source table last brought, for people
 * to look at.
 */
public final class StagingTable {

  private static final List<SqlColumn> PLACE =
      SqlColumn.parse("_load_id integer, _file varchar, _line bigint");

  private final Workspace workspace;
  private final TableName name;
  private final Draft draft;

  public StagingTable(Workspace workspace, SourceTable source) {
    this.workspace = workspace;
    this.name = new TableName(workspace.project().warehouse().schema(), source.stagingTable());
    if (workspace.changes().isForeign(name)) {
      throw new LoadFailure(
          "The warehouse already has a table "
              + name.name()
              + " that Starwright did not make. Rename it, or the source.");
    }
    List<SqlColumn> columns = workspace.changes().columnsOf(name);
    this.draft = workspace.changes().draft(Table.whole(name, columns.isEmpty() ? PLACE : columns));
  }

  /** Takes the columns that the files have now. */
  public void replace(Extract.Table rows, List<LoadedFile> files) {
    Database database = workspace.database();
    Rows names =
        database.upload(
            "names",
            SqlColumn.parse("id integer, name varchar"),
            files.stream().map(file -> List.of(file.id(), file.name())).toList());
    String values =
        IntStream.range(0, rows.columns().size())
            .mapToObj(i -> "_t" + (i + 1) + " as " + quote(rows.columns().get(i)))
            .collect(joining(", "));
    draft.startOver(
        Table.whole(
            name,
            concat(
                PLACE,
                rows.columns().stream()
                    .map(column -> SqlColumn.of(column, ColumnType.TEXT))
                    .toList())));
    for (Part part : rows.parts()) {
      Rows read = database.work("staged", part.select());
      draft.add(
          sql("(select {load} as _load_id, n.name as _file, r.rowid + r._shift as _line, {values}"
                  + " from {read} r join {names} n on n.id = r._file)")
              .with("load", workspace.load().id())
              .with("values", values)
              .with("read", read)
              .with("names", names)
              .text());
    }
  }
}
