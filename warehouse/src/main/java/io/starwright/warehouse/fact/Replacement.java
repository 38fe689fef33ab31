package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.Fact;
import io.starwright.config.model.Input;
import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.Optional;

/**
 * Finds the stored facts that an extract takes the place of: all of them, some slices, or some
 * files.
 */
final class Replacement {

  private final Workspace workspace;
  private final Database database;
  private final FactTable table;
  private final Fact fact;
  private final Batch batch;
  private final String stored;

  Replacement(Workspace workspace, FactTable table, Batch batch, String stored) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.table = table;
    this.fact = table.fact();
    this.batch = batch;
    this.stored = stored;
  }

  /** The stored rows that may stay only if the extract has them too; empty if all stay. */
  Optional<String> scope(Extract extract) {
    return switch (fact.mode()) {
      case UPSERT, ACCUMULATE ->
          extract.isComplete() && database.hasRows(stored, "true")
              ? everything()
              : Optional.empty();
      case APPEND ->
          extract.replaced().isEmpty()
              ? Optional.empty()
              : Optional.of(
                  "(select * from "
                      + stored
                      + " f where _file in ("
                      + each(extract.replaced(), String::valueOf)
                      + "))");
      case REPLACE -> everything();
      case SLICES -> Optional.of(slices());
    };
  }

  private Optional<String> everything() {
    if (batch.read() == 0) {
      workspace.refuseDeletes(
          fact.table()
              + ": the extract is empty, and "
              + (fact.mode() == Fact.Mode.REPLACE
                  ? "mode: replace"
                  : Extract.deletingSetting(fact.input()))
              + " would empty the table");
    }
    return Optional.of(stored);
  }

  /** The stored rows with keys that the source has deleted. */
  Rows withKeys(Rows deleted) {
    Rows absent =
        database.work("absent", "select * from " + within(stored, deleted, table.key()) + " f");
    workspace.guardDeletes(
        fact.table(), fact.deleteLimit(), absent.count(), database.count(stored));
    return absent;
  }

  /** Each slice belongs to the latest file that has it. */
  private String slices() {
    List<String> slice = table.slice();
    Precedence files = new Precedence(table.isDated() && fact.changedAt() == null, true);
    Rows offered =
        database.work(
            "offered",
            sql("select distinct {slice}, {time} as _time, _file from {rows} r where {fresh} and"
                    + " _problem is null")
                .with("slice", names(slice))
                .with("time", files.time(""))
                .with("rows", table.sliced(batch.all()))
                .with("fresh", batch.isFresh())
                .text());
    Rows won =
        database.work(
            "slices",
            sql("""
            select * from (
              select *, row_number() over (partition by {slice} order by _time desc, _file desc, _fresh desc) as _rank
              from (select *, 1 as _fresh from {offered} o
                    union all select distinct {slice}, {time}, {file}, 0 from {held} h) contenders) n
            where _rank = 1 and _fresh = 1
            """)
                .with("slice", names(slice))
                .with("offered", offered)
                .with("time", files.time(""))
                .with("held", inSlices(stored, offered, slice))
                .with(
                    "file",
                    fact.input() instanceof Input.Query ? LoadedFile.QUERY_RESULT : "_last_file")
                .text());
    batch.setAside(
        Batch.Outcome.SUPERSEDED,
        sql("""
        (select r.* from {rows} r left join {won} w on {same}
         where case when {fresh} then w._file is distinct from r._file else w._file is not null end)
        """)
            .with("rows", table.sliced(batch.remaining()))
            .with("won", won)
            .with("same", same("r", "w", slice))
            .with("fresh", batch.isFresh())
            .text());
    return inSlices(stored, won, slice);
  }

  private String inSlices(String rows, Rows slices, List<String> slice) {
    return sql("(select * from {rows} f where exists (select 1 from {slices} s where {same}))")
        .with("rows", rows)
        .with("slices", slices)
        .with("same", database.joinOnSame("f", "s", slice))
        .text();
  }

  /**
   * The rows in scope whose key the extract lacks. A row that it has in quarantine is not absent.
   */
  Rows absentKeys(String scope, Intake intake) {
    if (fact.mode() == Fact.Mode.APPEND) {
      return database.work("absent", "select * from " + scope + " f");
    }

    Rows absent =
        database.work(
            "absent",
            sql("select * from {absent} f where {trusted}")
                .with("absent", without(scope, batch.except(Batch.Outcome.SUPERSEDED), table.key()))
                .with("trusted", intake.knowsEveryKey("this load deletes nothing"))
                .text());
    workspace.guardDeletes(fact.table(), fact.deleteLimit(), absent.count(), database.count(scope));
    return absent;
  }

  /**
   * The rows in scope that no incoming row equals. With no key a change looks like a deletion, so
   * only shrinking is guarded.
   */
  Rows absentRows(String scope, String kept) {
    long whole = database.count(scope);
    workspace.guardDeletes(
        fact.table(),
        fact.deleteLimit(),
        whole - database.count(batch.except(Batch.Outcome.SUPERSEDED)),
        whole);
    return database.work("absent", "select * from " + without(scope, kept, Batch.ROW) + " f");
  }
}
