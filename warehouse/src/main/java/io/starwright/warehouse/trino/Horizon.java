package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.each;

import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The attempts whose writes count. An attempt is one transaction's work on Iceberg tables, and each
 * row has the id of the one that added it and of the one that retired it.
 *
 * @param dead those below the newest that never committed. One may still be writing, so none is
 *     ever forgotten
 */
record Horizon(long newest, List<Long> dead) {

  static final String ADDED = "_added_by";
  static final String RETIRED = "_retired_by";

  /** Tells apart the sets of rows that one attempt has retired from one table. */
  static final String STEP = "_retired_step";

  static final List<SqlColumn> MARKS =
      SqlColumn.parse(ADDED + " bigint, " + RETIRED + " bigint, " + STEP + " integer");

  /**
   * The condition that a row is there, given the way to say that the attempt in a column counts.
   */
  static String isThere(UnaryOperator<String> counts) {
    return counts.apply(ADDED)
        + " and ("
        + RETIRED
        + " is null or not "
        + counts.apply(RETIRED)
        + ")";
  }

  String isThere() {
    return isThere(this::counts);
  }

  String counts(String column) {
    return "("
        + column
        + " <= "
        + newest
        + (dead.isEmpty() ? "" : " and not " + isDead(column))
        + ")";
  }

  String isDead(String column) {
    return dead.isEmpty() ? "false" : column + " in (" + each(dead, String::valueOf) + ")";
  }

  /**
   * A writer that was cut off must not overwrite the mark of its successor, whose attempt is newer.
   */
  String mayBeRetired() {
    return counts(ADDED) + " and (" + RETIRED + " is null or " + isDead(RETIRED) + ")";
  }
}
