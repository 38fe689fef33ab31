package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.dimension.AuditDimension;
import io.starwright.warehouse.dimension.Calendar;
import io.starwright.warehouse.dimension.Demand;
import io.starwright.warehouse.dimension.DimensionLoad;
import io.starwright.warehouse.evolution.Target;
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
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One fact's part in a load. It first {@linkplain #merge merges} its rows, which tells dimensions
 * what is {@linkplain #demandsOn demanded} of them; once they have their versions, it {@linkplain
 * #key keys} its rows.
 */
public final class FactLoad {

  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final Fact fact;
  private final FactTable table;
  private final Draft draft;
  private final @Nullable Draft tombstones;
  private final List<Role> roles;
  private final Intake intake;
  private final MissingMembers missing;
  private FactMerge.@Nullable Result merged;

  public FactLoad(
      Workspace workspace,
      Target target,
      Fact fact,
      Function<Dimension, DimensionLoad> dimensions) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.fact = fact;
    this.table = new FactTable(fact, Feeds.of(fact));
    this.draft =
        target.draft(table.table(target.table()).with(table.layout(target.table().schema())));
    this.roles =
        table.roles().stream()
            .map(role -> new Role(database, table, role, dimensions.apply(role.dimension())))
            .toList();
    this.missing = new MissingMembers(workspace, target.id());
    List<String> key = table.key().stream().map(Sql::quote).toList();
    this.intake =
        new Intake(
            workspace,
            target,
            table.feed(),
            new Intake.Keying(
                key,
                key.isEmpty()
                    ? fact.slice().stream().map(column -> quote(column.name())).toList()
                    : key,
                draft.stored(),
                concat(table.declared(), table.key()).stream().distinct().toList()));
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
    if (target.hasStaleExpressions()) {
      draft.rewrite(intake.expressions()::recompute);
    }
  }

  public Fact fact() {
    return fact;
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
    intake.joinTwins(draft.stored());
    intake.screening().report();
    if (replaces) {
      intake.requireKeysInOnePart(List.of());
    }
  }

  /** Decides which rows are added, replaced, removed or held, and which members they lack. */
  public void merge(Peers.Keys members) {

    if (intake.batch().isPresent()) {
      merged = new FactMerge(workspace, table, roles, intake, draft, tombstones).merge(members);
    }
    intake.settle();
    roles.forEach(role -> missing.survey(role, draft, intake.batch()));
    missing.update();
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

  /** Keys the new rows, and moves the stored rows whose versions have changed. */
  public void key(Calendar calendar, AuditDimension audit) {
    KeyLookup lookup = new KeyLookup(table, roles);
    if (!draft.startsEmpty()) {
      restate(lookup);
      if (calendar.startsEmpty()) {
        table.days().forEach(day -> calendar.cover(quote(day.keyColumn()), draft.stored()));
      }
    }
    FactMerge.Result result = merged;
    if (result != null && written() > 0) {
      draft.add(
          lookup.forIncoming(
              result.incoming(),
              rows -> audit.addTo(rows, intake.screening().failures()),
              workspace.load().id()));
      table.days().forEach(day -> calendar.cover(table.dayKey("r", day), result.incoming()));
    }
  }

  private long written() {
    return intake.tally().get(Count.ADDED) + intake.tally().get(Count.CORRECTED);
  }

  private void restate(KeyLookup lookup) {
    String kept = draft.kept();
    List<String> rows = new ArrayList<>();
    List<String> misplaced =
        roles.stream()
            .flatMap(role -> role.misplaced(kept, target.isRedefined()).stream())
            .toList();
    if (!misplaced.isEmpty()) {
      Rows moved = database.work("moved", "select distinct * from " + unionAll(misplaced) + " m");
      intake.tally().add(Count.REKEYED, moved.count(), table.shown(within(kept, moved, Batch.ROW)));
      if (!moved.isEmpty()) {
        rows.add(
            "select _read, _file, _line, cast(null as integer) as _by_file, cast(null as timestamp)"
                + " as _by_time from "
                + moved);
      }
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
    draft.put(database.workInWarehouse("restated", lookup.forStored(stale, columns)));
  }

  /** What must agree once the load's rows are written. */
  public List<Balance> balances(Calendar calendar) {
    return new FactBalances(workspace, table, draft, intake).of(roles, calendar);
  }
}
