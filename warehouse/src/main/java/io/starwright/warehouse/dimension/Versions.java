package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Outrigger;
import io.starwright.config.model.Scd;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The dimension's table in the star: gives derived versions their surrogate keys, and finds what
 * changed.
 */
final class Versions {

  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final Dimension dimension;
  private final Draft draft;
  private final Draft keysByStart;
  private final String key;
  private final String member;
  private String reversioned =
      SqlColumn.noRows(SqlColumn.parse("_member_id bigint, _since timestamp"));

  private @Nullable Replaced replaced;

  /** The versions that a load writes, and all that their members had before. */
  private record Replaced(Rows changed, Rows old, Rows gone) {}

  Versions(Workspace workspace, Target target, Dimension dimension) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.dimension = dimension;
    this.key = quote(dimension.keyColumn());
    this.member = quote(dimension.durableKeyColumn());
    List<SqlColumn> columns =
        concat(
            List.of(SqlColumn.of(dimension.keyColumn(), ColumnType.INTEGER)),
            dimension.columns().stream().map(SqlColumn::of).toList(),
            dimension.columnsWith(Scd.WITH_PREVIOUS).stream()
                .map(column -> SqlColumn.of(column.previousName(), column.type()))
                .toList(),
            dimension.outriggers().stream()
                .map(one -> SqlColumn.of(one.keyColumn(), ColumnType.INTEGER))
                .toList(),
            SpecialMembers.SYSTEM_COLUMNS,
            List.of(SqlColumn.of(dimension.durableKeyColumn(), ColumnType.INTEGER)));
    this.draft =
        target.draft(
            new Table(
                target.table(), columns, List.of(dimension.keyColumn()), "load_id", layout()));
    this.keysByStart =
        target.draft(
            "versions",
            SqlColumn.parse(
                "_key bigint, _member_id bigint, valid_from timestamp, valid_to timestamp,"
                    + " is_inferred boolean"),
            List.of("_key"));
  }

  private Layout layout() {
    return new Layout(
        List.of(dimension.keyColumn()),
        dimension.indexes(),
        List.of(new Layout.Aid(List.of(dimension.durableKeyColumn()), false)),
        dimension.outriggers().stream()
            .map(one ->
                new Layout.ForeignKey(
                    one.keyColumn(), new TableName(target.table().schema(), one.targetTable())))
            .toList(),
        null);
  }

  Draft draft() {
    return draft;
  }

  /**
   * The {@code _key}, {@code _member_id}, validity and {@code is_inferred} of each version: all
   * that facts need of it.
   */
  Draft keysByStart() {
    return keysByStart;
  }

  /**
   * The stored versions of real members and placeholders, with {@code _key} and {@code _member_id}.
   */
  String stored() {
    return sql("(select *, {key} as _key, {member} as _member_id from {stored} d where {key} > 0)")
        .with("key", key)
        .with("member", member)
        .with("stored", draft.stored())
        .text();
  }

  /**
   * The keys that versions had, for when the table itself cannot be trusted. Like a placeholder's,
   * each goes to the version that holds its start, whatever that version's values.
   */
  Rows retainedKeys() {
    return database.work(
        "retained",
        sql("select _key, _member_id, valid_from, (valid_from + interval '1 microsecond') as"
                + " valid_to, true as is_inferred, cast(null as boolean) as is_deleted{values} from"
                + " {keys} k")
            .with(
                "values",
                dimension.columnsWith(Scd.VERSIONED).stream()
                    .map(column -> ", " + SqlColumn.of(column).holding("null"))
                    .collect(joining()))
            .with("keys", keysByStart.stored())
            .text());
  }

  /**
   * Puts derived versions in place of old ones.
   *
   * @param derived a relation of {@link History} rows with {@code is_inferred}
   * @param old the stored versions of the members that were derived, or that are to go
   * @param heirlooms the versions whose keys the derived ones may keep: the old ones, or adopted
   *     ones
   */
  void replace(String derived, Rows old, Rows heirlooms) {
    Rows numbered =
        target.isNew() && heirlooms.isEmpty()
            ? withFirstKeys(derived)
            : withKeys(derived, heirlooms);
    Rows keyed =
        new Rows(
            sql("(select *, _key as {key}, _member_id as {member}, valid_to = {end} as is_current"
                    + " from {numbered} k)")
                .with("key", key)
                .with("member", member)
                .with("end", LAST_MOMENT)
                .with("numbered", numbered)
                .text(),
            numbered.count());
    Tally tally = workspace.findings().tally(dimension.table());
    Rows changed = keyed;
    Rows gone = old;
    if (!old.isEmpty()) {
      changed =
          database.work(
              "changed",
              sql("select * from {keyed} n where not exists (select 1 from {old} o where o._key ="
                      + " n._key and {same})")
                  .with("keyed", keyed)
                  .with("old", old)
                  .with("same", same("o", "n", draft.table().values()))
                  .text());
      gone = database.work("gone", "select * from " + without(old, keyed, List.of("_key")) + " g");
      draft.remove(changed);
      draft.remove(gone);
    }
    draft.add(changed);
    if (target.needsRepair()) {
      keysByStart.synchronize("true", keyed);
    } else {
      keysByStart.remove(gone);
      keysByStart.put(changed);
    }
    replaced = new Replaced(changed, old, gone);
    String added = old.isEmpty() ? changed.relation() : without(changed, old, List.of("_key"));
    long inferred = database.number("select count(*) from " + added + " n where is_inferred");
    long updated = old.isEmpty() ? 0 : database.count(within(changed, old, List.of("_key")));
    tally.add(Count.INFERRED, inferred, shown(added, "is_inferred"));
    tally.add(
        Count.VERSIONS_OPENED,
        changed.count() - updated - inferred,
        shown(added, "not is_inferred"));
    tally.add(
        Count.VERSIONS_UPDATED, updated, shown(within(changed, old, List.of("_key")), "true"));
    tally.add(Count.VERSIONS_REMOVED, gone.count(), shown(gone, "true"));
    tally.illustrate(Count.DELETED, shown(changed, "is_deleted and is_current"));
    reversioned =
        sql("""
        (select _member_id, min(valid_from) as _since from (
           select _member_id, valid_from from {changed} n where not exists (
             select 1 from {old} o
             where o._key = n._key and o.is_inferred = n.is_inferred and o.valid_from <= n.valid_from and o.valid_to >= n.valid_to)
           union all select _member_id, valid_from from {gone} g) spans
         group by _member_id)
        """)
            .with("changed", changed)
            .with("old", old)
            .with("gone", gone)
            .text();
  }

  private String shown(Object versions, String condition) {
    return "(select "
        + names(
            concat(
                dimension.columns().stream().map(Column::name).toList(),
                List.of("valid_from", "valid_to")))
        + " from "
        + versions
        + " v where "
        + condition
        + ")";
  }

  /**
   * In a new dimension a member's first version takes the member's id as its key, which saves
   * sorting them all.
   */
  private Rows withFirstKeys(String derived) {
    long members = database.number("select max(_member_id) from " + derived + " d");
    Rows later =
        database.work(
            "versions",
            sql("select *, {members} + row_number() over (order by _member_id, valid_from) as _key"
                    + " from {derived} d where valid_from > {first}")
                .with("members", members)
                .with("derived", derived)
                .with("first", FIRST_MOMENT)
                .text());
    recordLastKey(members + later.count());
    String all =
        sql("(select *, _member_id as _key from {derived} d where valid_from = {first} union all"
                + " select * from {later})")
            .with("derived", derived)
            .with("first", FIRST_MOMENT)
            .with("later", later)
            .text();
    return new Rows(all, database.count(all));
  }

  private void recordLastKey(long last) {
    workspace
        .ledger(Ledger.KEY_COUNTERS)
        .put(
            database.upload(
                "counter",
                SqlColumn.parse("target_id varchar, last_key bigint"),
                List.of(List.of(target.id(), last))));
  }

  /** Versions that are no {@link Heirs} get new keys. */
  private Rows withKeys(String derived, Rows heirlooms) {
    Draft counters = workspace.ledger(Ledger.KEY_COUNTERS);
    long last =
        Math.max(
            database.number(
                "select max(last_key) from "
                    + counters.stored()
                    + " c where target_id = "
                    + literal(target.id())),
            database.number("select max(_key) from " + heirlooms + " h"));
    List<String> parts = new ArrayList<>();
    String fresh = derived;
    if (!heirlooms.isEmpty()) {
      Rows all = database.work("derived", "select * from " + derived + " d");
      Rows heirs =
          database.work(
              "heirs",
              "select * from " + new Heirs(database, target, dimension).of(all, heirlooms) + " h");
      List<String> start = List.of("_member_id", "valid_from");
      parts.add(
          "select n.*, h._key from "
              + all
              + " n join "
              + heirs
              + " h on "
              + matching("n", "h", start));
      fresh = without(all, heirs, start);
    }
    parts.add(
        "select *, "
            + last
            + " + row_number() over (order by _member_id, valid_from) as _key from "
            + fresh
            + " n");
    Rows keyed = database.work("versions", "select * from " + unionAll(parts) + " v");
    long highest = database.number("select max(_key) from " + keyed);
    if (highest > last || target.isNew()) {
      recordLastKey(Math.max(highest, last));
    }
    return keyed;
  }

  /** Writes the rows -1 and -2. */
  void addSpecialMembers() {
    List<String> labelled =
        dimension.columns().stream()
            .filter(column ->
                column.type().equals(ColumnType.TEXT) && !dimension.key().contains(column))
            .map(Column::name)
            .toList();
    draft.synchronize(
        key + " < 0",
        SpecialMembers.of(
            draft.table(),
            concat(
                List.of(dimension.keyColumn(), dimension.durableKeyColumn()),
                dimension.outriggers().stream().map(Outrigger::keyColumn).toList()),
            labelled));
  }

  /**
   * The relation of each {@code _member_id} whose facts may need another key, from {@code _since}
   * on.
   */
  String reversioned() {
    return reversioned;
  }

  /** Whether a surrogate key that facts may have used is gone. */
  boolean hasLostKeys() {
    return replaced != null && !replaced.gone().isEmpty();
  }

  /** The versions that the load writes, if it has derived any. */
  Optional<Rows> written() {
    return Optional.ofNullable(replaced).map(Replaced::changed);
  }

  /**
   * Queries of each {@code _member_id} whose versions have other keys, times or values in some
   * columns.
   */
  List<String> changedIn(List<String> columns) {
    if (replaced == null) {
      return List.of();
    }
    return List.of(
        sql("select _member_id from {changed} n where not exists (select 1 from {old} o where"
                + " o._key = n._key and {same})")
            .with("changed", replaced.changed())
            .with("old", replaced.old())
            .with(
                "same",
                same("o", "n", concat(columns, List.of("valid_from", "valid_to", "is_inferred"))))
            .text(),
        "select _member_id from " + replaced.gone() + " g");
  }
}
