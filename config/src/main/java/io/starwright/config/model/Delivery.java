package io.starwright.config.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a source's files arrive, and what is kept of them.
 *
 * @param settle how long a file must have been left alone before it is read
 * @param staleAfter how long the source may bring nothing new; null for ever
 */
public record Delivery(Duration settle, @Nullable Duration staleAfter, Staging staging) {

  /** Whether the rows and files that were read stay, for people to look at. */
  public enum Staging {
    TEMPORARY,
    PERSISTENT
  }
}
