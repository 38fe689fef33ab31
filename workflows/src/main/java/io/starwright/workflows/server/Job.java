package io.starwright.workflows.server;

import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.sql.LoadFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A piece of work that a server has been asked for. */
public final class Job<T> {
  /** How far it has come. */
  public enum State {
    QUEUED,
    RUNNING,
    DONE,
    FAILED;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Whether it can take long, and so stands in the way of another that can. */
  enum Weight {
    LOAD,
    BRIEF
  }

  private final String id = UUID.randomUUID().toString();
  private final String title;
  private final String by;
  private final Weight weight;
  private final CompletableFuture<T> outcome = new CompletableFuture<>();
  private final CompletableFuture<Boolean> beginning = new CompletableFuture<>();
  private volatile @Nullable Instant started;
  private volatile @Nullable Load load;
  private @Nullable Runnable interrupt;
  private boolean cancelled;

  Job(String title, String by, Weight weight) {
    this.title = title;
    this.by = by;
    this.weight = weight;
  }

  public String id() {
    return id;
  }

  public String title() {
    return title;
  }

  public String by() {
    return by;
  }

  Weight weight() {
    return weight;
  }

  CompletableFuture<T> outcome() {
    return outcome;
  }

  public State state() {
    return outcome.isCompletedExceptionally()
        ? State.FAILED
        : outcome.isDone() ? State.DONE : started == null ? State.QUEUED : State.RUNNING;
  }

  public boolean isOver() {
    return outcome.isDone();
  }

  public Optional<T> result() {
    return state() == State.DONE ? Optional.of(outcome.join()) : Optional.empty();
  }

  public Optional<Throwable> failure() {
    return state() == State.FAILED
        ? Optional.of(outcome.handle((result, failure) -> failure).join())
        : Optional.empty();
  }

  Optional<Instant> started() {
    return Optional.ofNullable(started);
  }

  /** The load that it has begun or taken up, as it stood then. */
  public Optional<LoadSummary> load() {
    return Optional.ofNullable(load)
        .map(begun ->
            new LoadSummary(
                new Load(
                    begun.id(),
                    begun.asOf(),
                    Load.Status.RUNNING,
                    begun.kind(),
                    begun.options(),
                    null,
                    null),
                by,
                started().orElseThrow(),
                null,
                1,
                0,
                0,
                0));
  }

  void began(Load begun) {
    load = begun;
    beginning.complete(true);
  }

  /** Has something done when it begins a load, and when it ends. */
  @SuppressWarnings("FutureReturnValueIgnored") // A listener's failure is not the job's.
  public void onChange(Runnable listener) {
    beginning.thenRun(listener);
    outcome.whenComplete((result, failure) -> listener.run());
  }

  synchronized boolean isCancelled() {
    return cancelled;
  }

  /** Waits for its end, and says whether that has come. */
  public boolean await(Duration patience) {
    return outcome
        .handle((result, failure) -> true)
        .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  /** Waits for its end, however long that takes, and fails as it did. */
  public T join() {
    try {
      return outcome.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Marks its start, unless it has been cancelled. */
  synchronized boolean start() {
    started = Instant.now();
    return !cancelled;
  }

  /** Names what makes the work under way end soon. */
  synchronized void onCancel(Runnable action) {
    interrupt = action;
    if (cancelled) {
      action.run();
    }
  }

  public synchronized void cancel() {
    cancelled = true;
    if (started == null) {
      outcome.completeExceptionally(new LoadFailure("It was cancelled before it began."));
    } else if (interrupt != null) {
      interrupt.run();
    }
  }
}
