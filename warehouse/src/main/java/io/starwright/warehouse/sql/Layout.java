package io.starwright.warehouse.sql;

import io.starwright.config.model.Partitioning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table is arranged for those who read it. A warehouse that has no use for a part leaves it out.
 *
 * @param primaryKey empty if it has none
 */
public record Layout(List<String> primaryKey, List<List<String>> indexes, List<ForeignKey> foreignKeys, @Nullable Partitioning partitioning) {

  public static final Layout NONE = new Layout(List.of(), List.of(), List.of(), null);

  /** A column that holds the primary key of another table. */
  public record ForeignKey(String column, TableName target) {}

  public static Layout keyedBy(List<String> primaryKey, List<List<String>> indexes) {
    return new Layout(primaryKey, indexes, List.of(), null);
  }
}
