package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Dimension;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each natural key its member. A member's id, which is its durable key, is the id of its own
 * natural key; only keys that stand for another are recorded, as redirects.
 */
final class KeyMap {

  private static final List<SqlColumn> REDIRECT =
      SqlColumn.parse("_key_id bigint, _same_as bigint, _member_id bigint");

  private final Database database;
  private final Dimension dimension;
  private final KeyTable keys;
  private final Draft storedRedirects;
  private @Nullable String aliases;
  private @Nullable String anchors;
  private @Nullable Rows redirects;
  private boolean isSettled;

  KeyMap(Database database, Target target, Dimension dimension) {
    this.database = database;
    this.dimension = dimension;
    this.keys = new KeyTable(database, target, "keys", dimension.key());
    this.storedRedirects = target.draft("redirects", REDIRECT, List.of("_key_id"));
  }

  KeyTable table() {
    return keys;
  }

  /** Whether every key is its own member. */
  boolean isIdentity() {
    return aliases == null && anchors == null && dimension.ignored().isEmpty();
  }

  /** Whether that was so before the load, too. */
  boolean hasNoRedirects() {
    return isIdentity() && storedRedirects.startsEmpty();
  }

  Rows register(Object newKeys) {
    Rows added = keys.register(newKeys);
    if (!added.isEmpty()) {
      redirects = null;
      // A parent's key is met after the redirects are recorded. A new key moves no other.
      if (isSettled && !isIdentity()) {
        storedRedirects.add(
            database.work(
                "redirects",
                "select * from " + within(redirects(), added, List.of("_key_id")) + " r"));
      }
    }
    return added;
  }

  /**
   * Takes a relation of {@code _old1...}, {@code _new1...} and {@code _rank}; the lowest rank wins.
   */
  void setAliases(String pairs) {
    aliases = pairs;
    redirects = null;
    int size = keys.parts().size();
    register(
        unionAll(
            Stream.of("_old", "_new")
                .map(side ->
                    "select " + KeyTable.asParts(numbered(side, size)) + " from " + pairs + " p")
                .toList()));
  }

  /** Takes a relation of each {@code _key_id} that is matched with another, its {@code _anchor}. */
  void setAnchors(String matched) {
    anchors = matched;
    redirects = null;
  }

  /**
   * The relation of {@code _key_id}, the parts, {@code _same_as} (the first spelling of the key,
   * under which its rows are kept) and {@code _member_id}.
   */
  String all() {
    if (isIdentity()) {
      return "(select *, _key_id as _same_as, _key_id as _member_id from " + keys.all() + " k)";
    }
    return sql("""
    (select k.*, coalesce(r._same_as, k._key_id) as _same_as, coalesce(r._member_id, k._key_id) as _member_id
     from {keys} k left join {redirects} r on r._key_id = k._key_id)
    """)
        .with("keys", keys.all())
        .with("redirects", redirects())
        .text();
  }

  /** Adds {@code _member_id} to rows that have a {@code _key_id}. */
  String withMembers(Object rows) {
    return isIdentity()
        ? "(select *, _key_id as _member_id from " + rows + " o)"
        : "(select o.*, coalesce(r._member_id, o._key_id) as _member_id from "
            + rows
            + " o left join "
            + redirects()
            + " r on r._key_id = o._key_id)";
  }

  /** The relation of each {@code _member_id} that has more keys than its own. */
  String sharedMembers() {
    return "(select distinct _member_id from " + redirects() + " r)";
  }

  private Rows redirects() {
    if (redirects == null) {
      redirects =
          aliases != null || !dimension.ignored().isEmpty()
              ? computeRedirects()
              : anchors == null
                  ? Rows.none(REDIRECT)
                  : database.work(
                      "redirects",
                      "select _key_id, _key_id as _same_as, _anchor as _member_id from "
                          + anchors
                          + " a");
    }
    return redirects;
  }

