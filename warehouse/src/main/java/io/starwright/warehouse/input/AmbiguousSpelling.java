package io.starwright.warehouse.input;

import io.starwright.warehouse.sql.LoadFailure;

/** A value can be read in two ways, and nothing around it settles which. */
final class AmbiguousSpelling extends LoadFailure {
  private static final long serialVersionUID = 1L;

  private final String finding;

  AmbiguousSpelling(String finding, String message) {
    super(message);
    this.finding = finding;
  }

  /** The column and the value, without the advice that is meant for a model's author. */
  String finding() {
    return finding;
  }
}
