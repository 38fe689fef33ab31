package io.starwright.routes.source;

import io.starwright.config.model.Link;
import io.starwright.routes.progress.Progress;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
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
          throw new Outage(
              cause + (failures == 0 ? "" : " It was tried " + (failures + 1) + " times."));
        }
        Duration pause = Duration.ofSeconds(1L << Math.min(failures, 5));
        progress.notice(cause + " Trying again in " + pause.toSeconds() + " s.");
        LockSupport.parkNanos(pause.toNanos());
        requireNotCancelled.run();
      }
    }
  }

  /**
   * What to throw for a database's failure that may pass: a lost connection, a server that is
   * starting, stopping or full, or a conflict with a writer. Any other is thrown as a refusal.
   */
  IOException classify(String subject, SQLException failure) {
    if (failure instanceof SQLTransientException
        || failure instanceof SQLRecoverableException
        || String.valueOf(failure.getSQLState())
            .matches("08(?!004)...|57P0.|53300|55006|40...|70100")) {
      return new IOException(subject + failure.getMessage(), failure);
    }
    throw refusal(subject + failure.getMessage());
  }

  /** The failure has no cause, since that may quote a secret. */
  LoadFailure refusal(String finding) {
    return new LoadFailure(describe(finding));
  }

  private String describe(String finding) {
    return "The source " + source + " (" + link + ") cannot be read: " + link.explain(finding);
  }
}
