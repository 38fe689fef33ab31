package io.starwright.warehouse.bridge;

import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Project;
import io.starwright.warehouse.dimension.SpecialMembers;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.function.Function;

/**
 * Follows every member's parents to the top, in as many rounds as the greatest depth has binary
 * digits. It finds depths and cycles before a single path is written out.
 */
final class Ascent {

  private static final int NAMED = 20;

  private final Database database;
  private final Rows links;

  /** Spans with the member that is {@code _reached} in some {@code _steps}; null past the top. */
  private final Rows jumps;

  /** Takes spans with a {@code _parent_id}, which is null at the top. */
  Ascent(Database database, Rows links) {
    this.database = database;
    this.links = links;
    Rows rows =
        database.work(
            "jumps",
            "select _member_id, _since, _until, _parent_id as _reached, cast(1 as bigint) as _steps"
                + " from "
                + links);
    // A path that is longer than there are parents has met one of them twice.
    long parents = database.number("select count(distinct _parent_id) from " + links);
    for (long steps = 1;
        steps <= parents && database.hasRows(rows, "_reached is not null");
        steps *= 2) {
      Rows shorter = rows;
      rows =
          database.work(
              "jumps",
              sql("""
              select * from {jumps} j where _reached is null
              union all
              select a._member_id, {common}, b._reached, a._steps + b._steps
              from {jumps} a join {jumps} b on b._member_id = a._reached and {overlap}
              """)
                  .with("jumps", shorter)
                  .with("common", Spans.common("a", "b"))
                  .with("overlap", Spans.overlap("a", "b"))
                  .text());
      database.discard(shorter);
    }
    this.jumps = rows;
  }

  /** The spans in which a member is its own ancestor. Those that merely hang below one are not. */
  Rows cycles() {
    return database.work(
        "cycles",
        sql("""
        select _member_id, _since, _until from {jumps} a
        where _reached is not null and exists (select 1 from {jumps} b where b._reached = a._member_id and {overlap})
        """)
            .with("jumps", jumps)
            .with("overlap", Spans.overlap("a", "b"))
            .text());
  }

  /** The links, with each member of a cycle under the unknown member for as long as it lasts. */
  Rows without(Rows cycles) {
    return database.work(
        "links",
        Spans.of(
            sql("""
            (select j._member_id, j._since, case when c._member_id is null then l._parent_id else {unknown} end as _parent_id
             from {jumps} j join {links} l on l._member_id = j._member_id and {overlap}
             left join {cycles} c on c._member_id = j._member_id and c._since = j._since)
            """)
                .with("unknown", SpecialMembers.UNKNOWN)
                .with("jumps", jumps)
                .with("links", links)
                .with("overlap", Spans.overlap("j", "l"))
                .with("cycles", cycles)
                .text(),
            "_parent_id"));
  }

  /**
   * The latest of some cycles, in words.
   *
   * @param names gives the {@code _name} of each of a relation of {@code _member_id}
   */
  String describe(Rows cycles, Function<Rows, String> names, Project project) {
    Rows latest =
        database.work(
            "cycle",
            sql("select c.*, n._name from {cycles} c join {names} n using (_member_id) order by"
                    + " _since desc, _name limit 1")
                .with("cycles", cycles)
                .with("names", database.fetch(names.apply(cycles)))
                .text());
    Rows path =
        database.work(
            "cycle",
            sql("""
            with recursive walk as (
              select _member_id, _member_id as _start, _since, 0 as _step from {latest} c
              union all
              select l._parent_id, w._start, w._since, w._step + 1
              from walk w join {links} l on l._member_id = w._member_id and l._since <= w._since and w._since < l._until
              where w._step < {most} and (w._step = 0 or w._member_id <> w._start))
            select * from walk
            """)
                .with("latest", latest)
                .with("links", links)
                .with("most", NAMED)
                .text());
    List<String> members =
        database.texts(
            "select _name from "
                + path
                + " p join "
                + database.fetch(names.apply(path))
                + " n using (_member_id) order by _step");
    long all = database.number("select count(distinct _member_id) from " + cycles);
    return String.join(" -> ", members)
        + (database.hasRows(path, "_step > 0 and _member_id = _start") ? "" : " -> ...")
        + database
            .list("select *, " + Spans.EDGES + " from " + latest, span -> Spans.when(span, project))
            .get(0)
        + (all >= members.size() ? "; " + all + " members are in cycles" : "");
  }

  /** About how many rows a bridge has for some versions, and the most levels above any of them. */
  record Size(long rows, long depth) {}

  Size sizeFor(Rows versions) {
    return database
        .list(
            sql("select cast(sum(_steps) as bigint), max(_steps) - 1 from {jumps} j join {versions}"
                    + " v on v._member_id = j._member_id and {overlap}")
                .with("jumps", jumps)
                .with("versions", versions)
                .with("overlap", Spans.overlap("j", "v"))
                .text(),
            row -> new Size(row.getLong(1), row.getLong(2)))
        .get(0);
  }
}
