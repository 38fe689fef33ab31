package io.starwright.config.model;

import java.util.stream.Stream;

/** What a dimension keeps of a column's past. */
public enum Scd {
  ORIGINAL(0),
  OVERWRITTEN(1),
  VERSIONED(2),
  WITH_PREVIOUS(3);

  private final int number;

  Scd(int number) {
    this.number = number;
  }

  /** The number by which the model names it. */
  public int number() {
    return number;
  }

  public static Scd of(int number) {
    return Stream.of(values()).filter(scd -> scd.number == number).findFirst().orElseThrow();
  }
}
