package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;

import java.util.List;
import java.util.Map;

/**
 * What DuckDB's {@code * replace} and {@code * exclude} say, in words that every warehouse knows.
 */
public record SelectList(List<String> columns) {

  /** All the columns of a relation. */
  public static SelectList of(Database database, Object relation) {
    return new SelectList(SqlColumn.namesOf(database.describe("select * from " + relation + " r")));
  }

  public SelectList without(String column) {
    return new SelectList(columns.stream().filter(other -> !other.equals(column)).toList());
  }

  /** Takes the relation's alias, and the expressions that some columns get for their values. */
  public String replacing(String alias, Map<String, String> values) {
    return each(
        columns,
        column ->
            values.containsKey(column)
                ? values.get(column) + " as " + quote(column)
                : alias + "." + quote(column));
  }
}
