package io.starwright.warehouse.evolution;

import static io.starwright.warehouse.sql.Sql.quote;

import org.jspecify.annotations.Nullable;

/**
 * The value that a column gets when its table is written anew.
 *
 * @param reads the stored column that the expression reads, if any
 */
record Carried(@Nullable String reads, String expression) {

  static Carried from(String column) {
    return new Carried(column, quote(column));
  }

  static Carried constant(String expression) {
    return new Carried(null, expression);
  }
}
