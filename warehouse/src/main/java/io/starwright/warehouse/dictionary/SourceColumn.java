package io.starwright.warehouse.dictionary;

import io.starwright.config.model.SourceTable;

/**
 * A column of a source table that a value comes from.
 *
 * @param column empty if a query reads the table and could not be followed
 * @param isCertain false if a query does not say which of its tables has the column
 */
public record SourceColumn(SourceTable table, String column, boolean isCertain) {

  /** As people read it: {@code shop.sales.qty}, with a question mark if it is a guess. */
  @Override
  public String toString() {
    return table.qualifiedName()
        + (column.isEmpty() ? "" : "." + column)
        + (isCertain ? "" : " (?)");
  }
}
