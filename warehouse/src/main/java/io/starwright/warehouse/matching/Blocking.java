package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the pairs that are worth comparing: those in a block of records with the same key. */
final class Blocking {
  /**
   * What more records share tells nobody apart, like a placeholder for an unknown phone. Leaving
   * such blocks out also keeps the pairs linear in the records.
   */
  static final int LARGEST_BLOCK = 100;

  /** Each key has a bit in {@code _keys}. */
  static final int MOST_KEYS = 62;

  private static final int LARGEST_BLOCK_OF_A_WORD = 12;
  private static final long KEYS_IN_MEMORY = 1_000_000;

  private final Database work;
  private final Pool pool;
  private Rows found;

  Blocking(Database work, Pool pool) {
    this.work = work;
    this.pool = pool;
    this.found =
        work.upload(
            "blocked", SqlColumn.parse("_left bigint, _right bigint, _keys bigint"), List.of());
  }

  Blocking byKeys(List<String> keys) {
    return byKeys(keys, LARGEST_BLOCK);
  }

  Blocking byKeys(List<String> keys, int largest) {
    int atOnce = (int) Math.max(1, Math.min(keys.size(), KEYS_IN_MEMORY / (pool.fresh() + 1)));
    for (int first = 0; first < keys.size(); first += atOnce) {
      List<Integer> batch =
          IntStream.range(first, Math.min(first + atOnce, keys.size())).boxed().toList();
      add(
          sql("(select _key_id, _is_fresh, unnest([{bits}]) as _keys, unnest([{keys}]) as _block"
                  + " from {records} r)")
              .with("bits", each(batch, i -> "cast(" + (1L << i) + " as bigint)"))
              .with("keys", each(batch, keys::get))
              .with("records", pool.records())
              .text(),
          largest);
    }
    return this;
  }

  /** A rare word finds the long texts that have neither end in common. */
  Blocking byWordsIfSmall(List<Attribute> attributes) {
    if (pool.isSmall()) {
      add(
          sql("(select distinct _key_id, _is_fresh, 0 as _keys, hash(_word) as _block from {words}"
                  + " w where length(_word) > 2)")
              .with(
                  "words",
                  unionAll(
                      attributes.stream()
                          .map(attribute ->
                              "select _key_id, _is_fresh, unnest(string_split("
                                  + attribute.text()
                                  + ", ' ')) as _word from "
                                  + pool.records())
                          .toList()))
              .text(),
          LARGEST_BLOCK_OF_A_WORD);
    }
    return this;
  }

  private void add(String keyed, int largest) {
    found =
        work.extend(
            found,
            sql("""
            with touched as materialized (
              select * from {keyed} k
              semi join (select _keys, _block from {keyed} k where _is_fresh) f using (_keys, _block)),
            members as materialized (
              select * from touched
              semi join (select _keys, _block from touched group by all having count(*) between 2 and {largest}) b
                using (_keys, _block))
            select least(a._key_id, b._key_id), greatest(a._key_id, b._key_id), a._keys
            from (select * from members where _is_fresh) a join members b using (_keys, _block)
            where a._key_id < b._key_id or not b._is_fresh
            """)
                .with("keyed", keyed)
                .with("largest", largest)
                .text());
  }

  /** Each pair once: {@code _left}, {@code _right}, and the {@code _keys} that it shares. */
  Rows candidates() {
    Rows distinct =
        work.work(
            "candidates",
            "select _left, _right, bit_or(_keys) as _keys from " + found + " group by all");
    work.discard(found);
    return distinct;
  }

  /**
   * What can follow {@code from} to give each pair {@code p} its records {@code a} and {@code b}.
   */
  static String sides(Object pairs, Object records) {
    return sql("{pairs} p join {records} a on a._key_id = p._left join {records} b on b._key_id ="
            + " p._right")
        .with("pairs", pairs)
        .with("records", records)
        .text();
  }
}
