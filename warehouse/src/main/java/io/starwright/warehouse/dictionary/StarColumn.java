package io.starwright.warehouse.dictionary;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Reference;
import io.starwright.config.model.Scd;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column that users read.
 *
 * @param type null where only a database can tell, as for an aggregate's measure
 * @param scd null unless it is an attribute of a dimension
 * @param description empty if it has none
 * @param rules one for each source system that supplies it, never none
 */
public record StarColumn(
    String name,
    @Nullable ColumnType type,
    Role role,
    @Nullable Scd scd,
    String description,
    List<ColumnRule> rules) {

  /** What a column is for. */
  public enum Role {
    SURROGATE_KEY,
    NATURAL_KEY,
    FOREIGN_KEY,
    ATTRIBUTE,
    MEASURE,
    /** A measure of a snapshot, which must not be summed over time. */
    LEVEL,
    MILESTONE,
    HOUSEKEEPING
  }

  /** Takes the reference's own description, which may be empty. */
  static StarColumn pointing(Reference reference, String description, List<ColumnRule> rules) {
    return new StarColumn(
        reference.keyColumn(),
        ColumnType.INTEGER,
        Role.FOREIGN_KEY,
        null,
        description.isEmpty()
            ? "The row of " + reference.table() + ". " + BuiltIns.SPECIAL_KEYS
            : description,
        rules);
  }

  StarColumn madeBy(List<ColumnRule> others) {
    return new StarColumn(name, type, role, scd, description, others);
  }

  /** A column whose values Starwright makes. */
  static StarColumn generated(String name, ColumnType type, Role role, String description) {
    return new StarColumn(name, type, role, null, description, List.of(ColumnRule.GENERATED));
  }
}
