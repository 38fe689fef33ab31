package io.starwright.ops.throwaway;

import io.starwright.warehouse.sql.LoadFailure;

/** A throwaway server cannot start, for lack of something. The message says how to get it. */
public final class NotInstalled extends LoadFailure {

  private static final long serialVersionUID = 1L;

  NotInstalled(String message) {
    super(message);
  }
}
