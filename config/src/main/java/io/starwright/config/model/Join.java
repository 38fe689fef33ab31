package io.starwright.config.model;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step from a fact to a dimension, or from there to an outrigger. It finds exactly one row for
 * each row that it starts from.
 *
 * @param from null if it starts at the fact
 * @param column the column that it starts from, which holds the {@code key} of {@code table}
 */
public record Join(@Nullable Join from, String name, String column, String table, String key) {

  /** As the model writes it: {@code product.category}. */
  public String path() {
    return from == null ? name : from.path() + "." + name;
  }

  /** The steps from the fact, which end with this one. */
  public List<Join> way() {
    return from == null
        ? List.of(this)
        : Stream.concat(from.way().stream(), Stream.of(this)).toList();
  }

  public boolean isToCalendar() {
    return table.equals(CalendarColumn.TABLE);
  }

  /** The attribute that it starts from. */
  public Attribute start() {
    return new Attribute(from, column, ColumnType.INTEGER);
  }
}
