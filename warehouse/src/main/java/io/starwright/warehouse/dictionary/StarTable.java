package io.starwright.warehouse.dictionary;

import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Reference;
import java.util.List;
import java.util.Optional;

/**
 * A table that users read.
 *
 * @param name its name in the warehouse
 * @param subject what the model calls it
 * @param description empty if it has none
 * @param grain what one row stands for, as a sentence
 * @param belongsTo the fact of an aggregate or a junk dimension, or the dimension by which facts
 *     reach a bridge; empty for any other table
 */
public record StarTable(
    String name,
    String subject,
    Kind kind,
    String description,
    String grain,
    String belongsTo,
    List<StarColumn> columns,
    List<Join> joins) {

  /** A table's part in the star. */
  public enum Kind {
    FACT,
    DIMENSION,
    BRIDGE,
    AGGREGATE
  }

  /**
   * A column that points to the rows of another table.
   *
   * @param role what the other table is called through this column
   */
  public record Join(String role, String column, String table, String key) {
    static Join of(Reference reference) {
      return new Join(
          reference.name(),
          reference.keyColumn(),
          reference.table(),
          reference instanceof Reference.ToMember role
              ? role.dimension().keyColumn()
              : CalendarColumn.KEY);
    }
  }

  public Optional<StarColumn> column(String column) {
    return columns.stream().filter(candidate -> candidate.name().equals(column)).findFirst();
  }
}
