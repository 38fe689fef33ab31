package io.starwright.warehouse.profile;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.profile.ColumnProfile.Bucket;
import io.starwright.warehouse.profile.ColumnProfile.Lengths;
import io.starwright.warehouse.profile.ColumnProfile.Shape;
import io.starwright.warehouse.profile.ColumnProfile.Statistics;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Measures one column. One pass counts its values, and all else reads only the distinct ones. */
record ColumnMeter(Database database, ProfiledRows rows, Declarations declared) {
  private static final int SAMPLED_VALUES = 200;
  private static final int LISTED_VALUES = 20;
  private static final int LISTED_PATTERNS = 10;
  private static final int LONGEST_PATTERN = 40;
  private static final int LONGEST_VALUE = 200;
  private static final int LENGTH_BUCKETS = 20;

  /**
   * A column's profile, and what the searches need beside it.
   *
   * @param sample some of its distinct values, at random
   * @param agreement the chance that two rows have the same value
   */
  record Measured(
      ColumnProfile profile, List<String> sample, double agreement, TypeFinder.Found found) {}

  private record Totals(long filled, double pairs, String min, String max, boolean areAscii) {}

  Measured measure(String name, Conventions conventions) {
    Rows values =
        database.work(
            "values",
            sql("select {column} as value, count(*) as n from {rows} r where {column} is not null"
                    + " group by 1")
                .with("column", rows.column(name))
                .with("rows", rows.measured())
                .text());
    List<String> sample =
        database.texts(
            "select value from " + values + " order by hash(value) limit " + SAMPLED_VALUES);
    Totals totals = totals(values);
    long all = rows.measured().count();
    try (TypeFinder types = new TypeFinder(database, values, name, conventions)) {
      TypeFinder.Found found = types.find(sample, declared);
      ColumnProfile profile =
          new ColumnProfile(
              name,
              found.typing(),
              all - totals.filled(),
              all == 0 ? 0 : (double) (all - totals.filled()) / all,
              values.count(),
              lengths(values),
              Frequency.mostOf(database, values, LISTED_VALUES).stream()
                  .map(value -> new Frequency(shortened(value.value()), value.rows()))
                  .toList(),
              patterns(values, totals),
              values.isEmpty()
                  ? null
                  : found.measures() == null
                      ? new Statistics(shortened(totals.min()), shortened(totals.max()), null)
                      : new SpreadMeter(database, found.measures(), found.typing().columnType())
                          .measure());
      return new Measured(
          profile, sample, totals.pairs() / Math.max(1.0, (double) all * all), found);
    } finally {
      database.discard(values);
    }
  }

  static String shortened(String value) {
    return value.codePointCount(0, value.length()) <= LONGEST_VALUE
        ? value
        : value.substring(0, value.offsetByCodePoints(0, LONGEST_VALUE)) + "…";
  }

  private Totals totals(Rows values) {
    return database
        .list(
            "select cast(sum(n) as bigint), sum(cast(n as double) * n), coalesce(min(value), ''),"
                + " coalesce(max(value), ''), bool_and(strlen(value) = length(value)) from "
                + values,
            row ->
                new Totals(
                    row.getLong(1),
                    row.getDouble(2),
                    row.getString(3),
                    row.getString(4),
                    row.getBoolean(5)))
        .get(0);
  }

  private Lengths lengths(Rows values) {
    NavigableMap<Integer, Long> counts = new TreeMap<>();
    database
        .list(
            "select length(value), cast(sum(n) as bigint) from " + values + " group by 1",
            row -> Map.entry(row.getInt(1), row.getLong(2)))
        .forEach(count -> counts.put(count.getKey(), count.getValue()));
    if (counts.isEmpty()) {
      return new Lengths(0, 0, 0, List.of());
    }
    int width = (counts.lastKey() - counts.firstKey()) / LENGTH_BUCKETS + 1;
    List<Bucket> buckets = new ArrayList<>();
    for (int from = counts.firstKey(); from <= counts.lastKey(); from += width) {
      buckets.add(
          new Bucket(
              String.valueOf(from),
              String.valueOf(Math.min(from + width - 1, counts.lastKey())),
              counts.subMap(from, from + width).values().stream().mapToLong(n -> n).sum()));
    }
    return new Lengths(
        counts.firstKey(),
        counts.lastKey(),
        counts.entrySet().stream().mapToDouble(n -> (double) n.getKey() * n.getValue()).sum()
            / buckets.stream().mapToLong(Bucket::rows).sum(),
        buckets);
  }

  /**
   * Digits go first, which leaves the regular expressions few values to work on. The classes of all
   * Unicode take longer to compile than a small column takes to measure.
   */
  private List<Shape> patterns(Rows values, Totals totals) {
    return database.list(
        sql("""
        select case when length(pattern) > {longest} then left(pattern, {longest}) || '…' else pattern end,
          cast(sum(n) as bigint) as total, min(example)
        from (
          select regexp_replace(regexp_replace(left(shape, 400), {small}, 'a', 'g'), {capital}, 'A', 'g') as pattern, n, example
          from (
            select case when not regexp_matches(value, '\\D') then repeat('9', strlen(value))
                else translate(value, '012345678', '999999999') end as shape,
              sum(n) as n, min(value) as example
            from {values} group by 1))
        group by 1 order by total desc, 1 limit {limit}
        """)
            .with("values", values)
            .with("small", literal(totals.areAscii() ? "[a-z]+" : "[\\p{Ll}\\p{Lo}\\p{Lm}\\p{M}]+"))
            .with("capital", literal(totals.areAscii() ? "[B-Z]" : "\\p{Lu}"))
            .with("longest", LONGEST_PATTERN)
            .with("limit", LISTED_PATTERNS)
            .text(),
        row -> new Shape(row.getString(1), row.getLong(2), shortened(row.getString(3))));
  }
}
