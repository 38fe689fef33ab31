package io.starwright.config.model;

/** A guard that trips when a count is above both a number of rows and a share of the whole. */
public record Limit(long rows, double percent) {

  public boolean isExceeded(long count, long whole) {
    return count > rows && count * 100.0 > percent * whole;
  }
}
