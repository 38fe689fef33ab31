package io.starwright.warehouse.postgres;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * Work for one connection that nobody needs to wait for, done in order on a thread of its own.
 * DuckDB can then get the next rows ready while the server takes in the last ones, or builds an
 * index.
 */
final class Pipeline implements AutoCloseable {

  private static final int MOST_BYTES =
      (int) Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(task -> new Thread(task, "warehouse-pipeline"));
  private final Semaphore room = new Semaphore(MOST_BYTES);
  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

  /**
   * Queues a task that holds some bytes. Once one has failed, the rest are dropped, and this fails
   * as it did.
   */
  void add(int bytes, Runnable task) {
    if (last.isCompletedExceptionally()) {
      await();
    }
    int held = Math.min(bytes, MOST_BYTES);
    room.acquireUninterruptibly(held);
    last = last.thenRunAsync(task, thread).whenComplete((done, failure) -> room.release(held));
  }

  /** Waits for all tasks, and fails as the first one did that has failed. */
  void await() {
    try {
      last.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      last = CompletableFuture.completedFuture(null);
    }
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
