package io.starwright.workflows.server;

import io.starwright.config.model.Project;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.query.Queries;
import io.starwright.warehouse.sql.Home;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a server's threads share the warehouse's file. The system's lock on it belongs to the whole
 * process, and closing any handle drops it, so the file must never be open twice.
 */
final class WarehouseGate implements AutoCloseable {
  private static final Duration BRIEFLY = Duration.ofMillis(100);

  private static final Duration FOR_A_LOAD = Duration.ofSeconds(10);

  /** Queries come in bursts, and to open the file takes longer than an aggregate does to answer. */
  private static final Duration LINGER = Duration.ofSeconds(2);

  /** The file, open to read and confined, until a moment after its last query. */
  private record Lingering(Project project, Warehouse warehouse, Queries queries) {}

  private final ReentrantLock lock = new ReentrantLock(true);
  private final Condition changed = lock.newCondition();
  private boolean claimed;
  private @Nullable Lingering lingering;
  private long lastQuery;
  private @Nullable Warehouse shared;
  private @Nullable WarehouseSettings settings;
  private @Nullable Home home;
  private final Path spill;

  WarehouseGate(Path ownFolder) {
    this.spill = ownFolder.resolve("spill");
  }

  /** The same one is kept while the settings stand, since it may hold a connection. */
  synchronized Home homeOf(Project project) {
    if (home == null || !project.warehouse().equals(settings)) {
      Optional.ofNullable(home).ifPresent(Home::close);
      settings = project.warehouse();
      home = Warehouse.homeOf(project);
    }
    return home;
  }

  @Override
  public void close() {
    release();
    synchronized (this) {
      Optional.ofNullable(home).ifPresent(Home::close);
    }
  }

  /** Keeps readers out, once the one that is in has left. */
  void claim() {
    change(true, null);
  }

  /** Lets readers in through a warehouse that is open. */
  void share(Warehouse warehouse) {
    change(true, warehouse);
  }

  void release() {
    change(false, null);
  }

  private void change(boolean isClaimed, @Nullable Warehouse open) {
    lock.lock();
    try {
      letGo();
      claimed = isClaimed;
      shared = open;
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Reads what is published.
   *
   * @throws LoadFailure if the file cannot be had just now
   */
  <T> T read(Project project, Function<Warehouse, T> reader) {

    if (!homeOf(project).isExclusive()) {
      try (Warehouse warehouse = open(project)) {
        return reader.apply(warehouse);
      }
    }
    return inTurn(
        () -> claimed && shared == null,
        BRIEFLY,
        () -> {
          letGo();
          try (Warehouse warehouse = shared != null ? shared.reader() : open(project)) {
            return reader.apply(warehouse);
          }
        });
  }

  /**
   * The same for a user's query, which confines its database, and so cannot share that of a load.
   */
  <T> T query(Project project, Function<Queries, T> question) {
    return homeOf(project).isExclusive()
        ? inTurn(() -> claimed, FOR_A_LOAD, () -> queryLingering(project, question))
        : read(project, warehouse -> question.apply(warehouse.queries()));
  }

  private <T> T queryLingering(Project project, Function<Queries, T> question) {
    if (lingering == null || !lingering.project().equals(project)) {
      letGo();
      Warehouse warehouse = open(project);
      try {
        lingering = new Lingering(project, warehouse, warehouse.queries());
      } catch (RuntimeException e) {
        warehouse.close();
        throw e;
      }
    }
    try {
      return question.apply(lingering.queries());
    } catch (RuntimeException e) {
      letGo();
      throw e;
    } finally {
      long query = ++lastQuery;
      CompletableFuture.delayedExecutor(LINGER.toMillis(), TimeUnit.MILLISECONDS)
          .execute(() -> letGoAfter(query));
    }
  }

  private void letGoAfter(long query) {
    lock.lock();
    try {
      if (query == lastQuery) {
        letGo();
      }
    } finally {
      lock.unlock();
    }
  }

  private void letGo() {
    Optional<Lingering> open = Optional.ofNullable(lingering);
    lingering = null;
    open.ifPresent(reader -> reader.warehouse().close());
  }

  private <T> T inTurn(BooleanSupplier isBusy, Duration patience, Supplier<T> work) {
    lock.lock();
    try {
      for (long left = patience.toNanos(); isBusy.getAsBoolean(); left = changed.awaitNanos(left)) {
        if (left <= 0) {
          throw new LoadFailure("The warehouse is busy just now. Try again in a moment.");
        }
      }
      return work.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LoadFailure("The server is stopping.", e);
    } finally {
      lock.unlock();
    }
  }

  private Warehouse open(Project project) {
    return Warehouse.openToRead(project, spill, Duration.ZERO, notice -> {});
  }

  /** Whether a load could open the warehouse now. */
  boolean isFree(Project project) {
    lock.lock();
    try {
      letGo();
      return !claimed && homeOf(project).isFree();
    } finally {
      lock.unlock();
    }
  }
}
