package io.starwright.config.model;

/** What separates a number's whole part from its fraction. */
public enum DecimalMark {
  POINT,
  COMMA
}
