package io.starwright.warehouse.sql;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A small result, as text. Null stays null. */
public record Listing(List<String> columns, List<List<@Nullable String>> rows) {

  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .toFormatter(Locale.ROOT);

  /** Takes a result of any size, a row at a time. */
  public interface Sink {
    void start(List<SqlColumn> columns);

    void row(List<@Nullable String> values);
  }

  /** Keeps the first rows of a result. */
  public static final class Collector implements Sink {
    private final int limit;
    private final Listing listing = new Listing(new ArrayList<>(), new ArrayList<>());

    public Collector(int limit) {
      this.limit = limit;
    }

    @Override
    public void start(List<SqlColumn> columns) {
      listing.columns.addAll(SqlColumn.namesOf(columns));
    }

    @Override
    public void row(List<@Nullable String> values) {
      if (listing.rows.size() < limit) {
        listing.rows.add(values);
      }
    }

    public Listing listing() {
      return listing;
    }
  }

  public static Listing of(Database database, String query) {
    Collector all = new Collector(Integer.MAX_VALUE);
    stream(database, query, all);
    return all.listing();
  }

  /**
   * Hands over a query's rows, with each value in its one plain spelling, and returns how many they
   * were.
   */
  public static long stream(Database database, String query, Sink sink) {
    return database.query(query, result -> stream(result, sink));
  }

  public static long stream(ResultSet result, Sink sink) throws SQLException {
    ResultSetMetaData description = result.getMetaData();
    List<SqlColumn> columns = new ArrayList<>();
    for (int i = 1; i <= description.getColumnCount(); i++) {
      columns.add(new SqlColumn(description.getColumnLabel(i), description.getColumnTypeName(i)));
    }
    sink.start(columns);
    List<String> types =
        columns.stream()
            .map(column -> column.type().toUpperCase(Locale.ROOT).replaceFirst("\\(\\d+\\)", "(P)"))
            .toList();
    long count = 0;
    for (; result.next(); count++) {
      List<@Nullable String> values = new ArrayList<>(columns.size());
      for (String type : types) {
        values.add(text(result, values.size() + 1, type));
      }
      sink.row(values);
    }
    return count;
  }

  private static @Nullable String text(ResultSet result, int index, String type)
      throws SQLException {
    // The driver's default for a timestamp goes through the machine's zone, which has gaps.
    Object value =
        switch (type) {
          case "TIMESTAMP", "TIMESTAMP(P)", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" ->
              result.getObject(index, LocalDateTime.class);
          case "TIMESTAMPTZ", "TIMESTAMP(P) WITH TIME ZONE" ->
              result.getObject(index, OffsetDateTime.class);
          default -> result.getObject(index);
        };
    if (value instanceof LocalDateTime moment) {
      return TIMESTAMP.format(moment);
    }
    if (value instanceof OffsetDateTime moment) {
      return TIMESTAMP.format(moment.withOffsetSameInstant(ZoneOffset.UTC));
    }
    if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    if (value instanceof Double number && Math.abs(number) >= 1e-4 && Math.abs(number) < 1e16) {
      BigDecimal shortest = BigDecimal.valueOf(number).stripTrailingZeros();
      return shortest.setScale(Math.max(1, shortest.scale())).toPlainString();
    }
    return value == null
        ? null
        : value instanceof String text
            ? text
            : value instanceof Number || value instanceof Boolean
                ? value.toString()
                : result.getString(index);
  }
}
