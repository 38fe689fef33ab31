package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The prepared records that take part in one round of matching.
 *
 * @param records a relation in the work area, with {@code _is_fresh}. Each pair has a fresh record
 * @param fresh how many are
 * @param everyone a relation of all records, which may be in the warehouse
 * @param population how many there were when the rules last learned
 */
record Pool(String records, long fresh, String everyone, long population) {

  /** Up to so many records are all read and counted, and blocked by their words too. */
  static final long FEW = 30_000;

  boolean isSmall() {
    return population <= FEW;
  }

  /** Whether it takes less time to read all stored records than to pick some. */
  static boolean wantsAll(long fresh, long population) {
    return population <= FEW || fresh * 10 > population;
  }

  /** The stored records that share a blocking key with a fresh one, found in one scan. */
  static Rows neighbours(Database database, Rows fresh, String stored, List<String> keys) {
    List<Integer> numbers = IntStream.range(0, keys.size()).boxed().toList();
    return database.work(
        "neighbours",
        sql("select r.* from {stored} r {joins} where {found}")
            .with("stored", stored)
            .with(
                "joins",
                numbers.stream()
                    .map(i ->
                        sql("left join (select distinct {key} as _block from {fresh} r) k{i} on"
                                + " k{i}._block = {key}")
                            .with("key", keys.get(i))
                            .with("fresh", fresh)
                            .with("i", i)
                            .text())
                    .collect(joining("\n")))
            .with("found", anyOf(numbers, i -> "k" + i + "._block is not null"))
            .text());
  }

  /**
   * Portable SQL that holds for about so many of all records. The key id alone decides, so that
   * every load sees the same ones.
   */
  static String sample(long wanted, long population) {
    int prime = 1_000_003;
    return wanted >= population
        ? "true"
        : "abs(_key_id % " + prime + ") * 618041 % " + prime + " <= " + prime * wanted / population;
  }
}
