package io.starwright.warehouse.sizing;

import io.starwright.warehouse.dictionary.StarTable;
import java.util.Optional;

/**
 * A table of the star as it is, and as it will be if it grows on.
 *
 * @param rowLength the average bytes of a row's values, before any compression
 * @param diskBytes with its indexes, as the database stores it
 */
public record TableSize(
    StarTable table, long rows, long rowLength, long diskBytes, Optional<Growth> growth) {

  public static final int SIX_MONTHS_IN_DAYS = 183;

  /** A smaller table is mostly the slack in its blocks, which does not grow with it. */
  public static final int ROWS_TO_TRUST_DISK = 100_000;

  /** The rows that a table gains, and how that is known. */
  public record Growth(Rate rows, Basis basis) {}

  /** What an estimate of growth rests on. */
  public enum Basis {
    /** The rows that loads have added, less those that they have removed. */
    MEASURED,
    /** It grows by the same share as the table that it belongs to. */
    IN_STEP,
    /** A calendar gains a row a day, and a table of combinations soon has all that occur. */
    BUILT_IN
  }

  public long dataBytes() {
    return rows * rowLength;
  }

  public Optional<Long> futureRows() {
    return growth.map(
        known -> Math.max(0, rows + Math.round(known.rows().perDay() * SIX_MONTHS_IN_DAYS)));
  }

  public Optional<Long> futureDataBytes() {
    return futureRows().map(future -> future * rowLength);
  }

  /** Room that is freed is used again, and not given back. */
  public Optional<Long> futureDiskBytes() {
    double perRow = rows >= ROWS_TO_TRUST_DISK ? (double) diskBytes / rows : rowLength;
    return futureRows().map(future -> diskBytes + Math.round(Math.max(0, future - rows) * perRow));
  }
}
