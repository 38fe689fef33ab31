package io.starwright.warehouse.bridge;

import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.BridgeTable;
import io.starwright.config.model.Dimension;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.dimension.DimensionLoad;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Balance;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A bridge's table in the star: gives the relations between members their surrogate keys. */
final class BridgeRows {

  /** Keeps the table's own counts apart from those of the rows that it reads. */
  private static final String TALLY = "rows";

  private final Workspace workspace;
  private final Database database;
  private final BridgeTable shape;
  private final Target target;
  private final DimensionLoad near;
  private final DimensionLoad far;
  private final Draft draft;

  BridgeRows(
      Workspace workspace,
      Target target,
      BridgeTable shape,
      Function<Dimension, DimensionLoad> dimensions) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.shape = shape;
    this.target = target;
    this.near = dimensions.apply(shape.near().dimension());
    this.far = dimensions.apply(shape.far().dimension());
    List<SqlColumn> columns =
        shape.columns().stream()
            .map(column ->
                column.name().equals("load_id")
                    ? new SqlColumn(column.name(), "INTEGER")
                    : SqlColumn.of(column.name(), column.type()))
            .toList();
    Layout layout =
        new Layout(
            shape.key(),
            List.of(List.of(shape.far().keyColumn())),
            shape.ends().stream()
                .map(end -> new Layout.Aid(List.of(end.durableKeyColumn()), false))
                .toList(),
            shape.ends().stream()
                .map(end ->
                    new Layout.ForeignKey(
                        end.keyColumn(), dimensions.apply(end.dimension()).target().table()))
                .toList(),
            null);
    this.draft =
        target.draftAnew(new Table(target.table(), columns, shape.key(), "load_id", layout));
    if (draft.isRewritten()) {
      draft.clear();
    }
  }

  /** Whether none of the stored rows is known to be right. */
  boolean needsAll() {
    return target.isRedefined()
        || draft.startsEmpty()
        || near.isDerivedWhole()
        || far.isDerivedWhole();
  }

  /**
   * The query of each {@code _member_id} at the near end that is stored with one of these at the
   * far end.
   */
  String reaching(Object members) {
    return sql("select b.{near} as _member_id from {stored} b join (select distinct _member_id from"
            + " {members} x) m on m._member_id = b.{far}")
        .with("near", quote(shape.near().durableKeyColumn()))
        .with("far", quote(shape.far().durableKeyColumn()))
        .with("stored", draft.stored())
        .with("members", members)
        .text();
  }

  /** The relation of a dimension's versions, the special ones too, as spans with a {@code _key}. */
  static String versionsOf(DimensionLoad load, List<String> columns) {
    return sql("(select {key} as _key, {member} as _member_id, valid_from as _since, valid_to as"
            + " _until{columns} from {rows} d)")
        .with("key", quote(load.dimension().keyColumn()))
        .with("member", quote(load.dimension().durableKeyColumn()))
        .with("columns", columns.stream().map(column -> ", " + quote(column)).collect(joining()))
        .with("rows", load.draft().future())
        .text();
  }

  /** The versions at the near end of some members; of all for null. */
  Rows nearVersions(@Nullable Rows scope) {
    String all = versionsOf(near, List.of());
    return database.work(
        "versions",
        "select * from " + (scope == null ? all : within(all, scope, Spans.MEMBER)) + " v");
  }

  /**
   * Makes the rows of some members what their relations say.
   *
   * @param scope the members at the near end; null for all
   * @param versions their {@linkplain #nearVersions versions}
   * @param relations a {@code _member_id} and a {@code _far_id}, with {@code _since}, {@code
   *     _until} and the bridge's values
   */
  void replace(@Nullable Rows scope, Rows versions, Rows relations) {
    Rows farKeys =
        database.work(
            "current",
            sql("select _member_id, _key from {versions} v where _until = {last}")
                .with(
                    "versions",
                    within(
                        versionsOf(far, List.of()),
                        database.work(
                            "far", "select distinct _far_id as _member_id from " + relations),
                        Spans.MEMBER))
                .with("last", LAST_MOMENT)
                .text());
    String wanted =
        sql("""
        (select v._key as {nearKey}, f._key as {farKey}, {values}, greatest(v._since, r._since) as valid_from, least(v._until, r._until) as valid_to,
           least(v._until, r._until) = {last} as is_current, r._member_id as {nearMember}, r._far_id as {farMember}
         from {relations} r join {versions} v on v._member_id = r._member_id and {overlap} join {farKeys} f on f._member_id = r._far_id)
        """)
            .with("nearKey", quote(shape.near().keyColumn()))
            .with("farKey", quote(shape.far().keyColumn()))
            .with("nearMember", quote(shape.near().durableKeyColumn()))
            .with("farMember", quote(shape.far().durableKeyColumn()))
            .with(
                "values", names("r", shape.values().stream().map(BridgeTable.Value::name).toList()))
            .with("last", LAST_MOMENT)
            .with("relations", relations)
            .with("versions", versions)
            .with("overlap", Spans.overlap("v", "r"))
            .with("farKeys", farKeys)
            .text();
    Tally tally = workspace.findings().tally(shape.table(), TALLY);
    if (draft.startsEmpty()) {
      draft.add(wanted);
      tally.add(Count.ADDED, database.count(wanted), wanted);
      return;
    }
    Rows differing =
        draft.synchronize(
            scope == null
                ? "true"
                : quote(shape.near().durableKeyColumn())
                    + " in (select _member_id from "
                    + scope
                    + " m)",
            wanted);
    for (Count count : List.of(Count.ADDED, Count.DELETED)) {
      String rows =
          "(select "
              + names(draft.table().values())
              + " from "
              + differing
              + " d where _wanted = "
              + (count == Count.ADDED)
              + ")";
      tally.add(count, database.count(rows), rows);
    }
  }

  /**
   * Once the rows are written: whether each member at the near end counts exactly once today.
   *
   * @param share how much of its member a row stands for
   */
  List<Balance> balances(String share) {
    if (!draft.hasChanges()) {
      return List.of();
    }
    return List.of(
        Balance.of(
            shape.table(),
            "members that count once",
            database.number("select count(*) from " + near.draft().place() + " d where is_current"),
            database.count(
                sql("(select 1 as one from {rows} b where is_current group by {key} having"
                        + " sum({share}) = 1)")
                    .with("rows", draft.place())
                    .with("key", quote(shape.near().keyColumn()))
                    .with("share", share)
                    .text())));
  }
}
