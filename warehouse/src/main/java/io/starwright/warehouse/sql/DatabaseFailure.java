package io.starwright.warehouse.sql;

import java.sql.SQLException;

/**
 * The database refused a statement. The message is its own, without the excerpt of generated SQL.
 */
public final class DatabaseFailure extends LoadFailure {

  private static final long serialVersionUID = 1L;

  DatabaseFailure(SQLException cause, String statement) {
    super(
        String.valueOf(cause.getMessage()).replaceFirst("(?s)\\s*LINE \\d+:.*", "").strip(),
        new SQLException(statement, cause));
  }
}
