package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Origin;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.Balance;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one input has said of a dimension's members, by key and time. An observation is
 * {@code live}, {@code deleted}, or {@code unreadable}: a sign that a snapshot did list the member.
 */
final class Observations {

  static final List<String> IDENTITY = List.of("_key_id", "_at");

  /**
   * {@code _first} is the load that first recorded the moment, {@code _read} the one that last read
   * it, and {@code _load} the one that wrote its values. {@code _last_file} is the latest to repeat
   * them.
   */
  private static final List<SqlColumn> BOOKKEEPING =
      SqlColumn.parse(
          """
          _key_id bigint, _at timestamp, _until timestamp, _dated boolean, _state varchar,
          _first integer, _read integer, _load integer, _file integer, _line bigint, _last_file integer
          """);

  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final DimensionInput input;
  private final Draft draft;
  private final Intake intake;
  private final @Nullable Draft snapshots;
  private final List<String> touched = new ArrayList<>();

  Observations(
      Workspace workspace, Target target, Dimension dimension, DimensionInput input, Draft star) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.input = input;
    this.draft =
        target.draft(
            input.ownName("observations"),
            concat(BOOKKEEPING, input.columns().stream().map(SqlColumn::of).toList()),
            IDENTITY);
    Feed feed = Feeds.of(workspace.project(), dimension, input);
    List<String> identity = feed.normalKey();
    this.intake =
        new Intake(
            workspace,
            target,
            feed,
            new Intake.Keying(
                identity,
                identity,
                // A matched member's values are not those of any one record.
                dimension.isMatched()
                    ? draft.stored()
                    : "(select * from " + star.stored() + " d where not is_inferred)",
                columns()));
    this.snapshots =
        input.tracksDeletes() && input.input().hasFileTimes()
            ? target.draft(
                input.ownName("snapshots"),
                SqlColumn.parse("_file integer, _at timestamp, _trusted boolean"),
                List.of("_file"))
            : null;
    if (target.hasStaleExpressions()) {
      draft.rewrite(intake.expressions()::recompute);
    }
  }

  DimensionInput input() {
    return input;
  }

  Intake intake() {
    return intake;
  }

  Draft draft() {
    return draft;
  }

  boolean isRedefined() {
    return target.isRedefined();
  }

  /** The files that were each the whole list at their time, if it reads such. */
  Optional<Draft> snapshots() {
    return Optional.ofNullable(snapshots);
  }

  /** Whether a member that its extract lacks is deleted at the as-of. */
  boolean deletesAtAsOf() {
    return input.tracksDeletes() && snapshots == null;
  }

  /** The relation of all that some inputs with the same columns have observed, after the load. */
  static String union(List<Observations> inputs) {
    return inputs.size() == 1
        ? inputs.get(0).draft.future()
        : unionAll(
            inputs.stream().map(one -> "select * from " + one.draft.future() + " o").toList());
  }

  List<String> columns() {
    return input.columns().stream().map(Column::name).toList();
  }

  /** The newest load that added one of this input's columns. Rows read before it lack a value. */
  int lastAddition() {
    return input.columns().stream()
        .filter(column ->
            !(column.origin() instanceof Origin.Computed
                || column.origin() instanceof Origin.Constant))
        .mapToInt(target::addedIn)
        .max()
        .orElse(0);
  }

  int addedIn(Column column) {
    return target.addedIn(column);
  }

  /**
   * An extract that is about as large as all that is stored is less work to compare and derive
   * where it is.
   */
  void expect(Batch batch) {
    if (!draft.startsEmpty() && batch.size() * 3 >= database.count(draft.stored())) {
      database.copyNear(requireNonNull(draft.storedAs()));
    }
  }

  /** Adds observations, each in place of any with its key and time. */
  void put(Rows rows) {
    draft.put(rows);
    touch(rows);
  }

  void withdraw(Rows rows) {
    draft.remove(rows);
    touch(rows);
  }

  private void touch(Rows rows) {
    if (!rows.isEmpty()) {
      touched.add("select _key_id from " + rows + " t");
    }
  }

  /** Queries of each {@code _key_id} whose history may have changed. */
  List<String> touched() {
    return touched;
  }

  /**
   * The select list of an observation that this load makes up, with the values of a row {@code o}.
   */
  String synthetic(String keyId, String at, String state, String file) {
    return sql("""
    {key} as _key_id, {at} as _at, cast(null as timestamp) as _until, false as _dated, {state} as _state, {load} as _first, {load} as _read,
    {load} as _load, {file} as _file, cast(null as bigint) as _line, {file} as _last_file, {values}
    """)
        .with("key", keyId)
        .with("at", at)
        .with("state", literal(state))
        .with("load", workspace.load().id())
        .with("file", file)
        .with("values", names("o", columns()))
        .text();
  }

  /** After publishing: whether the rows that were read are all accounted for. */
  Optional<Balance> balance() {
    return intake
        .batch()
        .map(batch ->
            Balance.ofRows(
                intake.tally(),
                !draft.hasChanges()
                    ? 0
                    : database.number(
                        "select count(*) from "
                            + draft.place()
                            + " where _state = 'live' and _load = "
                            + workspace.load().id())));
  }
}
