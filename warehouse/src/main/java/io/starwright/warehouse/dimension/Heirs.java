package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Scd;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/**
 * Which derived version keeps which old key: each keeps that of the earliest old version that it
 * overlaps and agrees with.
 */
record Heirs(Database database, Target target, Dimension dimension) {
  /** Up to so many versions of a member, to try each pair of them is quicker than to sort them. */
  private static final int FEW_VERSIONS = 64;

  /** The relation of the {@code _key} that each {@code _member_id} and {@code valid_from} keeps. */
  String of(Rows derived, Rows old) {
    return sql("""
    (select _member_id, valid_from, _key from (
      select *, row_number() over (partition by _member_id, valid_from order by _old_from) as _choice from (
        select n._member_id, min(n.valid_from) as valid_from, o._key, o.valid_from as _old_from
        from {pairs} and o.valid_from < n.valid_to and n.valid_from < o.valid_to
        where o.is_inferred or n.is_inferred or ({agrees})
        group by n._member_id, o._key, o.valid_from) offers) taken
     where _choice = 1)
    """)
        .with("pairs", pairs(derived, old))
        .with("agrees", agrees())
        .text();
  }

  /** A join of {@code n} and {@code o} that has at least the pairs of versions which overlap. */
  private String pairs(Rows derived, Rows old) {
    boolean isCrowded =
        old.count() > FEW_VERSIONS
            && database.hasRows(
                "(select count(*) as _versions from " + old + " o group by _member_id)",
                "_versions > " + FEW_VERSIONS);
    if (!isCrowded) {
      return derived + " n join " + old + " o on o._member_id = n._member_id";
    }
    // Two versions overlap only if both are the latest to have started when the later one starts.
    // Were this part of the join, the planner might try each pair after all.
    Rows started =
        database.work(
            "started",
            sql("""
            select n.*, s._old from (
              select distinct _member_id, max(_new) over so_far as _new, max(_old) over so_far as _old
              from (select _member_id, valid_from, valid_from as _new, cast(null as timestamp) as _old from {derived} d
                    union all select _member_id, valid_from, cast(null as timestamp), valid_from from {old} h) starts
              window so_far as (partition by _member_id order by valid_from)) s
            join {derived} n on n._member_id = s._member_id and n.valid_from = s._new
            """)
                .with("derived", derived)
                .with("old", old)
                .text());
    return started
        + " n join "
        + old
        + " o on o._member_id = n._member_id and o.valid_from = n._old";
  }

  /** The first value of a column that was added fills a version, and does not end it. */
  private String agrees() {
    return !dimension.hasVersionedColumns()
        ? "true"
        : allOf(
                dimension.columnsWith(Scd.VERSIONED),
                column ->
                    "("
                        + same("o", "n", List.of(column.name()))
                        + (target.addedIn(column) > 0
                            ? " or o." + quote(column.name()) + " is null)"
                            : ")"))
            + " and "
            + same("o", "n", List.of("is_deleted"));
  }
}
