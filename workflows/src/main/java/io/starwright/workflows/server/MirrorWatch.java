package io.starwright.workflows.server;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.overview.Mirror;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether a server's {@link Mirror} agrees with the warehouse, and why it could not be made
 * to.
 */
final class MirrorWatch implements AutoCloseable {

  /** What the warehouse looked like when the mirror was taken. */
  private record Agreement(String stamp, UUID token) {}

  private final Mirror mirror;
  private final Supplier<String> stamp;
  private volatile @Nullable Agreement agreement;
  private volatile @Nullable String obstacle;

  /** Takes the way to the warehouse's present {@linkplain Home#stamp stamp}. */
  MirrorWatch(Mirror mirror, Supplier<String> stamp) {
    this.mirror = mirror;
    this.stamp = stamp;
  }

  Mirror mirror() {
    return mirror;
  }

  /** The warehouse is about to change. */
  void doubt() {
    agreement = null;
  }

  /** The mirror shows the warehouse as it is now. */
  void agree() {
    agree(stamp.get());
  }

  private void agree(String seen) {
    agreement = new Agreement(seen, UUID.randomUUID());
  }

  /** Stands for what the warehouse now holds; empty while that may be changing. */
  Optional<UUID> token() {
    return Optional.ofNullable(agreement)
        .filter(agreed -> agreed.stamp().equals(stamp.get()))
        .map(Agreement::token);
  }

  /**
   * Takes the mirror from a job's warehouse. The work is done whether or not people can see it yet,
   * so a failure is only shown.
   */
  boolean takeFrom(Warehouse warehouse) {
    return attempt(() -> warehouse.copyTo(mirror));
  }

  /**
   * Takes the mirror through a reader. The stamp comes first, so that a change in between is
   * noticed next time.
   */
  void takeThrough(Consumer<Consumer<Warehouse>> reading) {
    String seen = stamp.get();
    attempt(() -> {
      reading.accept(warehouse -> warehouse.requireLedger().copyTo(mirror));
      agree(seen);
    });
  }

  private boolean attempt(Runnable copying) {
    try {
      copying.run();
      obstacle = null;
    } catch (LoadFailure | UncheckedIOException e) {
      obstacle = Failures.describe(e);
    }
    return obstacle == null;
  }

  /** Why pages may be out of date, in sentences for people. */
  Optional<String> warning(Project project) {
    return Optional.ofNullable(obstacle)
        .map(cause ->
            cause
                + mirror
                    .taken()
                    .map(
                        taken -> " These pages show it as it was at " + project.format(taken) + ".")
                    .orElse(" These pages cannot show it yet."));
  }

  @Override
  public void close() {
    mirror.close();
  }
}
