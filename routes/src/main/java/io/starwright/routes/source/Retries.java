package io.starwright.routes.source;

import io.starwright.config.model.Link;
import io.starwright.routes.Progress;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Tries something on another machine again, a bounded number of times, with a pause that doubles.
 */
record Retries(String source, Link link, Progress progress, Runnable requireNotCancelled) {

  /** Something that throws {@link IOException} if it may work the next time. */
  @FunctionalInterface
  interface Attempt<T> {
    T make() throws IOException;
  }

  <T> T run(Attempt<T> attempt) {
    for (int failures = 0; ; failures++) {
      try {
        return attempt.make();
      } catch (IOException e) {
        String cause = describe(String.valueOf(e.getMessage()));
        if (failures == link.retries()) {
          throw new LoadFailure(
              cause + (failures == 0 ? "" : " It was tried " + (failures + 1) + " times."));
        }
        Duration pause = Duration.ofSeconds(1L << Math.min(failures, 5));
        progress.notice(cause + " Trying again in " + pause.toSeconds() + " s.");
        LockSupport.parkNanos(pause.toNanos());
        requireNotCancelled.run();
      }
    }
  }

  /** The failure has no cause, since that may quote a secret. */
  LoadFailure refusal(String finding) {
    return new LoadFailure(describe(finding));
  }

  private String describe(String finding) {
    return "The source "
        + source
        + " ("
        + link
        + ") cannot be read: "
        + link.scrub(finding).strip().replaceFirst("\\.?$", ".");
  }
}
