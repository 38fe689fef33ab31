package io.starwright.config.model;

import java.util.List;

/**
 * What makes a fact a periodic snapshot: its rows say how things stood on a day.
 *
 * @param day the reference to that day
 * @param levels the columns that can be summed within one day, and not over several
 * @param every how often a snapshot is due
 */
public record Snapshot(Reference.ToDay day, List<Column> levels, Rhythm every) {

  /** The periods that must each have a snapshot. */
  public enum Rhythm {
    DAY,
    WEEKDAY,
    WEEK,
    MONTH,
    /** No period must. */
    IRREGULAR
  }
}
