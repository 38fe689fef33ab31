package io.starwright.config.model;

import java.util.List;

/** What is asked of incoming rows before they may load. */
public record RowRules(List<Screen> screens, Duplicates duplicates, Limit unreadable) {

  /** What to do with rows of one file that agree in key and time and differ otherwise. */
  public enum Duplicates {
    QUARANTINE,
    FIRST,
    LAST
  }
}