  private Rows computeRedirects() {
    String spelling =
        IntStream.range(0, keys.parts().size())
            .mapToObj(i ->
                Feed.normal(
                    keys.parts().get(i), dimension.key().get(i).type(), dimension.ignored()))
            .collect(joining(", "));
    Rows spellings =
        database.work(
            "spellings",
            sql("select *, {first} as _same_as from {keys} k")
                .with(
                    "first",
                    dimension.ignored().isEmpty()
                        ? "_key_id"
                        : "min(_key_id) over (partition by " + spelling + ")")
                // A server would fold letter case by its own locale.
                .with(
                    "keys", dimension.ignored().isEmpty() ? keys.all() : database.fetch(keys.all()))
                .text());
    // An alias leads to a record, a match to its anchor, and that may have an alias in turn.
    return database.work(
        "redirects",
        sql("""
        select * from (
          select k._key_id, k._same_as, coalesce(h_last._to, a._anchor, h_first._to, k._same_as) as _member_id
          from {spellings} k left join {hops} h_first on h_first._from = k._same_as
          left join {anchors} a on a._key_id = coalesce(h_first._to, k._same_as) left join {hops} h_last on h_last._from = a._anchor) r
        where _member_id <> _key_id
        """)
            .with("spellings", spellings)
            .with(
                "anchors",
                anchors != null
                    ? anchors
                    : SqlColumn.noRows(SqlColumn.parse("_key_id bigint, _anchor bigint")))
            .with(
                "hops",
                aliases == null
                    ? Rows.none(SqlColumn.parse("_from bigint, _to bigint"))
                    : followAliases(aliases, spellings))
            .text());
  }

  /** Takes each alias to the end of its chain: a card that was replaced twice. */
  private Rows followAliases(String pairs, Rows spellings) {
    Rows numberedPairs =
        database.work("pairs", "select *, row_number() over () as _pair from " + pairs + " p");
    Function<String, String> side =
        prefix ->
            sql("(select p._rank, p._pair, k._same_as from {pairs} p join {keys} k on {match})")
                .with("pairs", numberedPairs)
                .with("keys", spellings)
                .with("match", KeyTable.holds(numbered("p." + prefix, keys.parts().size())))
                .text();
    Rows hops =
        database.work(
            "hops",
            sql("""
            select _from, _to from (
              select a._same_as as _from, b._same_as as _to, row_number() over (partition by a._same_as order by a._rank, b._same_as) as _choice
              from {old} a join {new} b on a._pair = b._pair) h
            where _choice = 1 and _from <> _to
            """)
                .with("old", side.apply("_old"))
                .with("new", side.apply("_new"))
                .text());
    // Each round doubles the length that is followed, so chains end long before the rounds do.
    for (int round = 0;
        database.hasRows(hops, "_to in (select _from from " + hops + ")");
        round++) {
      if (round > Long.SIZE - Long.numberOfLeadingZeros(hops.count())) {
        throw new LoadFailure(
            dimension.table()
                + ": the aliases form a circle, through the key "
                + database
                    .texts(
                        sql("select min({key}) from {keys} k where _key_id in (select _to from"
                                + " {hops} where _to in (select _from from {hops}))")
                            .with("key", joined(keys.parts(), ", "))
                            .with("keys", spellings)
                            .with("hops", hops)
                            .text())
                    .get(0)
                + ".");
      }
      hops =
          database.work(
              "hops",
              sql("select a._from, coalesce(b._to, a._to) as _to from {hops} a left join {hops} b"
                      + " on b._from = a._to")
                  .with("hops", hops)
                  .text());
    }
    return hops;
  }

  /**
   * Records the redirects, and returns the old and the new one of each key whose member has
   * changed.
   */
  Rows settle() {
    isSettled = true;
    return hasNoRedirects()
        ? Rows.none(REDIRECT)
        : storedRedirects.synchronize("true", redirects());
  }
}
