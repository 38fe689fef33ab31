package io.starwright.ops.bench;

import java.io.IOException;
import java.sql.SQLException;

/**
 * Two days of input in a shape that the retail workload lacks.
 *
 * @param plain DuckDB's statements that store a day's rows and look up their keys, and no more
 * @param outcome a relation of the warehouse, which has so many {@code rows} after both days
 */
record Shape(String name, String model, Days days, String plain, String outcome, long rows) {
  /** Writes the files of day 1 or 2. */
  @FunctionalInterface
  interface Days {
    void write(InputFolder folder, int day) throws IOException, SQLException;
  }
}
