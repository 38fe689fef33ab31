package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.config.model.Partitioning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table is arranged for those who read it. A warehouse that has no use for a part leaves it
 * out.
 *
 * @param primaryKey empty if it has none
 * @param indexes those that users have asked for, which are there as soon as the rows are
 * @param aids indexes that only spare later loads a scan
 */
public record Layout(
    List<String> primaryKey,
    List<List<String>> indexes,
    List<Aid> aids,
    List<ForeignKey> foreignKeys,
    @Nullable Partitioning partitioning) {

  public static final Layout NONE = new Layout(List.of(), List.of(), List.of(), List.of(), null);

  /**
   * An index for the loads' own use.
   *
   * @param isCoarse whether it only knows the range of values in each stretch of rows, which does
   *     where they rise as rows are added
   */
  public record Aid(List<String> columns, boolean isCoarse) {}

  /** A column that holds the primary key of another table. */
  public record ForeignKey(String column, TableName target) {}

  public static Layout keyedBy(List<String> primaryKey, List<List<String>> indexes) {
    return new Layout(primaryKey, indexes, List.of(), List.of(), null);
  }

  public Layout searchedBy(List<String> columns) {
    return new Layout(
        primaryKey,
        indexes,
        concat(aids, List.of(new Aid(columns, false))),
        foreignKeys,
        partitioning);
  }
}
