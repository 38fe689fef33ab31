package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Column;
import io.starwright.config.model.Origin;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/**
 * Decides when each of a batch's rows is observed. A timed row has {@code _at}, and {@code
 * _follows} if its time is the as-of, so that it is compared with the latest observation ({@code
 * any}, or {@code undated}) rather than the one at its time.
 */
final class RowTimes {

  private final Workspace workspace;
  private final Database database;
  private final Observations observations;
  private final Feed feed;
  private final String stored;

  RowTimes(Workspace workspace, Observations observations, Feed feed) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.observations = observations;
    this.feed = feed;
    this.stored = observations.draft().stored();
  }

  /**
   * The query that gives rows with a {@code _key_id} the time that they state, or else the as-of.
   */
  String stated(String rows) {
    boolean isDated = observations.input().isDated();
    return sql("""
    select _key_id, _read, _file, _line, {until} as _until, {columns}, {stated} as _stated, greatest({stated}, {first}) as _at,
      {dated} as _dated, cast({follows} as varchar) as _follows
    from {rows} r
    """)
        .with("until", feed.has(Field.UNTIL) ? Field.UNTIL : "cast(null as timestamp)")
        .with("columns", names(observations.columns()))
        .with("first", FIRST_MOMENT)
        .with("stated", isDated ? "coalesce(_changed_at, " + FIRST_MOMENT + ")" : "_as_of")
        .with("dated", isDated ? "_changed_at is not null" : "false")
        .with("follows", isDated ? "null" : "'any'")
        .with("rows", rows)
        .text();
  }

  /** Moves the rows whose time depends on what has been observed before. */
  Rows settle(Rows rows) {
    return timeRereads(
        observations.input().changedAt() == null ? rows : timeUndated(timeReturning(rows)));
  }

  /**
   * The relation of the {@code _at} of the stored observation that each {@code _key_id} and {@code
   * _follows} is compared with.
   */
  String followed(Object rows) {
    return sql("""
    (select i._key_id, i._follows, max(o._at) as _at
     from {rows} i join {stored} o on o._key_id = i._key_id
     where i._follows = 'any' or (i._follows = 'undated' and not o._dated and o._state = 'live')
     group by i._key_id, i._follows)
    """)
        .with("rows", rows)
        .with("stored", stored)
        .text();
  }

  /**
   * A member that comes back with a time from before its deletion is observed now. So is a later
   * change that is dated before that return, which the return would otherwise hide.
   */
  private Rows timeReturning(Rows rows) {
    if (observations.draft().startsEmpty() || !database.hasRows(stored, "_state = 'deleted'")) {
      return rows;
    }
    return retime(
        rows,
        sql("""
        (select *, greatest({asOf}, _horizon) as _new_at, false as _new_dated, 'any' as _new_follows from (
           select i.*, d._horizon, row_number() over (partition by i._key_id order by i._stated desc, i._file desc) as _rank
           from {rows} i join (
             select _key_id, max(_at) as _horizon from {stored} o where not _dated
             group by _key_id having bool_or(_state = 'deleted')) d on d._key_id = i._key_id) n
         where _rank = 1 and _at <= _horizon)
        """)
            .with("asOf", workspace.asOf())
            .with("rows", rows)
            .with("stored", stored)
            .text());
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
        sql("""
        (with undated as (
           select *, row_number() over (partition by _key_id order by _file) as _nth, count(*) over (partition by _key_id) as _of
           from {rows} i where not _dated and _follows is null)
         select *, {asOf} as _new_at, false as _new_dated, 'undated' as _new_follows from undated u
         where exists (select 1 from {stored} o where o._key_id = u._key_id and not o._dated and o._state = 'live')
           or (_nth > 1 and exists (
             select 1 from undated a join undated z on z._key_id = a._key_id
             where a._key_id = u._key_id and a._nth = 1 and z._nth = z._of and not {same})))
        """)
            .with("rows", rows)
            .with("asOf", workspace.asOf())
            .with("stored", stored)
            .with("same", same("a", "z", observations.columns()))
            .text());
  }

  /**
   * A row that differs from its observation only in columns which were added since is that
   * observation, read again.
   */
  private Rows timeRereads(Rows rows) {
    if (observations.lastAddition() == 0 || observations.draft().startsEmpty()) {
      return rows;
    }
    List<Column> read =
        observations.input().columns().stream()
            .filter(column -> !(column.origin() instanceof Origin.Computed))
            .toList();
    return retime(
        rows,
        sql("""
        (select i._read, i._file, i._line, o._at as _new_at, o._dated as _new_dated, cast(null as varchar) as _new_follows
         from {rows} i join {followed} f on f._key_id = i._key_id and f._follows = i._follows
         join {stored} o on o._key_id = i._key_id and o._at = f._at
         where o._state = 'live' and o._read < {complete} and {same})
        """)
            .with("rows", rows)
            .with("followed", followed(rows))
            .with("stored", stored)
            .with("complete", observations.lastAddition())
            .with(
                "same",
                allOf(
                    read,
                    column ->
                        "(o._read < "
                            + observations.addedIn(column)
                            + " or "
                            + same("i", "o", List.of(column.name()))
                            + ")"))
            .text());
  }

  private Rows retime(Rows rows, String moves) {
    return database.work(
        "incoming",
        sql("""
        select i._key_id, i._read, i._file, i._line, i._until, {columns}, i._stated, coalesce(m._new_at, i._at) as _at,
          coalesce(m._new_dated, i._dated) as _dated, case when m._line is null then i._follows else m._new_follows end as _follows
        from {rows} i left join {moves} m on {match}
        """)
            .with("columns", names("i", observations.columns()))
            .with("rows", rows)
            .with("moves", moves)
            .with("match", matching("i", "m", Batch.ROW))
            .text());
  }
}
