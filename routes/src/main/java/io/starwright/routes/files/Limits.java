package io.starwright.routes.files;

import io.starwright.warehouse.input.Part;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.LoadFailure;

/**
 * How much of a file is held in memory at once. Real files are far below these, and docs/limits.md
 * lists them.
 */
public final class Limits {
  /** No character takes over four bytes in a decoded file, or twice that if it is a quote. */
  public static final int ROW_CHARACTERS = Part.Decoded.LONGEST_ROW / 8;

  /** What a row may take in its file, with markup and padding. */
  public static final int ROW_BYTES = Part.Decoded.LONGEST_ROW;

  /** As many as a sheet of Excel has. */
  public static final int COLUMNS = 16_384;

  /** The values in a row of JSON or XML, where one name can occur many times. */
  public static final int ROW_VALUES = 100_000;

  public static final int NESTING = 200;

  private Limits() {}

  /**
   * Takes what is too large, such as {@code a.csv: the row after line 7}, and the unit of its limit
   * in the plural.
   */
  public static LoadFailure exceeded(String subject, long limit, String unit) {
    return new LoadFailure(
        subject
            + " has over "
            + Words.number(limit)
            + " "
            + unit
            + ", which is the most that Starwright reads.");
  }
}
