package io.starwright.workflows;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.Project;
import io.starwright.config.reading.ProjectReader;
import io.starwright.config.syntax.Secrets;
import io.starwright.routes.Routes;
import io.starwright.routes.cache.Cache;
import io.starwright.routes.cache.CachedKeyMaps;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.Failures;
import io.starwright.routes.lineage.RunEvents;
import io.starwright.routes.mail.Letter;
import io.starwright.routes.progress.Progress;
import io.starwright.routes.source.CachedLookups;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.decision.Decisions;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.Mirror;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work on a project that this process owns. It opens the warehouse when that is first
 * needed, which also clears up after a command that was killed.
 */
public final class Session implements AutoCloseable {
  static final String KILLED =
      "The process ended before the load did: it was killed, or the machine went down.";

  /**
   * Who wants the work done, and under which model.
   *
   * @param reader reads the models that earlier loads ran under
   */
  public record Request(Project project, ProjectReader reader, String by, Progress progress) {}

  /** A server, which lets other threads follow the work and read the warehouse. */
  public interface Host {
    void began(Load load);

    /** From now on other threads may read the warehouse. */
    void share(Warehouse warehouse);

    /** They may not any more, as its file is about to be closed or replaced. */
    void reclaim();

    /** The work is over, and the warehouse about to be closed. */
    void finished(Warehouse warehouse);
  }

  private final Ownership ownership;
  private final Request request;
  private final Optional<Host> host;
  private final Path scratch;
  private volatile @Nullable Warehouse warehouse;
  private volatile boolean cancelled;
  private @Nullable Engines engines;
  private Optional<List<Backlog>> lastBacklog = Optional.empty();

  private record Engines(
      Flow flow, CompletableFuture<WorkflowEngine> workflows, CompletableFuture<Routes> routes) {}

  private Session(Ownership ownership, Request request, Optional<Host> host) {
    this.ownership = ownership;
    this.request = request;
    this.host = host;
    this.scratch = ownership.ownFolder().resolve("work");
    Disk.delete(scratch);
    ownership.membership().ifPresent(membership -> membership.onInterrupt(this::cancel));
  }

  /**
   * What a command does about other work in its cluster. Without one, any other process is in its
   * way.
   */
  public enum Manner {
    /** It waits for brief work, and is refused beside a load. */
    EXCLUSIVE,
    /** It waits for a load too. */
    PATIENT,
    /** It leaves the warehouse to the nodes, if there are any. */
    VISITING
  }

  /**
   * Takes the project over, for as long as the session lasts.
   *
   * @throws LoadInTheWay if another process has it
   */
  public static Session alone(Request request, String command, Manner manner) {
    Ownership ownership = new Ownership(request.project(), command, null);
    try {
      ownership
          .membership()
          .ifPresent(membership -> CommandTurn.await(membership, request, command, manner));
      return new Session(ownership, request, Optional.empty());
    } catch (RuntimeException e) {
      ownership.close();
      throw e;
    }
  }

  public static Session hosted(Request request, Ownership ownership, Host host) {
    return new Session(ownership, request, Optional.of(host));
  }

  public Project project() {
    return request.project();
  }

  String by() {
    return request.by();
  }

  Progress progress() {
    return request.progress();
  }

  Ownership ownership() {
    return ownership;
  }

  /** Reads a model that an earlier load ran under. */
  Project modelOf(String text) {
    return text.equals(Secrets.mask(project().text()))
        ? project()
        : request.reader().read(project().folder(), text);
  }

  Path scratch() {
    return Disk.createFolder(scratch);
  }

  void announce(Load load) {
    // A single server stays in others' way as itself, whichever load it runs.
    if (host.isEmpty() || ownership.membership().isPresent()) {
      ownership.announce(load);
    }
    host.ifPresent(server -> server.began(load));
  }

  /** Tells of a load, if the project asks for that. An event that is lost fails nothing. */
  void emit(RunEvents.State state, Project model, int loadId) {
    Downstream.Lineage lineage = project().downstream().lineage();
    if (lineage == null) {
      return;
    }
    List<String> failures;
    try {
      failures = new RunEvents(model, lineage).emit(state, warehouse(), loadId);
    } catch (RuntimeException e) {
      failures = List.of(Failures.describe(e));
    }
    failures.forEach(failure ->
        progress()
            .notice("The lineage event " + state + " of load " + loadId + " is lost. " + failure));
  }

  /** Starts Flowable and Camel on threads of their own, since both take a while. */
  Flow startEngines() {
    return engines().flow();
  }

  private Engines engines() {
    if (engines == null) {
      Flow flow = Flow.of(project());
      engines =
          new Engines(
              flow,
              ownership.engine().thenApply(engine -> engine.deploy(Flow.PROCESS, flow.bpmn())),
              ownership.routes(flow.routes()));
    }
    return engines;
  }

