package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.timestamp;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Reference;
import io.starwright.warehouse.dimension.DimensionLoad;
import io.starwright.warehouse.dimension.MemberKeys;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One reference from a fact to a declared dimension, during a load. */
final class Role {

  private static final int FEW_VERSIONS = 64;

  private final Database database;
  private final FactTable table;
  private final Reference.ToMember reference;
  private final DimensionLoad dimension;
  private final MemberKeys keys;
  private final Map<Rows, Boolean> crowdedSpans = new HashMap<>();
  private @Nullable Rows strangers;
  private boolean areFew;

  Role(Database database, FactTable table, Reference.ToMember reference, DimensionLoad dimension) {
    this.database = database;
    this.table = table;
    this.reference = reference;
    this.dimension = dimension;
    this.keys = dimension.keysFor(reference);
  }

  Reference.ToMember reference() {
    return reference;
  }

  DimensionLoad dimension() {
    return dimension;
  }

  MemberKeys keys() {
    return keys;
  }

  String amount(String row) {
    return table.amount(row);
  }

  String keyColumn() {
    return quote(reference.keyColumn());
  }

  String idColumn() {
    return quote(FactTable.idColumn(reference));
  }

  /** True where an incoming row holds the natural key of a row of keys. */
  String isNamedBy(String row, String key) {
    List<String> parts = table.parts(row, reference);
    return allOf(
        IntStream.range(0, parts.size()).boxed().toList(),
        i -> key + "." + keys.parts().get(i) + " = " + parts.get(i));
  }

  /** Finds the rows that name no known member, and gives their keys ids. */
  void meet(String rows, long count) {
    areFew = dimension.directory().expectFacts(count);
    List<String> parts = table.parts("s", reference);
    strangers =
        database.work(
            "strangers",
            sql("""
            select s._read, s._file, s._line, {amount} as _amount, {parts} from {rows} s
            where {complete} and not exists (select 1 from {known} k where {match})
            """)
                .with(
                    "parts",
                    IntStream.range(0, parts.size())
                        .mapToObj(i -> parts.get(i) + " as " + keys.parts().get(i))
                        .collect(joining(", ")))
                .with("amount", table.amount("s"))
                .with("rows", rows)
                .with("complete", allOf(parts, part -> part + " is not null"))
                .with(
                    "known",
                    keys.absent().isEmpty()
                        ? keys.all()
                        : without(keys.all(), keys.absent(), List.of("_key_id")))
                .with("match", isNamedBy("s", "k"))
                .text());
    if (!strangers.isEmpty()) {
      keys.register(strangers);
    }
  }

  /** The incoming rows whose member is missing, with the key's parts and {@code _listed_id}. */
  Optional<String> orphans() {
    return Optional.ofNullable(strangers)
        .filter(rows -> !rows.isEmpty())
        .map(rows ->
            sql("(select s.*, a._listed_id from {strangers} s join {keys} k on {match} join"
                    + " {absent} a on a._key_id = k._key_id)")
                .with("strangers", rows)
                .with("keys", keys.all())
                .with("match", matching("s", "k", keys.parts()))
                .with("absent", keys.absent())
                .text());
  }

  /** Whether a fact's time has any bearing on its key. */
  private boolean dependsOnTime() {
    return reference.dimension().isVersioned() || keys.changesHands();
  }

  /**
   * A hash join tries every version of a member on each of its facts. Past a few dozen, sorting is
   * quicker, which only DuckDB can do.
   */
  boolean isCrowded(Rows spans) {
    return dependsOnTime()
        && spans.count() > FEW_VERSIONS
        && crowdedSpans.computeIfAbsent(
            spans,
            all ->
                database.hasRows(
                    "(select count(*) as _versions from "
                        + all
                        + " where _from > "
                        + FIRST_MOMENT
                        + " group by _key_id)",
                    "_versions > " + FEW_VERSIONS));
  }

  /** The left join of rows to the one of some spans that has their key and holds their time. */
  String join(String rows, Rows spans, String alias, String hasKey, String time) {
    if (!dependsOnTime()) {
      return sql("left join {spans} {k} on {hasKey}")
          .with("spans", spans)
          .with("k", alias)
          .with("hasKey", hasKey)
          .text();
    }
    return isCrowded(spans) && database.isNear(rows)
        ? DuckDb.joinLatest(spans + " " + alias, hasKey, time, alias + "._from")
        : sql("left join {spans} {k} on {hasKey} and {time} >= {k}._from and {time} < {k}._to")
            .with("spans", spans)
            .with("k", alias)
            .with("hasKey", hasKey)
            .with("time", time)
            .text();
  }

  /**
   * The surrogate key that the natural key of each of some incoming rows has from {@code _from}
   * until {@code _to}.
   */
  Rows lookupFor(String incoming) {
    return spans(
        areFew
            ? "(select * from "
                + keys.owners()
                + " k where exists (select 1 from "
                + incoming
                + " s where "
                + isNamedBy("s", "k")
                + "))"
            : keys.owners());
  }

  /** The same for stored rows. */
  Rows lookupForStored(Rows stored) {
    return spans(
        within(
            keys.owners(),
            database.workInWarehouse(
                "named", "select distinct " + idColumn() + " as _key_id from " + stored + " s"),
            List.of("_key_id")));
  }

  private Rows spans(String owners) {
    return database.work("spans", dimension.directory().spans(keys, owners, reference.missing()));
  }

  /**
   * The query of the stored rows that point to another version than they should; none if all are
   * right.
   */
  Optional<String> misplaced(String rows, LatestTime latest, boolean redefined) {
    Rows spans;
    String since = FIRST_MOMENT;
    if (redefined || dimension.target().isLost()) {
      spans = spans(keys.owners());
    } else {
      Rows unsettled =
          database.work(
              "unsettled", "select * from " + dimension.directory().unsettledKeys(keys) + " u");
      if (unsettled.isEmpty()) {
        return Optional.empty();
      }
      Instant earliest =
          database
              .list(
                  "select min(_since) as since from " + unsettled,
                  row -> Database.instant(row, "since"))
              .getFirst();
      if (!latest.mayReach(earliest)) {
        return Optional.empty();
      }
      spans = spans(within(keys.owners(), unsettled, List.of("_key_id")));
      since =
          database.hasRows(unsettled, "_since = " + FIRST_MOMENT)
              ? FIRST_MOMENT
              : timestamp(earliest);
    }
    String recent =
        sql("(select _read, _file, _line, {key} as _key, {id} as _key_id, {time} as _time from"
                + " {rows} f where {recent})")
            .with("key", keyColumn())
            .with("id", idColumn())
            .with("time", table.time("f"))
            .with("rows", rows)
            .with("recent", table.mayBeAfter("f", since))
            .text();
    if (isCrowded(spans)) {
      recent = database.fetch(within(recent, spans, List.of("_key_id")));
    }
    return Optional.of(
        sql("select * from (select f._read, f._file, f._line from {rows} f {join} where f._key <>"
                + " m._surrogate) misplaced")
            .with("rows", recent)
            .with("join", join(recent, spans, "m", "m._key_id = f._key_id", "f._time"))
            .text());
  }
}
