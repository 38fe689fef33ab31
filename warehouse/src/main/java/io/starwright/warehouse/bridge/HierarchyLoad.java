package io.starwright.warehouse.bridge;

import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.Column;
import io.starwright.config.model.Hierarchy;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.dimension.DimensionLoad;
import io.starwright.warehouse.dimension.MemberKeys;
import io.starwright.warehouse.dimension.SpecialMembers;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Balance;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One hierarchy's part in a load. It keeps who is under whom, and works out the bridge's rows again
 * for only the members below a link that has changed.
 */
public final class HierarchyLoad {

  private final Workspace workspace;
  private final Database database;
  private final Hierarchy hierarchy;
  private final DimensionLoad dimension;
  private final BridgeRows rows;
  private final List<String> parent;

  /** The spans of each member's parent, with the {@code _key} of its own current version. */
  private final Draft storedLinks;

  public HierarchyLoad(
      Workspace workspace, Target target, Hierarchy hierarchy, DimensionLoad dimension) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.hierarchy = hierarchy;
    this.dimension = dimension;
    this.rows =
        new BridgeRows(
            workspace, target, hierarchy.bridgeTable(dimension.dimension()), own -> dimension);
    this.parent = hierarchy.parent().stream().map(Column::name).toList();
    this.storedLinks =
        target.draft(
            "links",
            SqlColumn.parse(
                "_member_id bigint, _since timestamp, _until timestamp, _parent_id bigint, _key"
                    + " bigint"),
            List.of("_member_id", "_since"));
  }

  /** Once the dimension has its versions: brings the bridge in line with them. */
  public void refresh() {
    Rows changed = database.work("changed", dimension.membersChangedIn(parent));
    if (changed.isEmpty() && !rows.needsAll()) {
      return;
    }
    Rows versions =
        database.work(
            "versions",
            "select * from "
                + database.fetch(
                    BridgeRows.versionsOf(dimension, concat(parent, List.of("is_inferred"))))
                + " v");
    Rows links = links(versions);
    Ascent ascent = new Ascent(database, links);
    Rows cycles = ascent.cycles();
    if (!cycles.isEmpty()) {
      report(ascent.describe(cycles, dimension.directory()::namesOf, workspace.project()));
      links = ascent.without(cycles);
      ascent = new Ascent(database, links);
    }
    Rows moved =
        storedLinks.synchronize(
            "true",
            sql("(select l.*, v._key from {links} l join {versions} v on v._member_id ="
                    + " l._member_id and v._until = {last})")
                .with("links", links)
                .with("versions", versions)
                .with("last", LAST_MOMENT)
                .text());
    Rows scope = rows.needsAll() ? null : affected(changed, moved);
    Rows own = rows.nearVersions(scope);
    requireRoom(ascent.sizeFor(own));
    rows.replace(
        scope,
        own,
        paths(scope == null ? links.relation() : within(links, scope, Spans.MEMBER), links));
  }

  /** A member is at the top if it names no parent or itself, or is no real member. */
  private Rows links(Rows versions) {
    MemberKeys keys = dimension.naturalKeys();
    String named =
        sql("""
        (select v._member_id, v._since,
           case when v._key > 0 and not v.is_inferred and not {empty} then nullif(coalesce(p._member_id, {unknown}), v._member_id) end as _parent_id
         from {versions} v left join (
           select k.* from {owners} k join {versions} m on m._member_id = k._member_id where m._until = {last} and {counts}) p on {match})
        """)
            .with(
                "empty",
                allOf(
                    hierarchy.parent().stream()
                        .filter(column -> !dimension.dimension().key().contains(column))
                        .toList(),
                    column -> "v." + quote(column.name()) + " is null"))
            .with("unknown", SpecialMembers.UNKNOWN)
            .with("versions", versions)
            .with(
                "owners",
                database.fetch(
                    "(select _member_id, "
                        + names(keys.parts())
                        + " from "
                        + keys.owners()
                        + " o)"))
            .with("last", LAST_MOMENT)
            .with(
                "counts",
                hierarchy.missing() == Reference.Missing.INFER ? "true" : "not m.is_inferred")
            .with(
                "match",
                allOf(
                    IntStream.range(0, parent.size()).boxed().toList(),
                    i -> "p." + keys.parts().get(i) + " = v." + quote(parent.get(i))))
            .text();
    return database.work("links", Spans.of(named, "_parent_id"));
  }

  private void report(String cycle) {
    String finding =
        hierarchy.table()
            + ": the parents in "
            + dimension.dimension().table()
            + " form a cycle: "
            + cycle
            + ". ";
    if (hierarchy.cycles() == Hierarchy.Cycles.STOP) {
      throw new LoadFailure(
          finding
              + "Correct "
              + String.join(", ", parent)
              + " in the source, or load with such members under the unknown one: cycles: warn.");
    }
    workspace.findings().warn(finding + "Its members are under the unknown member for that time.");
  }

  /**
   * A path that has changed had a link in it that has moved. A parent may have become a leaf, or
   * ceased to be one.
   */
  private Rows affected(Rows changed, Rows moved) {
    return database.work(
        "affected",
        sql("""
        select _member_id from {changed} c union select _member_id from {moved} m
        union select _parent_id from {moved} m where _parent_id is not null union {below}
        """)
            .with("changed", changed)
            .with("moved", moved)
            .with("below", rows.reaching(moved))
            .text());
  }

  private void requireRoom(Ascent.Size size) {
    if (size.rows() > hierarchy.maxRows()) {
      throw new LoadFailure(
          hierarchy.table()
              + ": the hierarchy is "
              + size.depth()
              + " levels deep and needs "
              + size.rows()
              + " rows, which is more than max_rows allows. If "
              + String.join(", ", parent)
              + " is right, raise max_rows.");
    }
  }

  /** Each ancestor of the members that some of the links start from. */
  private Rows paths(String starts, Rows links) {
    String children =
        sql("""
        (select _member_id, _since, sum(sum(_change)) over (partition by _member_id order by _since) = 0 as is_leaf from (
           select _member_id, _since, 0 as _change from {starts} s
           union all select _parent_id, _since, 1 from {below} b
           union all select _parent_id, _until, -1 from {below} b where _until < {last}) e
         group by _member_id, _since)
        """)
            .with("starts", starts)
            .with(
                "below",
                "(select * from "
                    + links
                    + " l where _parent_id in (select _member_id from "
                    + starts
                    + " s))")
            .with("last", LAST_MOMENT)
            .text();
    return database.work(
        "paths",
        sql("""
        with recursive paths as (
          select s._member_id, s._member_id as _far_id, s._parent_id, 0 as depth, f.is_leaf, {own}
          from {starts} s join {leaves} f on f._member_id = s._member_id and {isLeafThen}
          union all
          select p._member_id, l._member_id, l._parent_id, p.depth + 1, p.is_leaf, {common}
          from paths p join {links} l on l._member_id = p._parent_id and {overlap})
        select * exclude (_parent_id), _parent_id is null as is_top from paths
        """)
            .with("own", Spans.common("s", "f"))
            .with("starts", starts)
            .with("leaves", database.work("leaves", Spans.of(children, "is_leaf")))
            .with("isLeafThen", Spans.overlap("s", "f"))
            .with("common", Spans.common("p", "l"))
            .with("links", links)
            .with("overlap", Spans.overlap("p", "l"))
            .text());
  }

  /** What must agree once the load's rows are written. */
  public List<Balance> balances() {
    return rows.balances("case when is_top then 1 else 0 end");
  }
}
