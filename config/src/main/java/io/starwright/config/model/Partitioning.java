package io.starwright.config.model;

/** How a server splits a fact's table: by the calendar key of one of its references. */
public record Partitioning(Reference.ToDay by, Period every) {

  /** The time that one partition covers. */
  public enum Period {
    DAY,
    MONTH,
    YEAR
  }
}
