package io.starwright.workflows;

import io.starwright.config.model.ClusterSettings;
import io.starwright.config.model.Project;
import io.starwright.config.reading.InvalidProjectException;
import io.starwright.routes.Routes;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.postgres.Lease;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One process's hold on a project: its {@link Tenure}, and its engines, which start when they are
 * first needed. A command has it for one {@link Session}, and a server for many.
 */
public final class Ownership implements AutoCloseable {
  private final Project project;
  private final Tenure tenure;
  private final TaskBoard tasks = new TaskBoard(this);
  private @Nullable CompletableFuture<WorkflowEngine> engine;
  private @Nullable CompletableFuture<Routes> routes;
  private Map<String, String> ownRoutes = Map.of();

  /**
   * Takes the project over, or joins its cluster.
   *
   * @param node null unless this is a server of a cluster
   * @throws LoadInTheWay if another process has it
   */
  public Ownership(Project project, String command, ClusterSettings.@Nullable Member node) {
    this.project = project;
    this.tenure =
        Membership.of(project, node)
            .map(Tenure.class::cast)
            .orElseGet(() -> new ProjectLock(project, "starwright " + command));
  }

  public Optional<Membership> membership() {
    return tenure instanceof Membership membership ? Optional.of(membership) : Optional.empty();
  }

  /** Where the process keeps the files that no other reads. */
  public Path ownFolder() {
    return tenure.ownFolder();
  }

  public TaskBoard tasks() {
    return tasks;
  }

  void announce(Load load) {
    tenure.announce(load);
  }

  static <T> CompletableFuture<T> inBackground(String name, Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task, name).start());
  }

  /** Waits for something that has started in the background, and fails as it did. */
  static <T> T await(CompletableFuture<T> started) {
    try {
      return started.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  synchronized CompletableFuture<WorkflowEngine> engine() {
    if (engine == null || engine.isCompletedExceptionally()) {
      engine = inBackground("start-flowable", this::startEngine);
    }
    return engine;
  }

  /** Two engines that find no tables would both make them. */
  private WorkflowEngine startEngine() {
    return Lease.exclusively(
        project,
        Lease.Duty.SET_UP,
        () -> new WorkflowEngine(WorkflowStore.of(project), project.stateFolder().toString()));
  }

  /** The routes of a load, started afresh if the project's own have changed. */
  synchronized CompletableFuture<Routes> routes(Map<String, String> own) {
    if (routes == null || routes.isCompletedExceptionally() || !own.equals(ownRoutes)) {
      finish(routes == null ? null : routes.thenAccept(Routes::close));
      ownRoutes = own;
      routes = inBackground("start-camel", () -> Routes.forLoads(own));
    }
    return routes;
  }

  /**
   * The routes as they are, for work that needs none of the project's own and must not stop those.
   */
  synchronized CompletableFuture<Routes> anyRoutes() {
    return routes(routes == null || routes.isCompletedExceptionally() ? Map.of() : ownRoutes);
  }

  /**
   * Starts both engines, so that the first load need not wait for them. A route that brings files
   * may be what starts that load.
   */
  public void warmUp(Consumer<String> notices) {
    CompletableFuture<WorkflowEngine> starting = engine();
    try {
      await(routes(Flow.of(project).routes()));
    } catch (InvalidProjectException e) {
      // The console and the deadlines must be there to tell of it.
      notices.accept("No load can run until this is mended. " + e.getMessage());
    }
    await(starting);
  }

  synchronized boolean hasEngine() {
    return engine != null && !engine.isCompletedExceptionally();
  }

  /** Does something short, during which the engine neither stops nor does another such thing. */
  synchronized void withEngine(Consumer<WorkflowEngine> work) {
    work.accept(await(engine()));
  }

  /** The same for a change to the tasks, which no other process of a cluster may be making. */
  void changeTasks(Consumer<WorkflowEngine> work) {
    Lease.runExclusively(project, Lease.Duty.TASKS, () -> withEngine(work));
  }

  /** Lets go of the workflow store for a while, so that its file can be copied or replaced. */
  synchronized void withoutEngines(Runnable work) {
    stopEngines();
    work.run();
  }

  synchronized void stopEngines() {
    CompletableFuture<?> flowable =
        engine == null ? null : engine.thenAccept(WorkflowEngine::close);
    CompletableFuture<?> camel = routes == null ? null : routes.thenAccept(Routes::close);
    engine = null;
    routes = null;
    finish(flowable);
    finish(camel);
  }

  /** An engine that failed to start has been reported by whatever needed it. */
  private static void finish(@Nullable CompletableFuture<?> stopping) {
    if (stopping != null) {
      stopping.exceptionally(failure -> null).join();
    }
  }

  @Override
  public void close() {
    try (tenure) {
      stopEngines();
    }
  }
}
