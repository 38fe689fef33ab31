package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares each row of a batch with what has been observed before. */
final class ObservationMerge {

  private final Workspace workspace;
  private final Database database;
  private final Observations observations;
  private final Batch batch;
  private final KeyMap keys;
  private final String stored;
  private final boolean isDated;
  private final RowTimes times;

  ObservationMerge(Workspace workspace, Observations observations, Batch batch, KeyMap keys) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.observations = observations;
    this.batch = batch;
    this.keys = keys;
    this.stored = observations.draft().stored();
    this.isDated = observations.input().isDated();
    this.times = new RowTimes(workspace, observations, batch.feed());
  }

  /** Adds {@code _key_id} to rows of the batch whose key is registered. */
  String withKeyIds(String rows) {
    return sql("(select r.*, k._same_as as _key_id from {rows} r join {keys} k on {match})")
        .with("rows", rows)
        .with("keys", keys.all())
        .with(
            "match",
            KeyTable.holds(batch.feed().key().stream().map(part -> "r." + quote(part)).toList()))
        .text();
  }

  void register(String rows) {
    keys.register("(select " + keyParts() + " from " + rows + " r)");
  }

  private String keyParts() {
    return KeyTable.asParts(batch.feed().key().stream().map(Sql::quote).toList());
  }

  /** Sets aside the rows that must wait for their time, and those that waited and are outdated. */
  void holdBack() {
    if (batch.hasWaitingRows()) {
      // A row that waits is not overtaken by time, but it is corrected like any other.
      batch.setAside(
          Batch.Outcome.SUPERSEDED,
          sql("(select * from {rows} w where not {fresh} and exists (select 1 from {rows} r where"
                  + " r._read > w._read and r._file >= w._file and {match}))")
              .with("rows", batch.remaining())
              .with("fresh", batch.isFresh())
              .with(
                  "match",
                  matching(
                      "r",
                      "w",
                      concat(batch.identity(), isDated ? List.of(Field.CHANGED_AT) : List.of())))
              .text());
    }
    if (isDated) {
      holdFutureRows();
    }
  }

  /**
   * Merges the batch, and returns the relation of the {@code _key_id} and {@code _at} of each of
   * its good rows.
   *
   * @param isLarge whether it is worth a pass over all stored observations
   */
  String merge(boolean isLarge) {
    Optional<String> repeats =
        keys.isIdentity() && isLarge
            ? new Repeats(workspace, observations, batch).takeOut()
            : Optional.empty();
    Rows timed =
        times.settle(
            startsTheDimension()
                ? numberByLine()
                : database.work("incoming", times.stated(registered())));
    String rows = latestPerMoment(timed);
    Rows compared = compare(rows);
    String observed =
        sql("""
        (select i.*, 'live' as _state, coalesce(c._old_first, i._read) as _first, {load} as _load, i._file as _last_file
         from {rows} i left join {compared} c on {match} where coalesce(c._outcome, 'CORRECTED') = 'CORRECTED')
        """)
            .with("load", workspace.load().id())
            .with("rows", rows)
            .with("compared", compared)
            .with("match", matching("i", "c", Batch.ROW))
            .text();
    // The first rows of an input are many, and are read only to be written.
    Rows written =
        observations.draft().startsEmpty()
            ? new Rows(observed, database.count(observed))
            : database.work("observed", "select * from " + observed + " o");
    if (isDated && !written.isEmpty() && database.hasRows(written, "_follows is not null")) {
      workspace.requireForwardTime(
          batch.feed().table() + " has a changed row with no time of its own");
    }
    observations.put(written);
    confirm(compared, written);
    return unionAll(
        Stream.concat(
                Stream.of(timed.relation()),
                repeats.map(same -> "(" + times.stated(withKeyIds(same)) + ")").stream())
            .map(part -> "select _key_id, _at from " + part + " t")
            .toList());
  }

  /** Whether the batch is one file of keys that are all new and all different. */
  private boolean startsTheDimension() {
    return keys.table().isEmpty()
        && keys.isIdentity()
        && batch.repeatedKeys().isEmpty()
        && !batch.hasWaitingRows()
        && observations
            .intake()
            .extract()
            .filter(extract -> extract.files().size() == 1)
            .isPresent();
  }

  /**
   * Lines can then serve as ids, so that the largest batch that a dimension ever has is not joined
   * or copied.
   */
  private Rows numberByLine() {
    String remaining = batch.remaining();
    long first = database.number("select min(_line) from " + remaining + " r");
    String rows =
        "("
            + times.stated(
                "(select *, _line - " + (first - 1) + " as _key_id from " + remaining + " r)")
            + ")";
    keys.table().start("(select _key_id, " + keyParts() + " from " + rows + " r)");
    return new Rows(rows, database.count(rows));
  }

  private String registered() {
    register(batch.remaining());
    return withKeyIds(batch.remaining());
  }

  private void holdFutureRows() {
    batch.quarantine(
        Batch.Cause.NOT_YET,
        sql("""
        (select *, {label} || ' ' || cast(_changed_at as varchar) || ' is more than a day past the as-of; the row loads when an as-of reaches it' as _reason
         from {rows} r where _changed_at > case when {fresh} then {asOf} + interval '1' day else {asOf} end)
        """)
            .with("label", literal(batch.feed().field(Field.CHANGED_AT).label()))
            .with("rows", batch.remaining())
            .with("fresh", batch.isFresh())
            .with("asOf", workspace.asOf())
            .text());
  }

  /** Of several files with a row for the same key and time, the latest wins. */
  private String latestPerMoment(Rows rows) {
    if (batch.repeatedKeys().isEmpty()) {
      return rows.relation();
    }
    Rows overtaken =
        database.work(
            "overtaken",
            sql("""
            select _read, _file, _line
            from (select *, row_number() over (partition by _key_id, _at order by _file desc, _read desc, _stated desc, _line desc) as _rank from {rows} i) n
            where _rank > 1
            """)
                .with("rows", rows)
                .text());
    batch.setAside(Batch.Outcome.SUPERSEDED, overtaken);
    return without(rows, overtaken, Batch.ROW);
  }

  /** Gives an outcome to each row that meets a stored observation. */
  private Rows compare(String rows) {
    if (observations.draft().startsEmpty()) {
      return Rows.none(
          SqlColumn.parse(
              "_read integer, _file integer, _line bigint, _outcome varchar, _old_first integer"));
    }
    Rows compared =
        database.work(
            "compared",
            sql("""
            select * from (
              select i._read, i._file, i._line, o._key_id, o._at, o._first as _old_first, {ordered} and i._file > o._last_file as _confirms,
                case when {ordered} and i._file < o._last_file then 'SUPERSEDED'
                  when {same} and o._read >= {complete} then 'UNCHANGED'
                  when o._at = i._at then 'CORRECTED' end as _outcome
              from {rows} i
              left join {followed} f on f._key_id = i._key_id and f._follows = i._follows
              join {stored} o on o._key_id = i._key_id and o._at = coalesce(f._at, i._at) and o._state = 'live') c
            where _outcome is not null
            """)
                .with("rows", rows)
                .with("stored", stored)
                .with("followed", times.followed(rows))
                .with("ordered", batch.feed().reading() != Feed.Reading.WHOLE)
                .with("same", same("i", "o", concat(observations.columns(), List.of("_until"))))
                .with("complete", observations.lastAddition())
                .text());
    batch.setAside(compared.relation());
    return compared;
  }

  /** Notes that a later file repeats an observation, so that an earlier file cannot correct it. */
  private void confirm(Rows compared, Rows written) {
    if (!compared.isEmpty()) {
      observations
          .draft()
          .put(
              database.work(
                  "confirmed",
                  sql("""
                  select {columns}, c._file as _last_file
                  from {stored} o join (select _key_id, _at, max(_file) as _file from {compared} where _outcome = 'UNCHANGED' and _confirms group by _key_id, _at) c on {match}
                  """)
                      .with(
                          "columns",
                          names(
                              "o",
                              observations.draft().table().values().stream()
                                  .filter(column -> !column.equals("_last_file"))
                                  .toList()))
                      .with("stored", without(stored, written, Observations.IDENTITY))
                      .with("compared", compared)
                      .with("match", matching("o", "c", Observations.IDENTITY))
                      .text()));
    }
  }
}
