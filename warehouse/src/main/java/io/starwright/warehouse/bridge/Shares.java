package io.starwright.warehouse.bridge;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Bridge;
import io.starwright.warehouse.dimension.SpecialMembers;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;

/** Shares owners out among the members that they are paired with, so that each adds up to 1. */
final class Shares {

  /** Lets three times 0.33 pass for a whole. */
  private static final String TOLERANCE = "0.01";

  private final Database database;

  /** What each {@code _far_id} has of an owner in each stretch of time between two changes. */
  private final Rows parts;

  /**
   * Takes the owners' versions, and their pairs.
   *
   * @param pairs the owner's {@code _member_id}, {@code _since}, {@code _until}, {@code _weight}
   *     (null for an equal share), and of the other end the {@code _named_id}, the {@code _far_id}
   *     that stands for it, and a {@code _name} to sort by
   */
  Shares(Database database, Rows owners, Rows pairs) {
    this.database = database;
    this.parts =
        database.work(
            "parts",
            sql("""
            with moments as (
              select _member_id, {first} as _since from {owners} o
              union select _member_id, _since from {pairs} p
              union select _member_id, _until from {pairs} p where _until < {last}),
            stretches as (
              select *, coalesce(lead(_since) over (partition by _member_id order by _since), {last}) as _until from moments)
            select s._member_id, s._since, s._until, min(p._name) as _name,
              coalesce(p._far_id, case when s._member_id = {unknown} then {unknown} else {none} end) as _far_id,
              sum(p._weight) as _weight, greatest(count(distinct p._named_id), 1) as _heads
            from stretches s left join {pairs} p on p._member_id = s._member_id and {overlap}
            group by s._member_id, s._since, s._until, p._far_id
            """)
                .with("first", FIRST_MOMENT)
                .with("last", LAST_MOMENT)
                .with("unknown", SpecialMembers.UNKNOWN)
                .with("none", SpecialMembers.NONE)
                .with("owners", owners)
                .with("pairs", pairs)
                .with("overlap", Spans.overlap("s", "p"))
                .text());
  }

  /** The spans in which an owner's weights do not add up to 1, each with its {@code _total}. */
  Rows unbalanced() {
    return database.work(
        "unbalanced",
        sql("select _member_id, _since, _until, sum(_weight) as _total from {parts} p group by all"
                + " having abs(_total - 1) > {tolerance}")
            .with("parts", parts)
            .with("tolerance", TOLERANCE)
            .text());
  }

  /**
   * Each {@code weight}, for as long as it stays the same. It is the step between two rounded
   * running totals, of which the last is exactly 1.
   */
  Rows weights() {
    return database.work(
        "weights",
        sql("""
        with sized as (
          select *, case when sum(_weight) over (partition by _member_id, _since) > 0 then coalesce(_weight, 0) else _heads end as _size from {parts} p),
        running as (
          select *, sum(_size) over (partition by _member_id, _since order by _name, _far_id) as _so_far, sum(_size) over (partition by _member_id, _since) as _total from sized),
        weighed as (
          select _member_id, _far_id, _since, _until, cast(_so_far / _total as {type}) - cast((_so_far - _size) / _total as {type}) as weight from running),
        marked as (
          select *, case when lag(_until) over alike = _since then null else _since end as _start
          from weighed window alike as (partition by _member_id, _far_id, weight order by _since))
        select _member_id, _far_id, weight, min(_since) as _since, max(_until) as _until
        from (select *, max(_start) over (partition by _member_id, _far_id, weight order by _since) as _run from marked) r
        group by _member_id, _far_id, weight, _run
        """)
            .with("parts", parts)
            .with("type", SqlColumn.typeName(Bridge.WEIGHT_TYPE))
            .text());
  }
}
