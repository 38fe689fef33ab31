package io.starwright.warehouse.sql;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * While one of these is open, an empty DuckDB is always started ahead of need. Starting one takes
 * as long as a small query, and a server would do it for each.
 */
public final class SpareDuckDb implements AutoCloseable {

  private static @Nullable CompletableFuture<DuckDbDatabase> spare;

  public SpareDuckDb() {
    discard(exchange(startOne()));
  }

  private static CompletableFuture<DuckDbDatabase> startOne() {
    return CompletableFuture.supplyAsync(
        DuckDb::start, task -> new Thread(task, "spare-duckdb").start());
  }

  private static synchronized Optional<CompletableFuture<DuckDbDatabase>> exchange(
      @Nullable CompletableFuture<DuckDbDatabase> next) {
    Optional<CompletableFuture<DuckDbDatabase>> earlier = Optional.ofNullable(spare);
    spare = next;
    return earlier;
  }

  /** The one that is ready or on its way, if any is kept. */
  static synchronized Optional<CompletableFuture<DuckDbDatabase>> take() {
    return spare == null ? Optional.empty() : exchange(startOne());
  }

  private static void discard(Optional<CompletableFuture<DuckDbDatabase>> unused) {
    unused.ifPresent(starting -> starting.join().close());
  }

  @Override
  public void close() {
    discard(exchange(null));
  }
}
