package io.starwright.ops.console;

import io.javalin.http.HttpStatus;
import io.starwright.config.reading.InvalidProjectException;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.WarehouseInUse;
import io.starwright.workflows.LoadInTheWay;

/** A request that is not answered as asked. The message is written for the user. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final HttpStatus status;

  Refusal(HttpStatus status, String message) {
    super(message);
    this.status = status;
  }

  static Refusal notFound(String what) {
    return new Refusal(HttpStatus.NOT_FOUND, "There is no " + what + ".");
  }

  /** The status that goes with any failure. */
  static HttpStatus statusOf(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return refusal.status;
    }
    if (failure instanceof LoadInTheWay || failure instanceof WarehouseInUse) {
      return HttpStatus.CONFLICT;
    }
    return failure instanceof LoadFailure || failure instanceof InvalidProjectException
        ? HttpStatus.UNPROCESSABLE_CONTENT
        : HttpStatus.INTERNAL_SERVER_ERROR;
  }

  static String messageOf(Throwable failure) {
    return failure instanceof Refusal
        ? String.valueOf(failure.getMessage())
        : Failures.describe(failure);
  }
}
