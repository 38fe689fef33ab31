package io.starwright.warehouse.ledger;

import java.util.Locale;

/**
 * What an operator can decide. The first four are about a missing member, the next two about a row
 * in quarantine, and the last two about a pair of records.
 */
public enum Action {
  FILL,
  MAP,
  ACCEPT,
  WAIT,
  /** Load the row with other values or, in a replay, with its own. */
  CORRECT,
  DISCARD,
  SAME,
  DIFFERENT;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
