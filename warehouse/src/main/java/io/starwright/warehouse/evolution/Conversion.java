package io.starwright.warehouse.evolution;

import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.Zones;
import java.time.ZoneId;

/** Takes stored values from one type to another. */
record Conversion(ColumnType from, ColumnType to) {

  /** The value in the new type; null where it does not fit. */
  String apply(String value, ZoneId zone) {
    if (from.equals(to)) {
      return value;
    }
    if (from.equals(ColumnType.DATE) && to.equals(ColumnType.TIMESTAMP)) {
      return Zones.IN_WORK_AREA.midnight(value, zone);
    }
    return "try_cast(" + value + " as " + SqlColumn.typeName(to) + ")";
  }

  /** Whether the new type holds every value of the old one. */
  boolean isWidening() {
    return from.equals(to)
        || switch (to.kind()) {
          case TEXT -> true;
          case DECIMAL ->
              from.kind() == ColumnType.Kind.DECIMAL
                  && to.scale() >= from.scale()
                  && to.precision() - to.scale() >= from.precision() - from.scale();
          case DOUBLE -> from.kind() == ColumnType.Kind.DECIMAL && from.precision() <= 15;
          case TIMESTAMP -> from.equals(ColumnType.DATE);
          case INTEGER, BOOLEAN, DATE -> false;
        };
  }

  /**
   * Whether only the stored values can tell: an integer fits most decimals, but not by its type.
   */
  boolean dependsOnValues() {
    return from.equals(ColumnType.INTEGER) && to.isNumber();
  }

  /** True of a stored value that would not survive. */
  String loses(String value) {
    return sql("try_cast(try_cast({value} as {to}) as {from}) is distinct from {value}")
        .with("value", value)
        .with("to", SqlColumn.typeName(to))
        .with("from", SqlColumn.typeName(from))
        .text();
  }
}
