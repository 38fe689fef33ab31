package io.starwright.warehouse.sql;

import java.util.List;

/** A work table and its size. In SQL text it stands for its name. */
public record Rows(String relation, long count) {

  public static Rows none(List<SqlColumn> columns) {
    return new Rows(SqlColumn.noRows(columns), 0);
  }

  public boolean isEmpty() {
    return count == 0;
  }

  @Override
  public String toString() {
    return relation;
  }
}
