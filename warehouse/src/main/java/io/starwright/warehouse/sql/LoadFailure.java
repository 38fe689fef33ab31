package io.starwright.warehouse.sql;

import static java.util.Objects.requireNonNull;

/**
 * A load, or another change to the warehouse, cannot go on. The message is written for the user.
 */
public class LoadFailure extends RuntimeException {

  private static final long serialVersionUID = 1L;

  public LoadFailure(String message) {
    super(message);
  }

  public LoadFailure(String message, Throwable cause) {
    super(message, cause);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
