package io.starwright.warehouse.sizing;

/**
 * A measured amount for each day.
 *
 * @param days how many days it is the average of
 */
public record Rate(double perDay, long days) {

  /** The days with a load that a rate takes: the first, and two to measure. */
  public static final int FEWEST_DAYS = 3;

  /** How far back a rate looks. */
  public static final int WINDOW_DAYS = 90;

  /** Four weeks even out weekends and the end of a month. */
  public static final int STEADY_DAYS = 28;

  public Rate plus(Rate other) {
    return new Rate(perDay + other.perDay, Math.min(days, other.days));
  }

  public boolean isRough() {
    return days < STEADY_DAYS;
  }
}
