package io.starwright.warehouse.profile;

import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.profile.ColumnProfile.Bucket;
import io.starwright.warehouse.profile.ColumnProfile.Spread;
import io.starwright.warehouse.profile.ColumnProfile.Statistics;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Template;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The statistics of numbers or times.
 *
 * @param measures the distinct values {@linkplain SecondLook#underUsual as read}
 */
record SpreadMeter(Database database, String measures, ColumnType type) {
  /** Enough for a bar for each hour of a day, or each day of a month. */
  private static final int BUCKETS = 31;

  private static final double SECONDS_A_DAY = 86_400;
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private record Range(double min, double max, String least, String most, double mean, long rows) {}

  Statistics measure() {
    Range range =
        database
            .list(
                query(
                        """
                        select min(measure), max(measure), arg_min(plain, measure), arg_max(plain, measure),
                          sum(measure * n) / sum(n), cast(sum(n) as bigint)
                        from {values} v
                        """)
                    .text(),
                row ->
                    new Range(
                        row.getDouble(1),
                        row.getDouble(2),
                        row.getString(3),
                        row.getString(4),
                        row.getDouble(5),
                        row.getLong(6)))
            .get(0);
    // The ends of numbers are given as written, since a double cannot hold every integer.
    return new Statistics(
        type.isTime() ? spell(range.min()) : range.least(),
        type.isTime() ? spell(range.max()) : range.most(),
        Double.isFinite(range.mean())
                && Double.isFinite(Math.pow(range.max() - range.min(), 2) * range.rows())
            ? spread(range)
            : null);
  }

  private Template query(String text) {
    return sql(text).with("values", "(select * from " + measures + " m where measure is not null)");
  }

  private Spread spread(Range range) {
    return database
        .list(
            query(
                    """
                    select sqrt(sum(n * pow(measure - ?, 2)) / {rows}),
                      min(measure) filter (where reached * 4 >= {rows}),
                      min(measure) filter (where reached * 2 >= {rows}),
                      min(measure) filter (where reached * 4 >= 3 * {rows})
                    from (select measure, n, sum(cast(n as double)) over (order by measure rows unbounded preceding) as reached from {values} v)
                    """)
                .with("rows", range.rows() + ".0")
                .text(),
            row -> List.of(row.getDouble(1), row.getDouble(2), row.getDouble(3), row.getDouble(4)),
            range.mean())
        .stream()
        .map(found ->
            new Spread(
                type.isTime() ? spell(range.mean()) : rounded(range.mean()),
                found.get(0) / (type.isTime() ? SECONDS_A_DAY : 1),
                spell(found.get(1)),
                spell(found.get(2)),
                spell(found.get(3)),
                histogram(range)))
        .findFirst()
        .orElseThrow();
  }

  /** Buckets of whole numbers or days hold equally many of them, or the chart would have teeth. */
  private List<Bucket> histogram(Range range) {
    double step =
        type.equals(ColumnType.INTEGER) ? 1 : type.equals(ColumnType.DATE) ? SECONDS_A_DAY : 0;
    double span = range.max() - range.min();
    double width =
        step > 0 ? step * (Math.floor(span / step / BUCKETS) + 1) : span > 0 ? span / BUCKETS : 1;
    long[] rows = new long[(int) Math.min(BUCKETS, Math.round(Math.floor(span / width)) + 1)];
    database
        .list(
            query(
                    "select cast(floor((measure - ?) / ?) as integer), cast(sum(n) as bigint) from"
                        + " {values} v group by 1")
                .text(),
            row -> Map.entry(row.getInt(1), row.getLong(2)),
            range.min(),
            width)
        .forEach(count -> rows[Math.min(count.getKey(), rows.length - 1)] += count.getValue());
    return IntStream.range(0, rows.length)
        .mapToObj(i ->
            new Bucket(
                spell(range.min() + i * width),
                spell(Math.min(range.max(), range.min() + (i + 1) * width - step)),
                rows[i]))
        .toList();
  }

  private String spell(double measure) {
    if (type.isTime()) {
      LocalDateTime time =
          LocalDateTime.ofEpochSecond((long) Math.floor(measure), 0, ZoneOffset.UTC);
      return type.equals(ColumnType.DATE) ? time.toLocalDate().toString() : SECONDS.format(time);
    }
    return type.equals(ColumnType.DOUBLE)
        ? rounded(measure)
        : BigDecimal.valueOf(measure).setScale(type.scale(), RoundingMode.HALF_UP).toPlainString();
  }

  /** A number with six digits, or with two decimals if that keeps more. */
  static String rounded(double number) {
    BigDecimal exact = BigDecimal.valueOf(number);
    return (Math.abs(number) < 10_000
            ? exact.round(new MathContext(6))
            : exact.setScale(2, RoundingMode.HALF_UP))
        .stripTrailingZeros()
        .toPlainString();
  }
}
