package io.starwright.warehouse.sql;

/**
 * The rows of a stored table that have a match in a relation.
 *
 * @param match the condition that {@code x}, a row of the table, has the same values as {@code y},
 *     one of the identities, in all of that one's columns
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
