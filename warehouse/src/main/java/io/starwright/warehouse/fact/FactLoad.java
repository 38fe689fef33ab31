package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.AttributeColumns;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Join;
import io.starwright.config.model.Reference;
import io.starwright.config.model.Snapshot;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.dimension.AuditDimension;
import io.starwright.warehouse.dimension.Calendar;
import io.starwright.warehouse.dimension.Demand;
import io.starwright.warehouse.dimension.DimensionLoad;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Balance;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.quality.Peers;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One fact's part in a load. It first {@linkplain #merge merges} its rows, which tells dimensions
 * what is {@linkplain #demandsOn demanded} of them; once they have their versions, it {@linkplain
 * #key keys} its rows.
 */
public final class FactLoad {

  private final Workspace workspace;
  private final Database database;
  private final Function<String, Target> targets;
  private final Target target;
  private final Fact fact;
  private final FactTable table;
  private final Draft draft;
  private final @Nullable Draft tombstones;
  private final List<Role> roles;
  private final Intake intake;
  private final MissingMembers missing;
  private final Optional<Flags> flags;
  private final Optional<Accumulation> accumulation;
  private FactMerge.@Nullable Result merged;
  private Optional<Rows> computed = Optional.empty();

  public FactLoad(
      Workspace workspace,
      Function<String, Target> targets,
      Fact fact,
      Function<Dimension, DimensionLoad> dimensions) {
    this(workspace, targets, fact, Feeds.of(fact), dimensions);
  }

  /** For rows that are read in a way of their own, as a bridge's pairs are. */
  public FactLoad(
      Workspace workspace,
      Function<String, Target> targets,
      Fact fact,
      Feed feed,
      Function<Dimension, DimensionLoad> dimensions) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.targets = targets;
    this.target = targets.apply(fact.table());
    this.fact = fact;
    this.table = new FactTable(fact, feed);
    this.draft =
        target.draft(table.table(target.table()).with(table.layout(target.table().schema())));
    this.roles =
        table.roles().stream()
            .map(role -> new Role(database, table, role, dimensions.apply(role.dimension())))
            .toList();
    this.missing = new MissingMembers(workspace, target.id());
    this.flags =
        fact.junk().isEmpty()
            ? Optional.empty()
            : Optional.of(new Flags(workspace, fact, target, targets));
    this.accumulation =
        table.accumulates()
            ? Optional.of(new Accumulation(workspace, target, table, roles))
            : Optional.empty();
    followModel();
    this.intake =
        new Intake(workspace, target, table.feed(), table.keying(withFlags(draft.stored())));
    this.tombstones =
        fact.key().isEmpty()
            ? null
            : target.draft(
                "deleted",
                concat(
                    fact.key().stream().map(SqlColumn::of).toList(),
                    SqlColumn.parse("_read integer, _last_file integer"),
                    table.isDated() ? SqlColumn.parse("_changed_at timestamp") : List.of()),
                table.key());
    if (tombstones != null && target.hasNewIdentity()) {
      tombstones.clear();
    }
  }

  /** Computes stored rows again, and moves their columns into and out of junk dimensions. */
  private void followModel() {
    UnaryOperator<String> recompute =
        new Expressions(workspace, table.feed().workingOut(table::isWorkedOutOfFact))::recompute;
    if (flags.isEmpty() && !target.hadJunk()) {
      if (target.hasStaleExpressions()) {
        draft.rewrite(recompute);
      }
    } else if (target.isRedefined() && !draft.startsEmpty()) {
      List<String> junkKeys = flags.map(Flags::keyColumns).orElse(List.of());
      String carried =
          target.storedRows(
              database,
              concat(
                  draft.table().columns().stream()
                      .filter(column -> !junkKeys.contains(column.name()))
                      .toList(),
                  fact.flags().stream().map(SqlColumn::of).toList()));
      String rows =
          database
              .work(
                  "carried",
                  "select * from "
                      + (target.hasStaleExpressions() ? recompute.apply(carried) : carried)
                      + " c")
              .relation();
      draft.rewrite(earlier -> withJunkKeys(rows, rows));
    }
  }

  private String withFlags(String stored) {
    return flags.map(moved -> moved.addTo(stored)).orElse(stored);
  }

  private String withJunkKeys(String rows, String sameFlags) {
    return flags.map(moved -> moved.key(rows, sameFlags)).orElse(rows);
  }

  public Fact fact() {
    return fact;
  }

  /** The column in which a row keeps the id of the natural key that it named. */
  public static String idColumn(Reference role) {
    return FactTable.idColumn(role);
  }

  public Intake intake() {
    return intake;
  }

  /** The changes to the fact's table. */
  public Draft draft() {
    return draft;
  }

  public void validate() {
    boolean replaces = fact.mode() == Fact.Mode.REPLACE;
    intake.validate(replaces ? Intake.Waiting.ENDS_WITH_EXTRACT : Intake.Waiting.OUTLIVES_EXTRACTS);
    table.snapshotDay().ifPresent(day -> intake.batch().ifPresent(batch -> requireDay(batch, day)));
    intake.joinTwins(draft.stored());
    intake.screening().report();
    if (replaces) {
      intake.requireKeysInOnePart(List.of());
    }
  }

  /** A row of no day would be replaced by nothing, and counted in every total. */
  private void requireDay(Batch batch, Reference day) {
    Field field = Feeds.fieldsOf(fact, day).get(0);
    batch.quarantine(
        Batch.Cause.UNREADABLE,
        sql("(select *, {reason} as _reason from {rows} r where {empty})")
            .with("reason", literal(field.label() + ": the snapshot's day is empty"))
            .with("rows", batch.remaining())
            .with("empty", field.isEmptyIn("r"))
            .text());
  }

  /** Decides which rows are added, replaced, removed or held, and which members they lack. */
  public void merge(Peers.Keys members) {

    if (intake.batch().isPresent()) {
      merged =
          new FactMerge(
                  workspace, table, roles, intake, draft, tombstones, this::withFlags, accumulation)
              .merge(members);
      Snapshot snapshot = fact.snapshot();
      if (snapshot != null) {
        new SnapshotGaps(workspace, table, snapshot).report(draft, merged.incoming());
      }
    }
    intake.settle();
    roles.forEach(role -> missing.survey(role, draft, isCounted(role), intake.batch()));
    missing.update();
  }

  /**
   * Whether the list of missing members tells how many of the rows that stay lack each. It does not
   * tell them from rows that wait, nor which of a dimension's roles they lack it in.
   */
  private boolean isCounted(Role role) {
    Reference.Missing policy = role.reference().missing();
    return !draft.hasRemovals()
        && !target.isRedefined()
        && policy != Reference.Missing.REJECT
        && roles.stream()
            .filter(other -> other.keys().equals(role.keys()))
            .allMatch(other -> other.reference().missing() == policy);
  }

  public List<Demand> demandsOn(DimensionLoad dimension) {
    List<Demand> demands = new ArrayList<>();
    for (Role role : roles) {
      if (role.dimension().equals(dimension)) {
        String kept =
            sql("(select f.{id} as _key_id, {time} as _at from {rows} f)")
                .with("id", role.idColumn())
                .with("time", table.time("f"))
                .with("rows", draft.kept())
                .text();
        String added =
            merged == null
                ? SqlColumn.noRows(SqlColumn.parse("_key_id bigint, _at timestamp"))
                : sql("(select k._key_id, {time} as _at from {rows} s join {keys} k on {match})")
                    .with("time", table.time("s"))
                    .with("rows", merged.incoming())
                    .with("keys", role.keys().all())
                    .with("match", role.isNamedBy("s", "k"))
                    .text();
        demands.add(
            new Demand(
                role.keys(),
                missing.placeholders(role),
                added,
                kept,
                !draft.hasRemovals() && !target.isRedefined()));
      }
    }
    return demands;
  }

  /** Keys the new rows, and brings up to date the stored rows whose versions have changed. */
  public void key(Calendar calendar, AuditDimension audit) {
    Optional<String> incoming =
        Optional.ofNullable(merged).filter(result -> written() > 0).map(FactMerge.Result::incoming);
    for (Reference day : table.days()) {
      if (calendar.startsEmpty() && !draft.startsEmpty()) {
        calendar.cover(quote(day.keyColumn()), draft.stored());
      }
      incoming.ifPresent(rows -> calendar.cover(table.dayKey("r", day), rows));
    }
    AttributeColumns late = fact.attributeColumns();
    if (late.joins().stream().anyMatch(Join::isToCalendar)) {
      calendar.extend();
    }
    Optional<AttributeValues> values =
        late.isEmpty() ? Optional.empty() : Optional.of(new AttributeValues(workspace, fact));
    KeyLookup lookup = new KeyLookup(table, roles);
    LatestTime latest = new LatestTime(workspace, target, table, draft);
    if (!draft.startsEmpty()) {
      restate(lookup, latest, values, isRedefined(late, calendar));
    }
    latest.extend(incoming);
    incoming.ifPresent(rows -> {
      String keyed =
          withJunkKeys(
              lookup.forIncoming(
                  rows,
                  all -> audit.addTo(all, intake.screening().failures()),
                  workspace.load().id()),
              rows);
      computed = values.map(columns -> columns.addTo(keyed));
      draft.add(computed.map(Rows::relation).orElse(keyed));
    });
    flags.ifPresent(Flags::extend);
  }

  /** Whether the fact, or a dimension whose attributes it reads, is derived anew. */
  private boolean isRedefined(AttributeColumns late, Calendar calendar) {
    return target.isRedefined()
        || calendar.startsEmpty()
        || late.joins().stream()
            .anyMatch(join -> !join.isToCalendar() && targets.apply(join.table()).isRedefined());
  }

  private long written() {
    return intake.tally().get(Count.ADDED) + intake.tally().get(Count.CORRECTED);
  }

  private void restate(
      KeyLookup lookup, LatestTime latest, Optional<AttributeValues> values, boolean isRedefined) {
    String kept = draft.kept();
    List<String> rows = new ArrayList<>();
    List<String> misplaced =
        roles.stream()
            .flatMap(role -> role.misplaced(kept, latest, target.isRedefined()).stream())
            .toList();
    String unmoved = kept;
    if (!misplaced.isEmpty()) {
      Rows moved = database.work("moved", "select distinct * from " + unionAll(misplaced) + " m");
      rows.addAll(counted(Count.REKEYED, moved));
      unmoved = moved.isEmpty() ? kept : without(kept, moved, Batch.ROW);
    }
    if (values.isPresent()) {
      values
          .get()
          .outdated(withFlags(unmoved), isRedefined)
          .ifPresent(outdated -> rows.addAll(counted(Count.RECOMPUTED, outdated)));
    }
    if (merged != null && !merged.confirmed().isEmpty()) {
      rows.add("select _read, _file, _line, _by_file, _by_time from " + merged.confirmed());
    }
    if (rows.isEmpty()) {
      return;
    }
    List<String> columns = draft.table().values();
    String restated =
        sql("""
        (select {columns} from {kept} f
         join (select _read, _file, _line, max(_by_file) as _by_file, max(_by_time) as _by_time from {rows} r group by _read, _file, _line) c on {match})
        """)
            .with("kept", kept)
            .with("rows", unionAll(rows))
            .with("match", matching("f", "c", Batch.ROW))
            .with(
                "columns",
                each(
                    columns,
                    column ->
                        switch (column) {
                          case "_last_file" -> "coalesce(c._by_file, f._last_file) as _last_file";
                          case Field.CHANGED_AT ->
                              "case when c._by_file is null then f._changed_at else c._by_time end"
                                  + " as _changed_at";
                          default -> "f." + quote(column);
                        }))
            .text();
    Rows stale = database.workInWarehouse("stale", "select * from " + restated + " r");
    Rows keyed = lookup.forStored(database, stale, columns);
    // The result is kept, since the table of flags may change before it is written.
    draft.put(
        values
            .map(late ->
                database.work(
                    "recomputed",
                    "select * from " + late.refresh(withFlags(keyed.relation())) + " r"))
            .orElse(keyed));
  }

  /** Counts stored rows that are to be restated, and returns their query if there are any. */
  private List<String> counted(Count count, Rows rows) {
    // The keys of a bridge's pairs are not shown anywhere. It counts the rows that it makes of
    // them.
    if (workspace.project().facts().contains(fact)) {
      intake.tally().add(count, rows.count(), table.shown(within(draft.kept(), rows, Batch.ROW)));
    }
    return rows.isEmpty()
        ? List.of()
        : List.of(
            "select _read, _file, _line, cast(null as integer) as _by_file, cast(null as timestamp)"
                + " as _by_time from "
                + rows);
  }

  /** What must agree once the load's rows are written. */
  public List<Balance> balances() {
    return new FactBalances(workspace, table, draft, intake).of(roles, computed);
  }
}
