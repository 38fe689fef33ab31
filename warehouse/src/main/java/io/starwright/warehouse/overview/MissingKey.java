package io.starwright.warehouse.overview;

import io.starwright.warehouse.sql.Database;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A key that facts name and a dimension lacks.
 *
 * @param ref stands for the key in forms and spreadsheets
 * @param namedBy the columns of the alternate key that it is a value of; null for the natural key
 * @param amount the sum of the affected facts' amounts, if they have any
 * @param dueAt from when it needs a person
 * @param decisionId the decision to accept it or to wait for it, if there is one
 */
public record MissingKey(
    String ref,
    String naturalKey,
    @Nullable String namedBy,
    long rows,
    @Nullable BigDecimal amount,
    String facts,
    String policies,
    String foundIn,
    String remedy,
    State state,
    Instant missingSince,
    Instant dueAt,
    @Nullable Long decisionId) {

  /** Whether it needs a person, and why not. */
  public enum State {
    OPEN,
    /** It is within its dimension's grace period. */
    EXPECTED,
    WAITING,
    ACCEPTED;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static MissingKey read(ResultSet row) throws SQLException {
    return new MissingKey(
        row.getString("ref"),
        row.getString("natural_key"),
        row.getString("named_by"),
        row.getLong("row_count"),
        row.getBigDecimal("amount"),
        row.getString("facts"),
        row.getString("policies"),
        row.getString("found_in"),
        row.getString("remedy"),
        State.valueOf(row.getString("state").toUpperCase(Locale.ROOT)),
        Database.instant(row, "missing_since"),
        Database.instant(row, "due_at"),
        row.getObject("decision_id", Long.class));
  }
}
