package io.starwright.ops.access;

import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.sql.LoadFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Slows the guessing of passwords: after a few failures, a name must rest between attempts. */
public final class SignInThrottle {
  private static final int FREE_ATTEMPTS = 5;
  private static final Duration REST = Duration.ofSeconds(30);
  private static final Duration MEMORY = Duration.ofMinutes(15);

  private record Attempts(int count, Instant last) {}

  private final Map<String, Attempts> attempts = new HashMap<>();

  /**
   * Counts an attempt as a failure until it has {@link #succeeded}, so that many at once gain
   * nothing.
   *
   * @throws LoadFailure if the name must rest
   */
  public synchronized void attempt(String name) {
    attempts.values().removeIf(old -> old.last().plus(MEMORY).isBefore(Instant.now()));
    Attempts earlier = attempts.getOrDefault(keyOf(name), new Attempts(0, Instant.EPOCH));
    if (earlier.count() >= FREE_ATTEMPTS && earlier.last().plus(REST).isAfter(Instant.now())) {
      throw new LoadFailure(
          "Too many attempts have failed. Try again in " + REST.toSeconds() + " seconds.");
    }
    attempts.put(keyOf(name), new Attempts(earlier.count() + 1, Instant.now()));
  }

  public synchronized void succeeded(String name) {
    attempts.remove(keyOf(name));
  }

  /** Folds case as the search for an account does. */
  private static String keyOf(String name) {
    return Checksums.of(
        name.strip()
            .codePoints()
            .map(Character::toUpperCase)
            .map(Character::toLowerCase)
            .mapToObj(Character::toString)
            .collect(joining()));
  }
}
