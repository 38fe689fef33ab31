package io.starwright.config.model;

import java.util.List;

/**
 * What is asked of incoming rows before they may load.
 *
 * @param screens in the order in which they run
 */
public record RowRules(
    List<Screen> screens, DuplicateRules duplicates, Limit unreadable, NewMembers newMembers) {

  /** What becomes of a row with a key that its dimension has not had before. */
  public enum NewMembers {
    LOAD,
    APPROVE
  }

  public List<Screen> screens(Screen.Kind... kinds) {
    return screens.stream().filter(screen -> List.of(kinds).contains(screen.kind())).toList();
  }
}
