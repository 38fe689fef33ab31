package io.starwright.warehouse.sql;

import java.sql.SQLException;

/**
 * The database refused a statement. The message is its own, without the excerpt of generated SQL.
 */
public final class DatabaseFailure extends LoadFailure {

  private static final long serialVersionUID = 1L;

  public DatabaseFailure(SQLException cause, String statement) {
    super(
        String.valueOf(cause.getMessage())
            .replaceAll("(?s)\\s*LINE \\d+:.*|^ERROR: |\\s*Position: \\d+", "")
            .strip(),
        new SQLException(statement, cause.getSQLState(), cause.getErrorCode(), cause));
  }

  /** Whether the database has given this standard code for its reason. */
  public boolean hasState(String state) {
    return getCause() instanceof SQLException cause && state.equals(cause.getSQLState());
  }

  /** The database's own code for its reason; zero if it has given none. */
  public int vendorCode() {
    return getCause() instanceof SQLException cause ? cause.getErrorCode() : 0;
  }
}
