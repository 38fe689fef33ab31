package io.starwright.config.model;

import java.util.List;
import java.util.Optional;

/**
 * A declared column of a dimension or fact.
 *
 * @param was earlier names, under which the warehouse may still hold it
 */
public record Column(String name, ColumnType type, Origin origin, Scd scd, List<String> was) {

  /** The name of the column that holds an scd 3 column's earlier value. */
  public String previousName() {
    return "previous_" + name;
  }

  public Column from(Origin other) {
    return new Column(name, type, other, scd, was);
  }

  public static Optional<Column> find(List<Column> columns, String name) {
    return columns.stream().filter(column -> column.name().equals(name)).findFirst();
  }
}
