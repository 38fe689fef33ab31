package io.starwright.warehouse.overview;

import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Project;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.sql.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code etl.decisions}.
 *
 * @param detail the attributes, the member or the day that goes with the action
 * @param standingInBatch how many of the decisions made together with it still stand
 */
public record RecordedDecision(
    long id,
    long batchId,
    String table,
    Action action,
    String subject,
    String detail,
    String by,
    Instant at,
    String reason,
    long standingInBatch,
    @Nullable Withdrawal withdrawal) {

  /** The values in its detail, by name, if it has any. */
  public Map<String, String> values() {
    return QuarantinedRow.valuesOf(detail);
  }

  /** The end of a decision. */
  public record Withdrawal(String by, Instant at, String reason) {}

  static RecordedDecision read(ResultSet row, Project project) throws SQLException {
    Action action = Action.valueOf(row.getString("action").toUpperCase(Locale.ROOT));
    String detail =
        switch (action) {
          case FILL, CORRECT -> requireNonNullElse(row.getString("attributes"), "");
          case MAP, SAME, DIFFERENT -> row.getString("member_key").replace("\u001f", ", ");
          case WAIT -> project.format(Database.instant(row, "waits_until"));
          case ACCEPT -> "";
          case DISCARD -> row.getString("record");
        };
    return new RecordedDecision(
        row.getLong("decision_id"),
        row.getLong("batch_id"),
        row.getString("target"),
        action,
        row.getString("subject"),
        detail,
        row.getString("decided_by"),
        Database.instant(row, "decided_at"),
        row.getString("reason"),
        row.getLong("standing_in_batch"),
        row.getString("withdrawn_by") == null
            ? null
            : new Withdrawal(
                row.getString("withdrawn_by"),
                Database.instant(row, "withdrawn_at"),
                row.getString("withdrawn_because")));
  }
}
