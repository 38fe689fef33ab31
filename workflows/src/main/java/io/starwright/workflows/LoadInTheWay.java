package io.starwright.workflows;

import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.sql.LoadFailure;

/** Another load is running or waiting, so nothing was started. */
public final class LoadInTheWay extends LoadFailure {

  private static final long serialVersionUID = 1L;

  private final boolean waiting;

  private final String owner;

  private LoadInTheWay(String message, String owner, boolean waiting) {
    super(message);
    this.waiting = waiting;
    this.owner = owner;
  }

  public static LoadInTheWay running(String owner) {
    return new LoadInTheWay(
        "Nothing was started: " + owner + " is running in this project.", owner, false);
  }

  static LoadInTheWay waiting(Load load) {
    return new LoadInTheWay(
        "Nothing was started: load "
            + load.id()
            + " is waiting for an operator. See why with: starwright tasks",
        "load " + load.id(),
        true);
  }

  /** The load or the command that is in the way. */
  public String owner() {
    return owner;
  }

  public boolean isWaiting() {
    return waiting;
  }
}
