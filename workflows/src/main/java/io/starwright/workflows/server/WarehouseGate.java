package io.starwright.workflows.server;

import io.starwright.config.model.Project;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.sql.Home;
import io.starwright.warehouse.sql.LoadFailure;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets a server's threads share the warehouse's file. The system's lock on it belongs to the whole
 * process, and closing any handle drops it, so the file must never be open twice.
 */
final class WarehouseGate implements AutoCloseable {
  private static final Duration BRIEFLY = Duration.ofMillis(100);

  private static final Duration FOR_A_LOAD = Duration.ofSeconds(10);

  private final ReentrantLock lock = new ReentrantLock(true);
  private final Condition changed = lock.newCondition();
  private boolean claimed;
  private @Nullable Warehouse shared;
  private @Nullable WarehouseSettings settings;
  private @Nullable Home home;

  /** The same one is kept while the settings stand, since it may hold a connection. */
  synchronized Home homeOf(Project project) {
    if (home == null || !project.warehouse().equals(settings)) {
      close();
      settings = project.warehouse();
      home = Warehouse.homeOf(project);
    }
    return home;
  }

  @Override
  public synchronized void close() {
    Optional.ofNullable(home).ifPresent(Home::close);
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
    return read(project, () -> claimed && shared == null, BRIEFLY, reader);
  }

  /** The same for a reader who confines its database, and so cannot share that of a load. */
  <T> T readAlone(Project project, Function<Warehouse, T> reader) {
    return read(project, () -> claimed, FOR_A_LOAD, reader);
  }

  private <T> T read(
      Project project, BooleanSupplier isBusy, Duration patience, Function<Warehouse, T> reader) {
    if (!homeOf(project).isExclusive()) {
      try (Warehouse warehouse = open(project)) {
        return reader.apply(warehouse);
      }
    }
    lock.lock();
    try {
      for (long left = patience.toNanos(); isBusy.getAsBoolean(); left = changed.awaitNanos(left)) {
        if (left <= 0) {
          throw new LoadFailure("The warehouse is busy just now. Try again in a moment.");
        }
      }
      try (Warehouse warehouse = shared != null ? shared.reader() : open(project)) {
        return reader.apply(warehouse);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LoadFailure("The server is stopping.", e);
    } finally {
      lock.unlock();
    }
  }

  private static Warehouse open(Project project) {
    return Warehouse.openToRead(
        project, project.stateFolder().resolve("spill"), Duration.ZERO, notice -> {});
  }

  /** Whether a load could open the warehouse now. */
  boolean isFree(Project project) {
    lock.lock();
    try {
      return !claimed && homeOf(project).isFree();
    } finally {
      lock.unlock();
    }
  }
}
