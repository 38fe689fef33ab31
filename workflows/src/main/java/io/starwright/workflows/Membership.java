package io.starwright.workflows;

import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.ClusterSettings;
import io.starwright.config.model.Downstream;
import io.starwright.config.model.Project;
import io.starwright.routes.files.Fence;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.postgres.Lease;
import io.starwright.warehouse.postgres.Turn;
import io.starwright.warehouse.postgres.Turns;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One process's place in a cluster, be it a node's or a command's. Its {@link Lease} admits it to
 * the database and its {@link Fence} to the state folder. It changes the warehouse only during its
 * {@link Turn}, before which it takes both from every process that has fallen silent.
 */
public final class Membership implements Tenure {
  private final Project project;
  private final ClusterSettings settings;
  private final Lease lease;
  private final Turns turns;
  private final Fence fence;
  private final ScheduledExecutorService heart =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "lease"));
  private @Nullable Runnable interrupt;

  /**
   * Joins the project's cluster, if it has one.
   *
   * @param node null for a command
   */
  public static Optional<Membership> of(Project project, ClusterSettings.@Nullable Member node) {
    ClusterSettings settings = project.operations().cluster();
    if (settings == null) {
      return Optional.empty();
    }
    Lease lease =
        Lease.take(
            project.warehouse().ledgerServer().orElseThrow().link(),
            settings.lease(),
            node == null ? null : node.toString());
    Membership membership;
    try {
      membership = new Membership(project, settings, lease);
    } catch (RuntimeException e) {
      lease.close();
      throw e;
    }
    try {
      ProjectLock.establishFormat(project.stateFolder());
    } catch (RuntimeException e) {
      membership.close();
      throw e;
    }
    return Optional.of(membership);
  }

  @SuppressWarnings(
      "FutureReturnValueIgnored") // A beat fails only with the lease, and is then the last.
  private Membership(Project project, ClusterSettings settings, Lease lease) {
    this.project = project;
    this.settings = settings;
    this.lease = lease;
    this.turns = new Turns(lease);
    this.fence = new Fence(project.stateFolder(), lease.id());
    heart.scheduleWithFixedDelay(this::beat, 0, 1, TimeUnit.SECONDS);
    // On a thread of its own, since to cancel a statement is to call a database that may be out of
    // reach.
    lease
        .whenEnded()
        .thenRunAsync(this::interrupt, task -> new Thread(task, "lease-ended").start());
  }

  private void beat() {
    lease.renew();
    lease.endOthers();
    if (ownTurn().filter(Turn::isCancelled).isPresent()) {
      interrupt();
    }
  }

  /**
   * Names what ends the work under way, should the lease end or somebody on another node cancel it.
   */
  synchronized void onInterrupt(@Nullable Runnable action) {
    interrupt = action;
  }

  private synchronized void interrupt() {
    Optional.ofNullable(interrupt).ifPresent(Runnable::run);
    interrupt = null;
  }

  public ClusterSettings settings() {
    return settings;
  }

  public Lease lease() {
    return lease;
  }

  public Turns turns() {
    return turns;
  }

  @Override
  public Path ownFolder() {
    return fence.ownFolder();
  }

  /** The servers that are running, the longest there first. */
  public List<Lease.Holder> nodes() {
    return lease.holders().stream().filter(holder -> holder.node() != null).toList();
  }

  public Optional<Turn> ownTurn() {
    return turns.current().filter(turn -> turn.lease() == lease.id());
  }

  /**
   * Waits for the turn, which lasts until {@link Turns#finish}.
   *
   * @param meanwhile is given each turn that is in the way, again and again. It may end the wait by
   *     failing
   * @throws LoadInTheWay if both that turn and this one are long
   */
  public void awaitTurn(Project model, Turn.Claim claim, Consumer<Turn> meanwhile) {
    requireSameCluster(model);
    while (!turns.take(claim)) {
      turns
          .current()
          .ifPresent(other -> {
            if (claim.isLong() && other.claim().isLong()) {
              throw LoadInTheWay.running(other.describe());
            }
            meanwhile.accept(other);
          });
      LockSupport.parkNanos(Lease.POLL.toNanos());
    }
    shutOthersOut(model);
  }

  /** Takes a turn that its process has left unfinished, unless another has been quicker. */
  public boolean inherit(Project model, Turn abandoned) {
    requireSameCluster(model);
    boolean isTaken = turns.inherit(abandoned);
    if (isTaken) {
      shutOthersOut(model);
    }
    return isTaken;
  }

  /**
   * A command that finds no node to finish the work of one that has died clears up after it, as it
   * would without a cluster.
   */
  void clearIfUnattended(Project model) {
    lease.endOthers();
    turns
        .current()
        .filter(turn -> turn.isAbandoned() && nodes().isEmpty() && inherit(model, turn))
        .ifPresent(turn -> turns.finish());
  }

  /** The lease guards only the database that it was taken in. */
  private void requireSameCluster(Project model) {
    if (model.operations().cluster() == null || !databaseOf(model).equals(databaseOf(project))) {
      throw new LoadFailure(
          "The model has left its cluster, or moved its warehouse. Restart the nodes.");
    }
  }

  private static Optional<String> databaseOf(Project model) {
    return model.warehouse().ledgerServer().map(server -> server.link().toString());
  }

  private void shutOthersOut(Project model) {
    try {
      while (!lease.endOthers()) {
        LockSupport.parkNanos(Lease.POLL.toNanos());
      }
      fence.shutOutAllBut(() -> lease.holders().stream().map(Lease.Holder::lease).collect(toSet()));
      fence.watch(
          model.downstream().receivers().stream()
              .flatMap(receiver ->
                  receiver instanceof Downstream.Export export
                      ? Stream.of(export.folder())
                      : Stream.empty())
              .toList());
    } catch (RuntimeException e) {
      // That passes the turn on, and with it whatever was to be finished.
      lease.end();
      throw e;
    }
  }

  @Override
  public void announce(Load load) {
    turns.note(load);
  }

  @Override
  public void close() {
    heart.shutdown();
    try (lease) {
      fence.close();
    }
  }
}
