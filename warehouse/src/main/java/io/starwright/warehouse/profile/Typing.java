package io.starwright.warehouse.profile;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.DecimalMark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type that a column's values suggest, and the settings that it takes to read them so.
 *
 * @param type as a model spells it
 * @param nullWords words such as NA that the table's {@code nulls} lacks; among texts they may be
 *     values
 * @param unreadableRows the rows with any other value that is not of the type
 * @param doubt what the values leave open, for people
 */
public record Typing(
    String type,
    @Nullable String format,
    @Nullable DecimalMark decimal,
    List<Frequency> nullWords,
    long unreadableRows,
    List<Frequency> unreadable,
    @Nullable String doubt) {

  public ColumnType columnType() {
    return ColumnType.parse(type).orElseThrow();
  }
}
