package io.starwright.warehouse.bridge;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.Bridge;
import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.dimension.Demand;
import io.starwright.warehouse.dimension.DimensionLoad;
import io.starwright.warehouse.dimension.SpecialMembers;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.fact.FactLoad;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.Balance;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One many-to-many bridge's part in a load. Its {@linkplain #pairs pairs} go the way of a fact's
 * rows, into a table in {@code etl}. The bridge is derived from that, for the owners that a load
 * touches.
 */
public final class BridgeLoad {

  private static final int NAMED = 5;

  private final Workspace workspace;
  private final Database database;
  private final Bridge bridge;
  private final FactLoad pairs;
  private final BridgeRows rows;
  private final DimensionLoad owners;
  private final DimensionLoad members;

  public BridgeLoad(
      Workspace workspace,
      Target target,
      Bridge bridge,
      Function<Dimension, DimensionLoad> dimensions) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.bridge = bridge;
    this.pairs =
        new FactLoad(
            workspace, table -> target.ofPairs(), bridge.pairs(), Feeds.of(bridge), dimensions);
    this.rows = new BridgeRows(workspace, target, bridge.bridgeTable(), dimensions);
    this.owners = dimensions.apply(bridge.owner().dimension());
    this.members = dimensions.apply(bridge.member().dimension());
  }

  public FactLoad pairs() {
    return pairs;
  }

  /** Pairs need placeholders as facts do, but none is a member's first fact. */
  public List<Demand> demandsOn(DimensionLoad dimension) {
    return pairs.demandsOn(dimension).stream().map(Demand::timeless).toList();
  }

  /** Once the pairs are merged and the dimensions have their versions: derives the bridge. */
  public void refresh() {
    Draft draft = pairs.draft();
    if (draft.storedAs() == null && !draft.hasChanges()) {
      // A table in etl is made with its first row, but a fact's checks read it even with none.
      draft.add(SqlColumn.noRows(draft.table().columns()));
    }
    // A snapshot ends the pairs of the one before it, whichever owners it lists.
    boolean isWhole =
        rows.needsAll() || (bridge.times() == Bridge.Times.SNAPSHOTS && draft.hasChanges());
    Rows scope = isWhole ? null : touched();
    if (scope != null && scope.isEmpty()) {
      return;
    }
    Rows versions = rows.nearVersions(scope);
    Shares shares = new Shares(database, versions, pairsOf(scope));
    if (bridge.weights() == Bridge.Weights.CHECK) {
      requireBalanced(shares.unbalanced());
    }
    rows.replace(scope, versions, shares.weights());
  }

  private static String idOf(Reference.ToMember end) {
    return quote(FactLoad.idColumn(end));
  }

  private Rows touched() {
    Draft draft = pairs.draft();
    List<String> changed = new ArrayList<>();
    draft.gained().ifPresent(changed::add);
    draft.lost().ifPresent(changed::add);
    Rows unsettled =
        database.work(
            "unsettled",
            "select distinct _key_id as "
                + idOf(bridge.member())
                + " from "
                + members.directory().unsettledKeys(members.naturalKeys())
                + " u");
    if (!unsettled.isEmpty()) {
      changed.add(within(draft.stored(), unsettled, List.of(FactLoad.idColumn(bridge.member()))));
    }
    List<String> queries = new ArrayList<>(List.of(owners.membersChangedIn(List.of())));
    changed.forEach(some ->
        queries.add(
            sql("select o._member_id from {pairs} p join {owners} o on o._key_id = p.{id}")
                .with("pairs", some)
                .with("owners", owners.naturalKeys().owners())
                .with("id", idOf(bridge.owner()))
                .text()));
    return database.work("touched", "select distinct _member_id from " + unionAll(queries) + " t");
  }

  /**
   * The relation of each {@code _key_id} of an end, its {@code _member_id}, and whether that {@code
   * _is_there}.
   */
  private static String keysOf(DimensionLoad dimension, Reference.ToMember end) {
    return sql("""
    (select k._key_id, k._member_id, v._member_id is not null as _is_there from {keys} k
     left join (select _member_id from {versions} d where valid_to = {last} and {counts}) v on v._member_id = k._member_id)
    """)
        .with("keys", dimension.naturalKeys().owners())
        .with("versions", dimension.directory().versionKeys())
        .with("last", LAST_MOMENT)
        .with("counts", end.missing() == Reference.Missing.INFER ? "true" : "not is_inferred")
        .text();
  }

  /**
   * The pairs of some owners, as {@link Shares} takes them. One whose owner is missing is left out.
   */
  private Rows pairsOf(@Nullable Rows scope) {
    String ownerKeys = keysOf(owners, bridge.owner());
    List<String> name = Fact.partsOf(bridge.member()).stream().map(Column::name).toList();
    Rows stated =
        database.work(
            "pairs",
            sql("""
            select o._member_id, p.{owner} as _owner_id, p.{member} as _key_id, m._member_id as _named_id, {name},
              case when m._is_there then m._member_id else {unknown} end as _far_id, {weight} as _weight, {start} as _since, {end} as _until
            from {pairs} p join {owners} o on o._key_id = p.{owner} join {members} m on m._key_id = p.{member}
            where o._is_there
            """)
                .with("owner", idOf(bridge.owner()))
                .with("member", idOf(bridge.member()))
                .with("name", names("p", name))
                .with("unknown", SpecialMembers.UNKNOWN)
                .with(
                    "weight",
                    bridge.has(Bridge.WEIGHT) ? "p." + Bridge.WEIGHT : "cast(null as integer)")
                .with("start", bridge.has(Bridge.START) ? "p." + Bridge.START : FIRST_MOMENT)
                .with("end", bridge.has(Bridge.END) ? "p." + Bridge.END : LAST_MOMENT)
                .with("pairs", pairs.draft().future())
                .with("owners", scope == null ? ownerKeys : within(ownerKeys, scope, Spans.MEMBER))
                .with("members", keysOf(members, bridge.member()))
                .text());
    return database.work(
        "pairs",
        sql("""
        select * from (
          select _member_id, _named_id, _far_id, _weight, {name} as _name, greatest(_since, {first}) as _since, least(_until, _next, {last}) as _until
          from {pairs} p) s
        where _since < _until
        """)
            .with("name", asText(name.stream().map(Sql::quote).toList()))
            .with("first", FIRST_MOMENT)
            .with("last", LAST_MOMENT)
            .with("pairs", withNextStarts(stated))
            .text());
  }

  /**
   * A pair ends at the {@code _next} snapshot, or else where a later row of the same pair starts.
   */
  private String withNextStarts(Rows stated) {
    if (bridge.times() != Bridge.Times.SNAPSHOTS) {
      return "(select *, lead(_since) over (partition by _owner_id, _key_id order by _since) as"
          + " _next from "
          + stated
          + " p)";
    }
    return sql("(select * from {pairs} p join (select _since, lead(_since) over (order by _since)"
            + " as _next from {times} t) n using (_since))")
        .with("pairs", stated)
        .with(
            "times",
            database.work(
                "times",
                "select distinct "
                    + Bridge.START
                    + " as _since from "
                    + pairs.draft().future()
                    + " p"))
        .text();
  }

  private void requireBalanced(Rows unbalanced) {
    if (unbalanced.isEmpty()) {
      return;
    }
    List<String> samples =
        database.list(
            sql("select *, {edges} from {spans} s join {names} n using (_member_id) order by _name,"
                    + " _since limit {most}")
                .with("edges", Spans.EDGES)
                .with("spans", unbalanced)
                .with("names", database.fetch(owners.directory().namesOf(unbalanced)))
                .with("most", NAMED)
                .text(),
            row ->
                "\n  "
                    + bridge.owner().name()
                    + " "
                    + row.getString("_name")
                    + ": "
                    + row.getBigDecimal("_total").stripTrailingZeros().toPlainString()
                    + Spans.when(row, workspace.project()));
    long quarantined = pairs.intake().tally().get(Count.QUARANTINED);
    throw new LoadFailure(
        bridge.table()
            + ": the weights do not add up to 1:"
            + String.join("", samples)
            + (unbalanced.count() > NAMED
                ? "\n  and " + (unbalanced.count() - NAMED) + " more"
                : "")
            + (quarantined > 0
                ? "\nRows that cannot load, here " + quarantined + ", do not count."
                : "")
            + "\nCorrect the source, or have them scaled with weights: normalize.");
  }

  /** What must agree once the load's rows are written. */
  public List<Balance> balances() {
    return rows.balances(Bridge.WEIGHT);
  }
}
