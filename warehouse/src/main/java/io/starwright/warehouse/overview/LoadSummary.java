package io.starwright.warehouse.overview;

import static java.util.Objects.requireNonNullElse;

import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.sql.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A load, as lists show it.
 *
 * @param rowsWritten those that were added or corrected
 */
public record LoadSummary(
    Load load,
    String startedBy,
    Instant startedAt,
    @Nullable Instant finishedAt,
    int attempts,
    long rowsRead,
    long rowsWritten,
    long rowsQuarantined) {

  static LoadSummary read(ResultSet row) throws SQLException {
    Load load = Load.read(row);
    return new LoadSummary(
        load,
        requireNonNullElse(row.getString("started_by"), ""),
        requireNonNullElse(Database.instantOrNull(row, "started_at"), load.asOf()),
        Database.instantOrNull(row, "finished_at"),
        row.getInt("attempts"),
        row.getLong("rows_read"),
        row.getLong("rows_written"),
        row.getLong("rows_quarantined"));
  }

  public int id() {
    return load.id();
  }

  public Load.Status status() {
    return load.status();
  }

  /** From its start to its end or, until then, to now. It includes any wait for an operator. */
  public Duration elapsed() {
    return Duration.between(startedAt, requireNonNullElse(finishedAt, Instant.now()));
  }
}
