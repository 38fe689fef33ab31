package io.starwright.warehouse.profile;

import io.starwright.config.model.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one column holds.
 *
 * @param nulls the rows that are empty, or hold one of the table's {@code nulls}
 * @param values the most frequent ones
 * @param patterns the most frequent ones
 * @param statistics null if it has no value
 */
public record ColumnProfile(
    String name,
    Typing typing,
    long nulls,
    double nullRatio,
    long distinct,
    Lengths lengths,
    List<Frequency> values,
    List<Shape> patterns,
    @Nullable Statistics statistics) {

  /** How many characters its values have. */
  public record Lengths(int min, int max, double mean, List<Bucket> distribution) {}

  /** The rows with a value in a range. */
  public record Bucket(String from, String to, long rows) {}

  /**
   * The form that some values share: {@code 9} is a digit, {@code A} a capital, and {@code a} a run
   * of other letters.
   */
  public record Shape(String pattern, long rows, String example) {}

  /**
   * The range of its values, with numbers and times in plain spelling.
   *
   * @param spread null unless they are numbers or times
   */
  public record Statistics(String min, String max, @Nullable Spread spread) {}

  /**
   * How numbers or times lie within their range.
   *
   * @param deviation the standard deviation of all rows; in days for times
   */
  public record Spread(
      String mean,
      double deviation,
      String lowerQuartile,
      String median,
      String upperQuartile,
      List<Bucket> histogram) {}

  public ColumnType type() {
    return typing.columnType();
  }

  /** Whether its values are amounts, which identify nothing however rarely they repeat. */
  public boolean hasFractions() {
    return type().isNumber() && !type().equals(ColumnType.INTEGER);
  }

  /** The rows with its most frequent value, or with none if those are more. */
  long commonestRows() {
    return Math.max(nulls, values.isEmpty() ? 0 : values.get(0).rows());
  }
}
