package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Outrigger;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.ledger.Balance;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SelectList;
import io.starwright.warehouse.sql.Zones;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives a dimension's versions the key of each of its outriggers. */
final class Outriggers {

  private final Workspace workspace;
  private final Database database;
  private final Dimension dimension;
  private final Map<Outrigger, Referral> referrals = new LinkedHashMap<>();

  Outriggers(Workspace workspace, Dimension dimension, Function<Dimension, DimensionLoad> others) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.dimension = dimension;
    for (Outrigger outrigger : dimension.outriggers()) {
      if (outrigger.reference() instanceof Reference.ToMember role) {
        DimensionLoad target = others.apply(role.dimension());
        referrals.put(
            outrigger,
            new Referral(database, target, target.keysFor(role), role.by(), role.missing()));
      }
    }
  }

  /** Those to declared dimensions. */
  Collection<Referral> referrals() {
    return referrals.values();
  }

  /** Whether any stored key may be wrong, because a dimension that it is of is derived anew. */
  boolean areRedefined() {
    return referrals().stream().anyMatch(referral -> referral.target().isDerivedWhole());
  }

  /** Quarantines an input's rows that must wait for a member. */
  void holdOrphans(Observations input, Batch batch) {
    List<String> orphans =
        referrals().stream()
            .filter(referral ->
                referral.policy() == Reference.Missing.REJECT && referral.isReadBy(input))
            .map(referral -> referral.orphansIn(batch))
            .toList();
    if (!orphans.isEmpty()) {
      batch.quarantine(
          Batch.Cause.MISSING_MEMBER,
          MissingList.withReasons(database, batch.remaining(), unionAll(orphans)));
    }
  }

  /** Queries of each {@code _member_id} with a stored version that may need another key. */
  List<String> unsettled(String stored) {
    List<String> queries = new ArrayList<>();
    for (Referral referral : referrals()) {
      Rows keys =
          database.work(
              "unsettled",
              "select distinct _key_id from "
                  + referral.target().directory().unsettledKeys(referral.keys())
                  + " u");
      if (!keys.isEmpty()) {
        queries.add("select * from " + referral.naming(stored, "r._member_id", keys) + " m");
      }
    }
    return queries;
  }

  /**
   * Adds the keys to derived versions, and splits them where the versions that they point to end.
   *
   * @param firstFacts null if every change starts a version; else the {@code _at} of each member's
   *     first fact
   */
  String addKeys(String versions, @Nullable String firstFacts) {
    if (dimension.outriggers().isEmpty()) {
      return versions;
    }
    Rows rows = database.work("derived", "select * from " + versions + " v");
    for (Outrigger outrigger : dimension.outriggers()) {
      Referral referral = referrals.get(outrigger);
      rows =
          database.work(
              "derived",
              referral == null ? withDay(rows, outrigger) : withMember(rows, outrigger, referral));
    }
    return firstFacts == null ? rows.relation() : sinceFirstFacts(rows, firstFacts);
  }

  private String withDay(Rows versions, Outrigger outrigger) {
    Column column = outrigger.columns().get(0);
    String day =
        column.type().equals(ColumnType.DATE)
            ? quote(column.name())
            : Zones.IN_WORK_AREA.toLocal(quote(column.name()), workspace.project().timezone());
    return sql("select *, case when is_inferred then {unknown} else {day} end as {key} from"
            + " {versions} r")
        .with("unknown", SpecialMembers.UNKNOWN)
        .with("day", Calendar.keyOf(day))
        .with("key", quote(outrigger.keyColumn()))
        .with("versions", versions)
        .text();
  }

  private String withMember(Rows versions, Outrigger outrigger, Referral referral) {
    // A placeholder's N/A is no key, even if a member has it.
    List<String> parts =
        referral.parts().stream()
            .map(part -> "case when not r.is_inferred then " + part + " end")
            .toList();
    Rows named =
        database.work(
            "named", "select distinct " + KeyTable.asParts(parts) + " from " + versions + " r");
    MemberKeys keys = referral.keys();
    Rows spans =
        database.work(
            "spans",
            sql(outrigger.startsVersions()
                    ? "select * from ({spans}) s"
                    : "select {parts}, _surrogate, {first} as _from, _to from ({spans}) s where _to"
                        + " = {last}")
                .with(
                    "spans",
                    referral
                        .target()
                        .directory()
                        .spans(keys, within(keys.owners(), named, keys.parts()), referral.policy()))
                .with("parts", names(keys.parts()))
                .with("first", FIRST_MOMENT)
                .with("last", LAST_MOMENT)
                .text());
    return sql("""
    select {columns},
      coalesce(k._surrogate, case when {empty} and not r.is_inferred then {none} else {unknown} end) as {key}
    from {versions} r left join {spans} k on {match} and k._from < r.valid_to and r.valid_from < k._to
    """)
        .with(
            "columns",
            SelectList.of(database, versions)
                .replacing(
                    "r",
                    Map.of(
                        "valid_from",
                        "greatest(r.valid_from, k._from)",
                        "valid_to",
                        "least(r.valid_to, k._to)")))
        .with("empty", allOf(referral.columns(), column -> "r." + quote(column) + " is null"))
        .with("none", SpecialMembers.NONE)
        .with("unknown", SpecialMembers.UNKNOWN)
        .with("key", quote(outrigger.keyColumn()))
        .with("versions", versions)
        .with("spans", spans)
        .with("match", KeyTable.holds(parts))
        .text();
  }

  /** Before a member's first fact, an outrigger's changes overwrite, as its own do. */
  private String sinceFirstFacts(Rows versions, String firstFacts) {
    return sql("""
    (select {columns}
     from {versions} r left join {firstFacts} f on f._member_id = r._member_id
     where r.valid_to = {last} or r.valid_to > f._at)
    """)
        .with(
            "columns",
            SelectList.of(database, versions)
                .replacing(
                    "r",
                    Map.of(
                        "valid_from",
                        "case when r.valid_from > f._at then r.valid_from else "
                            + FIRST_MOMENT
                            + " end")))
        .with("last", LAST_MOMENT)
        .with("versions", versions)
        .with("firstFacts", database.fetch(within(firstFacts, versions, List.of("_member_id"))))
        .text();
  }

  /** Has the calendar cover the days that some versions point to. */
  void cover(Calendar calendar, Object versions) {
    dimension.outriggers().stream()
        .filter(outrigger -> !referrals.containsKey(outrigger))
        .forEach(outrigger -> calendar.cover(quote(outrigger.keyColumn()), versions));
  }

  /** Once the rows are written: whether each key finds its row. */
  List<Balance> balances(Draft own) {
    List<Balance> balances = new ArrayList<>();
    for (Outrigger outrigger : dimension.outriggers()) {
      Referral referral = referrals.get(outrigger);
      if (own.hasChanges() || (referral != null && referral.target().directory().hasLostKeys())) {
        balances.add(
            Balance.of(
                dimension.table(),
                "rows whose " + outrigger.keyColumn() + " points at no row",
                0,
                database.number(
                    sql("select count(*) from {own} r where not exists (select 1 from {target} t"
                            + " where t.{key} = r.{column})")
                        .with("own", own.place())
                        .with("target", workspace.draftOf(outrigger.targetTable()).place())
                        .with("key", quote(outrigger.targetKeyColumn()))
                        .with("column", quote(outrigger.keyColumn()))
                        .text())));
      }
    }
    return balances;
  }
}
