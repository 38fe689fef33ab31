package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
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

/** Gives each row of a batch its time, and compares it with what has been observed before. */
final class ObservationMerge {

  private final Workspace workspace;
  private final Database database;
  private final Observations observations;
  private final Batch batch;
  private final KeyMap keys;
  private final String stored;
  private final boolean isDated;

  ObservationMerge(Workspace workspace, Observations observations, Batch batch, KeyMap keys) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.observations = observations;
    this.batch = batch;
    this.keys = keys;
    this.stored = observations.draft().stored();
    this.isDated = observations.input().isDated();
  }

  /** Adds {@code _key_id} to rows of the batch whose key is registered. */
  String withKeyIds(String rows) {
    return sql(
        "(select r.*, k._same_as as _key_id from {rows} r join {keys} k on {match})",
        "rows",
        rows,
        "keys",
        keys.all(),
        "match",
        KeyTable.holds(batch.feed().key().stream().map(part -> "r." + quote(part)).toList()));
  }

  void register(String rows) {
    keys.register("(select " + keyParts() + " from " + rows + " r)");
  }

  private String keyParts() {
    return KeyTable.asParts(batch.feed().key().stream().map(Sql::quote).toList());
  }

  /** Merges the batch, and returns the {@code _key_id} and {@code _at} of each of its good rows. */
  Rows merge() {
    if (isDated) {
      holdFutureRows();
    }
    Rows timed =
        startsTheDimension() ? numberByLine() : database.work("incoming", withTimes(registered()));
    if (observations.input().changedAt() != null) {
      timed = timeUndated(timeReturning(timed));
    }
    String rows = latestPerMoment(timed);
    Rows compared = compare(rows);
    String observed =
        sql(
            """
        (select i.*, 'live' as _state, coalesce(c._old_first, i._read) as _first, {load} as _load, i._file as _last_file
         from {rows} i left join {compared} c on {match} where coalesce(c._outcome, 'CORRECTED') = 'CORRECTED')""",
            "load",
            workspace.load().id(),
            "rows",
            rows,
            "compared",
            compared,
            "match",
            matching("i", "c", Batch.ROW));
    Rows written = new Rows(observed, database.count(observed));
    if (isDated && !written.isEmpty() && database.hasRows(written, "_follows is not null")) {
      workspace.requireForwardTime(
          batch.feed().table() + " has a changed row with no time of its own");
    }
    observations.put(written);
    confirm(compared, written);
    return timed;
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
            + withTimes(
                "(select *, _line - " + (first - 1) + " as _key_id from " + remaining + " r)")
            + ")";
    keys.table().start("(select _key_id, " + keyParts() + " from " + rows + " r)");
    return new Rows(rows, database.count(rows));
  }

  private String registered() {
    register(batch.remaining());
    return withKeyIds(batch.remaining());
  }

  /**
   * {@code _follows} says what a row with no time of its own is compared with: the latest of any or
   * of the undated.
   */
  private String withTimes(String rows) {
    return sql(
        """
        select _key_id, _read, _file, _line, {until} as _until, {columns}, {at} as _at, {dated} as _dated, cast({follows} as varchar) as _follows
        from {rows} r""",
        "until",
        batch.feed().has(Field.UNTIL) ? Field.UNTIL : "cast(null as timestamp)",
        "columns",
        names(observations.columns()),
        "at",
        isDated
            ? sql("greatest(coalesce(_changed_at, {first}), {first})", "first", FIRST_MOMENT)
            : workspace.asOf(),
        "dated",
        isDated ? "_changed_at is not null" : "false",
        "follows",
        isDated ? "null" : "'any'",
        "rows",
        rows);
  }

  private void holdFutureRows() {
    batch.quarantine(
        Batch.Cause.NOT_YET,
        sql(
            """
        (select *, {label} || ' ' || _changed_at || ' is more than a day past the as-of; the row loads when an as-of reaches it' as _reason
         from {rows} r where _changed_at > case when {fresh} then {asOf} + interval '1' day else {asOf} end)""",
            "label",
            literal(batch.feed().field(Field.CHANGED_AT).label()),
            "rows",
            batch.remaining(),
            "fresh",
            batch.isFresh(),
            "asOf",
            workspace.asOf()));
  }

  /** A member that comes back with a time from before its deletion is observed now. */
  private Rows timeReturning(Rows rows) {
    if (observations.draft().startsEmpty() || !database.hasRows(stored, "_state = 'deleted'")) {
      return rows;
    }
    return retime(
        rows,
        "'any'",
        sql(
            """
        (select * from (
           select i.*, d._deleted_at, row_number() over (partition by i._key_id order by i._at desc, i._file desc) as _rank
           from {rows} i join (select _key_id, max(_at) as _deleted_at from {stored} o where _state = 'deleted' group by _key_id) d on d._key_id = i._key_id) n
         where _rank = 1 and _at <= _deleted_at)""",
            "rows",
            rows,
            "stored",
            stored));
  }

  /**
   * The first row of a member with an empty changed_at dates from 1900, and one that differs from
   * now.
   */
  private Rows timeUndated(Rows rows) {
    if (!database.hasRows(rows, "not _dated and _follows is null")) {
      return rows;
    }
    return retime(
        rows,
        "'undated'",
        sql(
            """
        (with undated as (
           select *, row_number() over (partition by _key_id order by _file) as _nth, count(*) over (partition by _key_id) as _of
           from {rows} i where not _dated and _follows is null)
         select * from undated u
         where exists (select 1 from {stored} o where o._key_id = u._key_id and not o._dated and o._state = 'live')
           or (_nth > 1 and exists (
             select 1 from undated a join undated z on z._key_id = a._key_id
             where a._key_id = u._key_id and a._nth = 1 and z._nth = z._of and not {same})))""",
            "rows",
            rows,
            "stored",
            stored,
            "same",
            same("a", "z", observations.columns())));
  }

  private Rows retime(Rows rows, String follows, String chosen) {
    return database.work(
        "incoming",
        sql(
            """
        select i._key_id, i._read, i._file, i._line, i._until, {columns},
          case when c._line is null then i._at else {asOf} end as _at, i._dated and c._line is null as _dated,
          case when c._line is null then i._follows else {follows} end as _follows
        from {rows} i left join {chosen} c on {match}""",
            "columns",
            names("i", observations.columns()),
            "asOf",
            workspace.asOf(),
            "follows",
            follows,
            "rows",
            rows,
            "chosen",
            chosen,
            "match",
            matching("i", "c", Batch.ROW)));
  }

  /** Of several files with a row for the same key and time, the latest wins. */
  private String latestPerMoment(Rows rows) {
    if (batch.repeatedKeys().isEmpty()) {
      return rows.relation();
    }
    Rows overtaken =
        database.work(
            "overtaken",
            sql(
                """
        select _read, _file, _line
        from (select *, row_number() over (partition by _key_id, _at order by _file desc, _read desc, _line desc) as _rank from {rows} i) n
        where _rank > 1""",
                "rows",
                rows));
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
            sql(
                """
        with followed as (
          select i._key_id, i._follows, max(o._at) as _at
          from {rows} i join {stored} o on o._key_id = i._key_id
          where i._follows = 'any' or (i._follows = 'undated' and not o._dated and o._state = 'live')
          group by i._key_id, i._follows)
        select * from (
          select i._read, i._file, i._line, o._key_id, o._at, o._first as _old_first, {ordered} and i._file > o._last_file as _confirms,
            case when {ordered} and i._file < o._last_file then 'SUPERSEDED'
              when {same} and o._read >= {complete} then 'UNCHANGED'
              when o._at = i._at then 'CORRECTED' end as _outcome
          from {rows} i
          left join followed f on f._key_id = i._key_id and f._follows = i._follows
          join {stored} o on o._key_id = i._key_id and o._at = coalesce(f._at, i._at) and o._state = 'live') c
        where _outcome is not null""",
                "rows",
                rows,
                "stored",
                stored,
                "ordered",
                batch.feed().reading() != Feed.Reading.WHOLE,
                "same",
                same("i", "o", concat(observations.columns(), List.of("_until"))),
                "complete",
                observations.lastAddition()));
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
                  sql(
                      """
          select {columns}, c._file as _last_file
          from {stored} o join (select _key_id, _at, max(_file) as _file from {compared} where _outcome = 'UNCHANGED' and _confirms group by _key_id, _at) c on {match}""",
                      "columns",
                      names(
                          "o",
                          observations.draft().table().values().stream()
                              .filter(column -> !column.equals("_last_file"))
                              .toList()),
                      "stored",
                      without(stored, written, Observations.IDENTITY),
                      "compared",
                      compared,
                      "match",
                      matching("o", "c", Observations.IDENTITY))));
    }
  }
}
