package io.starwright.routes.source;

import io.starwright.warehouse.ledger.Position;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a database's table that a load reads.
 *
 * @param where a where clause, or nothing
 * @param described the same, for people
 * @param deleted the keys of rows that are gone, by column
 * @param next the position after it, if the table has one
 */
record Window(
    String where, String described, List<Map<String, String>> deleted, @Nullable Position next) {
  static Window all(@Nullable Position next) {
    return new Window("", "", List.of(), next);
  }
}
