package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.Dimension;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Draws conclusions from what an extract lacks: deleted members, and withdrawn observations. */
final class Absences {

  private final Workspace workspace;
  private final Database database;
  private final Dimension dimension;
  private final Observations observations;
  private final Batch batch;
  private final ObservationMerge merge;
  private final Draft draft;

  Absences(
      Workspace workspace,
      Dimension dimension,
      Observations observations,
      Batch batch,
      ObservationMerge merge) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.dimension = dimension;
    this.observations = observations;
    this.batch = batch;
    this.merge = merge;
    this.draft = observations.draft();
  }

  /**
   * With {@code history: complete}: drops the observations of listed members that the extract no
   * longer has.
   */
  void withdraw(String listed) {
    if (draft.startsEmpty()
        || !observations.intake().knowsEveryKey("this load withdraws no observation")) {
      return;
    }
    String complete = without(listed, quarantinedKeys("_kind <> 'not_yet'"), List.of("_key_id"));
    Rows withdrawn =
        database.work(
            "withdrawn",
            sql("select * from {gone} o where _state = 'live' and (_dated or _at = {first})")
                .with("first", FIRST_MOMENT)
                .with(
                    "gone",
                    without(
                        within(draft.stored(), complete, List.of("_key_id")),
                        listed,
                        Observations.IDENTITY))
                .text());
    observations.withdraw(withdrawn);
    observations.intake().tally().add(Count.WITHDRAWN, withdrawn.count());
  }

  /**
   * With {@code deletes: track}: a row stops waiting when the list no longer has its member, or it
   * would revive that member.
   */
  void dismissUnlistedWaitingRows() {
    if (batch.hasWaitingRows() && !database.hasRows(batch.untrustedFiles(), "true")) {
      batch.setAside(
          Batch.Outcome.SUPERSEDED,
          without(
              batch.remaining(),
              "(select * from " + batch.all() + " r where " + batch.isFresh() + ")",
              batch.identity()));
    }
  }

  /** With {@code deletes: track}: observes each member that the extract lacks as deleted, now. */
  void deleteAtAsOf(String listed) {
    if (batch.read() == 0) {
      workspace.refuseDeletes(
          dimension.table()
              + ": the extract is empty, and "
              + (observations.input().tracksDeletes()
                  ? "deletes: track"
                  : Extract.deletingSetting(batch.feed().input()))
              + " would take that as the end of every"
              + " member");
    }
    if (draft.startsEmpty() || !observations.intake().knowsEveryKey("this load deletes nobody")) {
      return;
    }
    deleteNow(living ->
        without(
            without(living, listed, List.of("_key_id")),
            quarantinedKeys("true"),
            List.of("_key_id")));
  }

  /** Observes the members with keys that the source has deleted as deleted, now. */
  void deleteKeys(Rows keys) {
    if (!draft.startsEmpty()) {
      workspace.requireForwardTime(dimension.table() + " has members that its source has deleted");
      deleteNow(living -> within(living, merge.withKeyIds(keys.relation()), List.of("_key_id")));
    }
  }

  /**
   * Takes the way to pick the members that go from the last observations of those that are not
   * deleted.
   */
  private void deleteNow(Function<Rows, String> absent) {
    Rows living =
        database.work(
            "living",
            sql("select o.* from {stored} o join (select _key_id, max(_at) as _at from {stored} s"
                    + " group by _key_id) l on {match} where o._state = 'live'")
                .with("stored", draft.stored())
                .with("match", matching("o", "l", Observations.IDENTITY))
                .text());
    // A source's clock may run ahead of the as-of, and a deletion must come after what it ends.
    String time =
        sql("case when o._at > {asOf} then (o._at + interval '1 microsecond') else {asOf} end")
            .with("asOf", workspace.asOf())
            .text();
    Rows deleted =
        database.work(
            "deleted",
            "select "
                + observations.synthetic("o._key_id", time, "deleted", "0")
                + " from "
                + absent.apply(living)
                + " o");
    workspace.guardDeletes(
        dimension.table(), dimension.deleteLimit(), deleted.count(), living.count());
    observations.put(deleted);
    observations.intake().tally().add(Count.DELETED, deleted.count());
  }

  private String quarantinedKeys(String kind) {
    return merge.withKeyIds(batch.quarantinedRows(kind));
  }

  /**
   * With {@code deletes: track} on dated files: a member is deleted at the first snapshot that
   * lacks it. This is derived from all snapshots so far, so one that comes late falls into its
   * place.
   */
  void deleteAtSnapshots(String listed, Draft snapshots) {
    Optional<Rows> read =
        observations.intake().extract().map(extract -> recordSnapshots(extract, listed, snapshots));
    String due =
        sql("(select _at, min(_file) as _file from {snapshots} s where _at <= {horizon} + interval"
                + " '1' day group by _at having bool_and(_trusted))")
            .with("snapshots", snapshots.future())
            .with("horizon", workspace.horizon())
            .text();
    Rows gaps =
        database.work(
            "gaps",
            sql("""
            select o._key_id, o._at as _seen_at, min(s._at) as _at
            from (select _key_id, _at, _state, lead(_at) over (partition by _key_id order by _at) as _next,
                    max(case when _state = 'live' then 1 end) over (partition by _key_id order by _at) as _was_live
                  from {all} a where _state <> 'deleted') o
            join {due} s on s._at > o._at and s._at < coalesce(o._next, {last})
            where o._was_live = 1 group by o._key_id, o._at
            """)
                .with("all", draft.future())
                .with("due", due)
                .with("last", LAST_MOMENT)
                .text());
    String deletions =
        "(select * from " + draft.kept() + " d where _state = 'deleted' and _file <> 0)";
    Rows revoked =
        database.work(
            "revoked", "select * from " + without(deletions, gaps, Observations.IDENTITY) + " r");
    Rows deleted =
        database.work(
            "deleted",
            sql("select {deletion} from {gaps} g join {all} o on o._key_id = g._key_id and o._at ="
                    + " g._seen_at join {due} s on s._at = g._at")
                .with(
                    "deletion", observations.synthetic("g._key_id", "g._at", "deleted", "s._file"))
                .with("gaps", without(gaps, deletions, Observations.IDENTITY))
                .with("all", draft.future())
                .with("due", due)
                .text());
    read.ifPresent(files -> guardSnapshots(files, deleted));
    observations.withdraw(revoked);
    observations.put(deleted);
    observations.intake().tally().add(Count.DELETED, deleted.count());
  }

  private Rows recordSnapshots(Extract extract, String listed, Draft snapshots) {
    Rows read =
        database.work(
            "snapshots",
            sql("select _file, max(_changed_at) as _at, _file not in {untrusted} as _trusted from"
                    + " {rows} r where {fresh} group by _file")
                .with("untrusted", batch.untrustedFiles())
                .with("rows", batch.all())
                .with("fresh", batch.isFresh())
                .text());
    Set<Integer> withRows =
        Set.copyOf(database.list("select _file from " + read, row -> row.getInt(1)));
    extract.files().stream()
        .filter(file -> !withRows.contains(file.id()))
        .forEach(file ->
            workspace.refuseDeletes(
                dimension.table()
                    + ": the snapshot "
                    + file.name()
                    + " is empty, so it is not taken as a list of members"));
    observations.intake().knowsEveryKey("a snapshot deletes nobody");
    snapshots.put(read);
    String unreadable =
        batch.quarantinedRows(
            "not _is_ragged and " + allOf(batch.identity(), part -> part + " is not null"));
    merge.register(unreadable);
    String present = "(select *, _changed_at as _at from " + merge.withKeyIds(unreadable) + " u)";
    // A snapshot that is sent again takes back the rows that it no longer has.
    String resent =
        "(select * from "
            + draft.stored()
            + " o where _state <> 'deleted' and _last_file in (select _file from "
            + read
            + " where _trusted))";
    observations.withdraw(
        database.work(
            "withdrawn",
            "select * from "
                + without(
                    without(resent, listed, Observations.IDENTITY), present, Observations.IDENTITY)
                + " w"));
    observations.put(
        database.work(
            "unreadable",
            sql("select {marker} from (select *, row_number() over (partition by _key_id, _at order"
                    + " by _file, _line) as _nth from {rows} u) o where _nth = 1")
                .with(
                    "marker", observations.synthetic("o._key_id", "o._at", "unreadable", "o._file"))
                .with(
                    "rows",
                    without(
                        present,
                        "(select * from " + draft.future() + " f where _state <> 'deleted')",
                        Observations.IDENTITY))
                .text()));
    return read;
  }

  private void guardSnapshots(Rows read, Rows deleted) {
    record Loss(String file, long deleted, long remaining) {}
    database
        .list(
            sql("""
            select min(f._source), min(d._deleted), (select count(*) from {all} o where o._at = s._at and o._state <> 'deleted')
            from {read} s join {files} f on f._file = s._file join (select _at, count(*) as _deleted from {deleted} group by _at) d on d._at = s._at
            group by s._at order by s._at
            """)
                .with("all", draft.future())
                .with("read", read)
                .with("files", observations.intake().fileNames())
                .with("deleted", deleted)
                .text(),
            row -> new Loss(row.getString(1), row.getLong(2), row.getLong(3)))
        .forEach(loss ->
            workspace.guardDeletes(
                dimension.table() + " from " + loss.file(),
                dimension.deleteLimit(),
                loss.deleted(),
                loss.deleted() + loss.remaining()));
  }
}