  boolean isEngineReady() {
    return ownership.engine().isDone();
  }

  WorkflowEngine engine() {
    return Ownership.await(engines().workflows());
  }

  Routes routes() {
    return Ownership.await(engines().routes());
  }

  public Warehouse warehouse() {
    Warehouse open = warehouse;
    if (open == null) {
      open = openWarehouse();
      // This process has the lock or the turn, and runs one session at a time, so no load that is
      // marked as running can be.
      for (Load load : open.loads().with(Load.Status.RUNNING)) {
        open.loads().fail(load.id(), KILLED);
        emit(RunEvents.State.FAIL, project(), load.id());
        progress()
            .notice(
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

  /** For a successor, which goes on with the load that is marked as running. */
  Warehouse warehouseAsLeft() {
    return Optional.ofNullable(warehouse).orElseGet(this::openWarehouse);
  }

  private Warehouse openWarehouse() {
    Warehouse open =
        Warehouse.open(
            project(),
            scratch(),
            host.isPresent() ? new CachedKeyMaps() : null,
            progress()::notice);
    warehouse = open;
    open.onStatement(progress()::statement);
    host.ifPresent(server -> server.share(open));
    return open;
  }

  /** What operators decide goes through here. */
  public Decisions decisions() {
    return warehouse()
        .decisions(
            this::modelOf,
            new CachedLookups(
                project(),
                progress(),
                () -> {
                  if (cancelled) {
                    throw new LoadFailure("Cancelled.");
                  }
                }));
  }

  /** Writes the warehouse's file anew, so that it keeps no erased value. */
  void compact() {
    Warehouse open = warehouse();
    host.ifPresent(Host::reclaim);
    open.compact();
    Disk.delete(Mirror.folderIn(ownership.ownFolder()));
    JobNotes.erase(project());
    Cache.clear();
  }

  /** Lets other programs open a warehouse that admits nobody beside its writer. */
  void letGoOfWarehouse() {
    Warehouse open = warehouse;
    if (open != null && Warehouse.homeOf(project()).isExclusive()) {
      host.ifPresentOrElse(
          server -> server.finished(open), () -> lastBacklog = backlogIfEngineRuns());
      closeWarehouse();
    }
  }

  void closeWarehouse() {
    Warehouse open = warehouse;
    warehouse = null;
    if (open != null) {
      host.ifPresent(Host::reclaim);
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
      Warehouse open = openWarehouse();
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
      emit(RunEvents.State.FAIL, project(), waiting.get().id());
      return Optional.empty();
    }
    return waiting;
  }

  /**
   * Fails if a load waits: it was shown to an operator as a change to the warehouse as it is now.
   */
  void requireNoWaitingLoad() {
    waitingLoad()
        .ifPresent(load -> {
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

  /** Brings the operators' tasks up to date. */
  void synchronizeTasks(List<Backlog> backlog) {
    ownership.tasks().synchronize(project(), backlog, letter -> send(letter, progress()::notice));
  }

  void send(Letter letter, Consumer<String> remarks) {
    Ownership.await(ownership.anyRoutes()).send(project(), List.of(letter), remarks);
  }

  @Override
  public void close() {
    ownership.membership().ifPresent(membership -> membership.onInterrupt(null));
    if (host.isPresent()) {
      try {
        Optional.ofNullable(warehouse).ifPresent(host.get()::finished);
      } finally {
        closeWarehouse();
        Disk.delete(scratch);
      }
      return;
    }
    // Tasks follow the warehouse, so the next command makes up for a failure here. Closing the
    // warehouse takes as long.
    Optional<List<Backlog>> backlog = backlogIfEngineRuns().or(() -> lastBacklog);
    CompletableFuture<Boolean> stopped =
        Ownership.inBackground(
            "stop",
            () -> {
              try {
                backlog.ifPresent(this::synchronizeTasks);
              } catch (RuntimeException e) {
                progress()
                    .notice("The tasks could not be brought up to date: " + Failures.describe(e));
              }
              ownership.stopEngines();
              return true;
            });
    try (ownership) {
      try {
        closeWarehouse();
      } finally {
        stopped.join();
        Disk.delete(scratch);
        ownership
            .membership()
            .filter(membership -> !membership.lease().hasEnded())
            .ifPresent(membership -> membership.turns().finish());
      }
    }
  }

  private Optional<List<Backlog>> backlogIfEngineRuns() {
    try {
      return Optional.ofNullable(warehouse)
          .filter(open -> ownership.hasEngine())
          .map(open -> open.overview().backlog());
    } catch (LoadFailure cancelledOrInvalidated) {
      return Optional.empty();
    }
  }
}
