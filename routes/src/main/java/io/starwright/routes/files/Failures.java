package io.starwright.routes.files;

import io.starwright.config.model.Link;
import io.starwright.config.reading.InvalidProjectException;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Puts a failure in words for the user. */
public final class Failures {

  private Failures() {}

  /** The message of the failure that Starwright raised, whichever engine has wrapped it since. */
  public static String describe(Throwable failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof InvalidProjectException) {
        return String.valueOf(cause.getMessage());
      }
      if (cause instanceof LoadFailure ours) {
        return ours.getMessage().startsWith("Out of Memory Error")
            ? ours.getMessage().lines().findFirst().orElseThrow() + " Raise warehouse.memory."
            : ours.getMessage();
      }
      root = cause;
    }
    if (root instanceof OutOfMemoryError) {
      return "Java has run out of memory. Give it more, such as with STARWRIGHT_OPTS=-Xmx4g.";
    }
    if (root instanceof StackOverflowError) {
      return "Something is nested too deep for Java's stack. Simplify it, or set"
          + " STARWRIGHT_OPTS=-Xss16m.";
    }
    if (root instanceof AccessDeniedException) {
      return "no permission for " + root.getMessage();
    }
    if (root instanceof NoSuchFileException) {
      return "there is no " + root.getMessage();
    }
    return Link.withBareAddresses(
        root instanceof IOException && root.getMessage() != null
            ? root.getMessage()
            : root.toString());
  }
}
