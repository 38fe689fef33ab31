package io.starwright.workflows.server;

import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.LoadInTheWay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Does a server's jobs one at a time, in the order in which they came. */
final class JobQueue implements AutoCloseable {
  private static final int REMEMBERED = 100;
  private static final int MOST_QUEUED = 1000;

  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(task -> new Thread(task, "jobs"));
  private final List<Job<?>> jobs = new ArrayList<>();

  /** The recent jobs, oldest first. */
  synchronized List<Job<?>> jobs() {
    return List.copyOf(jobs);
  }

  /**
   * Queues a job, unless a load is running or about to.
   *
   * @throws LoadInTheWay if one is
   */
  synchronized <T> Job<T> submitIfNoLoad(Job<T> job, Supplier<T> work) {
    jobs.stream()
        .filter(other -> !other.isOver() && other.weight() == Job.Weight.LOAD)
        .findFirst()
        .ifPresent(other -> {
          throw LoadInTheWay.running(
              other.load().map(load -> "load " + load.id()).orElse(other.title())
                  + " (started by "
                  + other.by()
                  + ")");
        });
    return submit(job, work);
  }

  synchronized <T> Job<T> submit(Job<T> job, Supplier<T> work) {
    if (worker.isShutdown()) {
      throw new LoadFailure("The server is stopping.");
    }
    if (jobs.stream().filter(other -> !other.isOver()).count() >= MOST_QUEUED) {
      throw new LoadFailure(
          MOST_QUEUED + " jobs are waiting already. Try again when some are done.");
    }
    if (jobs.size() >= REMEMBERED) {
      jobs.stream().filter(Job::isOver).findFirst().ifPresent(jobs::remove);
    }
    jobs.add(job);
    worker.execute(() -> {
      try {
        if (job.start()) {
          job.outcome().complete(work.get());
        }
      } catch (RuntimeException | Error e) {
        job.outcome().completeExceptionally(e);
      }
    });
    return job;
  }

  /**
   * Cancels the load that runs, and waits for the brief jobs, since people count on their
   * decisions.
   */
  @Override
  public void close() {
    synchronized (this) {
      worker.shutdown();
    }
    jobs().stream()
        .filter(job -> job.weight() == Job.Weight.LOAD && !job.isOver())
        .forEach(Job::cancel);
    jobs().forEach(job -> job.await(Duration.ofMinutes(1)));
  }

  /** Once closed: waits for the last job, however long that takes. */
  void drain() {
    jobs().forEach(job -> job.outcome().handle((result, failure) -> true).join());
  }
}
