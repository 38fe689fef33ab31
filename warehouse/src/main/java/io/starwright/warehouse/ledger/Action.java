package io.starwright.warehouse.ledger;

import java.util.Locale;

/**
 * What an operator can decide. The first four are about a missing member, the others about a row in
 * quarantine.
 */
public enum Action {
  FILL,
  MAP,
  ACCEPT,
  WAIT,
  /** Load the row with other values or, in a replay, with its own. */
  CORRECT,
  DISCARD;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
