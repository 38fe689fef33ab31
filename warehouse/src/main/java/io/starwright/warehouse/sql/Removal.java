package io.starwright.warehouse.sql;

/**
 * The rows of a stored table that have a match in a relation.
 *
 * @param match a condition on {@code x}, a row of the table, and {@code y}, one of the identities.
 *     A row meets it with at most one distinct identity
 */
public record Removal(TableName table, String identities, String match) {

  private String source() {
    return table + " x where exists (select 1 from " + identities + " y where " + match + ")";
  }

  /** The relation of those rows. */
  public String rows() {
    return "(select * from " + source() + ")";
  }

  public String statement() {
    return "delete from " + source();
  }
}
