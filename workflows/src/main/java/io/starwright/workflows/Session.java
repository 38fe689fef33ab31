package io.starwright.workflows;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Project;
import io.starwright.routes.Progress;
import io.starwright.routes.Routes;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One command's ownership of a project: its lock, and its warehouse and engines, each opened when
 * it is first needed. Opening the warehouse also clears up after a command that was killed.
 */
public final class Session implements AutoCloseable {

  private static final String KILLED =
      "The process ended before the load did: it was killed, or the machine went down.";

  private final Project project;
  private final Flow flow;
  private final Progress progress;
  private final ProjectLock lock;
  private final Path scratch;
  private volatile @Nullable Warehouse warehouse;
  private volatile boolean cancelled;
  private @Nullable CompletableFuture<Routes> routes;
  private @Nullable CompletableFuture<WorkflowEngine> engine;

  /**
   * Takes the project over.
   *
   * @throws LoadInTheWay if another command has it
   */
  public Session(Project project, String command, Flow flow, Progress progress) {
    this.project = project;
    this.flow = flow;
    this.progress = progress;
    this.lock = new ProjectLock(project, "starwright " + command);
    this.scratch = project.stateFolder().resolve("work");
    Disk.delete(scratch);
  }

  public Project project() {
    return project;
  }

  Progress progress() {
    return progress;
  }

  Path scratch() {
    return Disk.createFolder(scratch);
  }

  void announce(Load load) {
    lock.announce("load " + load.id());
  }

  /** Starts Flowable and Camel on threads of their own, since both take a while. */
  void startEngines() {
    if (engine == null) {
      CompletableFuture<Routes> starting = inBackground("camel", () -> new Routes(flow.routes()));
      routes = starting;
      engine =
          inBackground(
              "flowable",
              () ->
                  new WorkflowEngine(project.stateFolder(), flow, new RouteCaller(starting::join)));
    }
  }

  private static <T> CompletableFuture<T> inBackground(String name, Supplier<T> start) {
    return CompletableFuture.supplyAsync(start, task -> new Thread(task, "start-" + name).start());
  }

  WorkflowEngine engine() {
    startEngines();
    return requireNonNull(engine).join();
  }

  Routes routes() {
    startEngines();
    return requireNonNull(routes).join();
  }

  public Warehouse warehouse() {
    Warehouse open = warehouse;
    if (open == null) {
      open = Warehouse.open(project, scratch(), progress::notice);
      warehouse = open;
      open.onStatement(progress::statement);
      // This command has the lock, so no load that is marked as running can be.
      for (Load load : open.loads().with(Load.Status.RUNNING)) {
        open.loads().fail(load.id(), KILLED);
        progress.notice(
            "Load "
                + load.id()
                + " was cut short and published nothing. It is now marked as failed.");
      }
      if (cancelled) {
        open.cancel();
      }
    }
    return open;
  }

  void closeWarehouse() {
    Warehouse open = warehouse;
    warehouse = null;
    if (open != null) {
      open.close();
    }
  }

  /**
   * After an error that has left DuckDB unusable, such as a full disk: opens it afresh, and records
   * the load's failure.
   */
  Warehouse reopenWarehouse(int loadId, String cause) {
    closeWarehouse();
    Disk.delete(scratch);
    try {
      Warehouse open = Warehouse.open(project, scratch(), progress::notice);
      warehouse = open;
      open.loads().fail(loadId, cause);
      return open;
    } catch (LoadFailure | UncheckedIOException e) {
      throw new LoadFailure(
          "Load "
              + loadId
              + " ended with: "
              + cause
              + "\n"
              + "The warehouse is whole. The next command will say whether the load is published.",
          e);
    }
  }

  /**
   * The load that waits for an operator, if one does. Flowable commits on its own, so the two
   * stores are brought to agree.
   */
  Optional<Load> waitingLoad() {
    Optional<Load> waiting = warehouse().loads().with(Load.Status.WAITING).stream().findFirst();
    if (waiting.isPresent() && engine().retain(Set.of(waiting.get().id())).isEmpty()) {
      warehouse()
          .loads()
          .fail(
              waiting.get().id(),
              "The workflow store no longer has the task that the load waited at.");
      return Optional.empty();
    }
    return waiting;
  }

  /** Fails if a load waits: its work was computed from the warehouse as it is now. */
  public void requireNoWaitingLoad() {
    waitingLoad()
        .ifPresent(
            load -> {
              throw LoadInTheWay.waiting(load);
            });
  }

  /** From another thread: makes the work under way end soon, with nothing published. */
  public void cancel() {
    cancelled = true;
    Warehouse open = warehouse;
    if (open != null) {
      open.cancel();
    }
  }

  boolean isCancelled() {
    return cancelled;
  }

  /** Lets go of the workflow store, so that its file can be copied or replaced. */
  void stopEngines() {
    List<CompletableFuture<?>> stopping = new ArrayList<>();
    if (engine != null) {
      stopping.add(engine.thenAccept(WorkflowEngine::close));
    }
    if (routes != null) {
      stopping.add(routes.thenAccept(Routes::close));
    }
    engine = null;
    routes = null;
    // An engine that failed to start has been reported by whatever needed it.
    stopping.forEach(future -> future.exceptionally(failure -> null).join());
  }

  @Override
  public void close() {
    CompletableFuture<Boolean> stopped =
        inBackground(
            "stop",
            () -> {
              stopEngines();
              return true;
            });
    try {
      closeWarehouse();
    } finally {
      stopped.join();
      try (lock) {
        Disk.delete(scratch);
      }
    }
  }
}
