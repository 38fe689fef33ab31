package io.starwright.warehouse.overview;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a table last got new content.
 *
 * @param last null if it never has
 * @param staleAt from when it counts as stale; null if its source sets no limit
 */
public record Freshness(String table, @Nullable Delivered last, @Nullable Instant staleAt) {

  /** A load that brought a table new content. */
  public record Delivered(int loadId, Instant asOf, Instant loadedAt, long rowsWritten) {}

  public boolean isStale() {
    return staleAt != null && staleAt.isBefore(Instant.now());
  }
}
