package io.starwright.ops.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** The warehouse that a benchmark runs on, with the plain SQL that it is compared with there. */
sealed interface Track extends AutoCloseable permits DuckDbTrack, PostgresTrack, TrinoTrack {

  /** Gives both programs an empty warehouse, and returns what the model must say to use its own. */
  String reset() throws IOException, InterruptedException;

  /** How often both programs run before their times count. */
  default int rehearsals() {
    return 0;
  }

  /** What the warehouse has to add to the results. */
  default String remarks() {
    return "";
  }

  /** Lets the work of Starwright's last run settle, so that the baseline does not pay for it. */
  default void rest() {}

  /** Times the baseline on one day's files, and lets its work settle. */
  Measurement baseline(Path day) throws IOException, InterruptedException;

  Connection baselineWarehouse() throws SQLException;

  Connection ownWarehouse() throws SQLException;

  @Override
  default void close() {}
}
