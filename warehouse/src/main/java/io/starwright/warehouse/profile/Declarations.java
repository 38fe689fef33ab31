package io.starwright.warehouse.profile;

import java.util.List;
import java.util.Set;

/**
 * What a database says of one of its tables. It guides the search, and the rows still decide.
 *
 * @param textColumns those that stay text even if they hold only digits
 */
public record Declarations(
    List<String> primaryKey, List<ForeignKey> foreignKeys, Set<String> textColumns) {
  public static final Declarations NONE = new Declarations(List.of(), List.of(), Set.of());

  /** Takes the parent's name within the same source. */
  public record ForeignKey(List<String> columns, String parent, List<String> parentColumns) {}
}
