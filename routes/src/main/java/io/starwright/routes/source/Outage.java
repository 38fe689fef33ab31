package io.starwright.routes.source;

import io.starwright.warehouse.sql.LoadFailure;

/** A failure that may pass: the other side cannot be reached, or does not answer. */
final class Outage extends LoadFailure {
  private static final long serialVersionUID = 1;

  Outage(String message) {
    super(message);
  }
}
