package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.Optional;

/**
 * What operators have decided about one feed's quarantined rows. A decision knows its row by
 * content, so it holds when the row is read again.
 */
final class RowDecisions {
  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final Batch batch;
  private final Feed feed;

  RowDecisions(Workspace workspace, Target target, Batch batch) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.batch = batch;
    this.feed = batch.feed();
  }

  private Optional<String> standing(Action action) {
    return workspace.decisions().of(target.id(), feed.name(), action);
  }

  /** Puts corrections in the place of the staged rows that they correct. */
  Rows correct(Rows staged) {
    Optional<Rows> found =
        standing(Action.CORRECT).map(decisions -> meet(staged, decisions, "_file, _line"));
    if (found.isEmpty() || found.get().isEmpty()) {
      return staged;
    }
    String select =
        "select _file, _line, "
            + names(feed.fieldNames())
            + ", _problem, _record, _is_ragged from ";
    return new Rows(
        unionAll(
            List.of(
                select + without(staged, found.get(), List.of("_file", "_line")) + " s",
                select + corrected(found.get()) + " c")),
        staged.count());
  }

  /**
   * The corrections of rows that sit in quarantine, in the shape of staged rows, with the {@code
   * _as_of} of the load that brought each and the {@code _corrects} of its entry.
   */
  Optional<Rows> correctionsOfEntries() {
    return standing(Action.CORRECT)
        .filter(decisions -> workspace.load().kind() == Load.Kind.DECISION)
        .map(
            decisions ->
                database.work(
                    "corrections",
                    "select * from "
                        + corrected(
                            sql("""
                            (select q.last_file_id as _file, q.line as _line, l.as_of as _as_of, q.record as _corrects, d.attributes as _attributes
                             from etl.quarantined_rows q join etl.loads l on l.load_id = q.load_id
                             join {decisions} d on d.target_id = q.target_id and d.scope = q.input and d.record = q.record and coalesce(d.source, q.source) = q.source
                             where q.status = 'open')
                            """)
                                .with("decisions", decisions)
                                .text())
                        + " c"))
        .filter(rows -> !rows.isEmpty());
  }

  /** Waiting rows, less those that a correction has taken the place of. */
  String withoutCorrected(String waiting) {
    return standing(Action.CORRECT)
        .map(
            decisions ->
                without(
                    waiting,
                    meet(
                        "(select *, cast(null as varchar) as _record from " + waiting + " w)",
                        decisions,
                        "_read, _file, _line"),
                    Batch.ROW))
        .orElse(waiting);
  }

  /**
   * Keeps discarded rows from loading, and from being taken for duplicates of the rows that stay.
   */
  void setAsideDiscarded() {
    standing(Action.DISCARD)
        .ifPresent(
            decisions -> {
              Rows found = meet(batch.remaining(), decisions, "_read, _file, _line");
              // A row that waited stays ready to load, in case the decision is withdrawn.
              for (Batch.Cause cause :
                  found.isEmpty()
                      ? List.<Batch.Cause>of()
                      : List.of(Batch.Cause.DISCARDED, Batch.Cause.DISCARDED_WHILE_WAITING)) {
                batch.quarantine(
                    cause,
                    sql("(select r.*, d._reason from {rows} r join {found} d on {match} where"
                            + " (d._kind in {waiting}) = {waited})")
                        .with("rows", batch.remaining())
                        .with("found", found)
                        .with("match", matching("r", "d", Batch.ROW))
                        .with("waiting", Ledger.WAITING_KINDS)
                        .with("waited", cause == Batch.Cause.DISCARDED_WHILE_WAITING)
                        .text());
              }
            });
  }

  /**
   * Pairs rows with the decisions about them. Only rows with a key in question are worth writing
   * out as records.
   */
  private Rows meet(Object rows, String decisions, String place) {
    return database.work(
        "decided",
        sql("""
        select {place}, d.attributes as _attributes, d.problem as _reason, d.kind as _kind
        from (select {place}, coalesce(_record, {record}) as _content from {rows} r
              where _record is not null or {key} is null or {key} in (select key_text from {decisions} k)) r
        join {files} f using (_file)
        join {decisions} d on d.record = r._content and coalesce(d.source, f._source) = f._source
        """)
            .with("place", place)
            .with("record", batch.record())
            .with("rows", rows)
            .with("key", batch.supersedingKey())
            .with("decisions", decisions)
            .with("files", workspace.files().names(target.id()))
            .text());
  }

  /** Adds the feed's fields to rows that hold them in {@code _attributes}. */
  private String corrected(Object rows) {
    return new Expressions(database, feed, workspace.project().timezone())
        .addTo(
            sql("(select *, {values}, cast(null as varchar) as _problem, cast(null as varchar) as"
                    + " _record, false as _is_ragged from {rows} d)")
                .with(
                    "values",
                    each(
                        feed.sourceFields(),
                        field ->
                            field.column().parsing(DuckDb.jsonValue("_attributes", field.name()))))
                .with("rows", rows)
                .text());
  }
}
