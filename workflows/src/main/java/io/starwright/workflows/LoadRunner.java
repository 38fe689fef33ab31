package io.starwright.workflows;

import io.starwright.config.model.Project;
import io.starwright.routes.ActiveLoad;
import io.starwright.routes.downstream.Occasion;
import io.starwright.routes.extract.FileErasure;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.Failures;
import io.starwright.routes.files.KeptFiles;
import io.starwright.routes.files.Manifest;
import io.starwright.routes.lineage.RunEvents;
import io.starwright.routes.mail.Letters;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.dimension.Adoption;
import io.starwright.warehouse.ledger.Attention;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadLog;
import io.starwright.warehouse.ledger.LoadOptions;
import io.starwright.warehouse.postgres.Turn;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.trace.Trace;
import io.starwright.workflows.trace.Tracer;
import io.starwright.workflows.trace.Traces;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Starts loads, and takes up those that wait or have failed. */
public final class LoadRunner {

  private final Session session;
  private final Project project;

  public LoadRunner(Session session) {
    this.session = session;
    this.project = session.project();
  }

  /**
   * Runs a load that reads the sources.
   *
   * @param asOf null for now or, in a replay, for the as-of of the load that is replayed
   * @throws LoadInTheWay if another load waits
   */
  public LoadResult run(@Nullable Instant asOf, LoadOptions options) {
    return run(asOf, options, () -> {});
  }

  /** The same, with something to do as soon as the ledger has the load. */
  public LoadResult run(@Nullable Instant asOf, LoadOptions options, Runnable begun) {
    LoadLog loads = open();
    Load load = begin(Planner.next(project, loads, Load.Kind.RUN, asOf, options));
    begun.run();
    return start(load, null);
  }

  /** Derives tables again from what the warehouse retains. */
  public LoadResult rebuild(LoadOptions options) {
    LoadLog loads = open();
    return start(begin(Planner.next(project, loads, Load.Kind.REBUILD, null, options)), null);
  }

  public LoadResult adopt(Adoption adoption) {
    LoadLog loads = open();
    return start(
        begin(
            Planner.next(
                project,
                loads,
                Load.Kind.ADOPT,
                null,
                new LoadOptions(Set.of(), Set.of(adoption.dimension().table()), null))),
        adoption);
  }

  /**
   * Makes another attempt at the newest load, if that failed, from the files that it had extracted.
   *
   * @param expected the load that the user has in mind; null for whichever is newest
   */
  public LoadResult retry(@Nullable Integer expected, Set<LoadOptions.Permission> permissions) {
    LoadLog loads = open();
    Load failed =
        loads
            .newest()
            .filter(load -> load.status() == Load.Status.FAILED && load.kind() != Load.Kind.ADOPT)
            .filter(load -> expected == null || expected == load.id())
            .orElseThrow(() ->
                new LoadFailure(
                    "There is nothing to retry: only the newest load can be, and only if it"
                        + " failed."));
    return attemptAgain(failed, failed.options().permitting(permissions), "Retried");
  }

  LoadResult attemptAgain(Load load, LoadOptions options, String verb) {
    // It fails here if the process is invalid, and not once the load is marked as running.
    session.startEngines();
    return execute(
        project,
        session.warehouse().loads().reopen(load, options, project, session.by()),
        null,
        verb,
        this::startProcess);
  }

  /**
   * Answers the load that waits. It goes on under the model that it began with, whatever the file
   * says now.
   *
   * @param expected the load that the user has in mind; null for whichever waits
   */
  public LoadResult decide(@Nullable Integer expected, Decision decision) {
    Load load =
        session
            .waitingLoad()
            .filter(waiting -> expected == null || expected == waiting.id())
            .orElseThrow(() ->
                new LoadFailure(
                    (expected == null ? "No load is" : "Load " + expected + " is not")
                        + " waiting for an operator."));
    session.routes();
    session
        .ownership()
        .membership()
        .ifPresent(membership ->
            membership
                .turns()
                .note(
                    new Turn.Answer(
                        session.engine().taskId(load.id()).orElseThrow(), decision.name())));
    Path kept = Manifest.folderOf(project, load.id()).resolve(Project.FILE_NAME);
    Project model =
        decision == Decision.APPROVE && Files.exists(kept)
            ? session.modelOf(Disk.text(kept))
            : project;
    return execute(
        model,
        load,
        null,
        decision == Decision.APPROVE ? "Approved" : "Aborted",
        (active, tracer) ->
            session
                .engine()
                .complete(new RouteCaller.Run(active, session.routes(), tracer), decision));
  }

  private LoadLog open() {
    if (!session.startEngines().routes().isEmpty()) {
      // A load whose routes cannot start could not even be discarded.
      session.routes();
    }
    try {
      session.warehouse();
    } catch (LoadFailure e) {
      // Nobody may be watching, and no load exists yet whose failure would be mailed.
      session
          .routes()
          .send(
              project,
              List.of(Letters.aboutFailure(project, null, e.getMessage())),
              session.progress()::notice);
      throw e;
    }
    session.requireNoWaitingLoad();
    return session.warehouse().loads();
  }

  private Load begin(Load load) {
    Disk.delete(Manifest.folderOf(project, load.id()));
    session.warehouse().loads().begin(load, project, session.by(), Instant.now());
    return load;
  }

  private LoadResult start(Load load, @Nullable Adoption adoption) {
    return execute(
        project,
        load,
        adoption,
        "Started",
        (active, tracer) -> {
          extractAhead(active, tracer);
          startProcess(active, tracer);
        });
  }

  /**
   * Uses the time that Flowable takes to start, where it is known that extracting is the first
   * thing that the process will do. Its task then finds the work done, or the failure.
   */
  private void extractAhead(ActiveLoad load, Tracer tracer) {
    if (!session.isEngineReady()
        && project.operations().workflow() == null
        && project.hooks().before().isEmpty()) {
      tracer.write(Trace.Event.AHEAD, "extract", "");
      session.routes().call("direct:extract", load);
    }
  }

  private void startProcess(ActiveLoad load, Tracer tracer) {
    session.engine().retain(Set.of());
    session.engine().start(new RouteCaller.Run(load, session.routes(), tracer));
  }

  private LoadResult execute(
      Project model,
      Load load,
      @Nullable Adoption adoption,
      String verb,
      BiConsumer<ActiveLoad, Tracer> process) {
    Warehouse warehouse = session.warehouse();
    Traces traces = new Traces(project);
    try (Tracer tracer =
        load.status() == Load.Status.WAITING
            ? traces.resume(load.id(), session.progress())
            : traces.begin(load.id(), session.startEngines().bpmn(), session.progress())) {
      tracer.log(verb + " by " + session.by());
      warehouse.onStatement(tracer::statement);
      ActiveLoad active =
          new ActiveLoad(
              model,
              warehouse,
              load,
              ActiveLoad.Purpose.PUBLISH,
              session.scratch(),
              tracer,
              adoption,
              session::isCancelled);

      try {
        session.announce(load);
        if (load.status() != Load.Status.WAITING) {
          session.emit(RunEvents.State.START, model, load.id());
        }
        process.accept(active, tracer);
        session.engine().taskName(load.id()).ifPresent(task -> holdUnlessSettled(active, task));
        session.engine().pruneHistory(project.retention().workflowHistory());
        traces.prune(load.id(), project.retention().workflowHistory());
      } catch (RuntimeException e) {
        active.fail(e);
      }
      warehouse.resume();
      warehouse.onStatement(session.progress()::statement);
      LoadResult result = conclude(active);
      result.remarks().forEach(tracer::log);
      return result;
    }
  }

  /**
   * A process may go on to another user task after an abort, or after publishing. No answer there
   * could change the outcome.
   */
  private void holdUnlessSettled(ActiveLoad active, String task) {
    Load.Status status = active.warehouse().loads().get(active.load().id()).status();
    if (active.isCalledOff() || (status != Load.Status.RUNNING && status != Load.Status.WAITING)) {
      session.engine().retain(Set.of());
    } else {
      hold(active, task);
    }
  }

  private void hold(ActiveLoad active, String task) {
    int id = active.load().id();
    Disk.write(
        Manifest.folderOf(project, id).resolve(Project.FILE_NAME),
        active.project().text().joined());
    active.warehouse().save(active.findings(), id);
    active
        .warehouse()
        .loads()
        .hold(id, active.questions().isEmpty() ? task : String.join("\n", active.questions()));
  }

  /**
   * Looks the outcome up rather than assuming it: the commit may have gone through before something
   * else failed.
   */
  private LoadResult conclude(ActiveLoad active) {
    int id = active.load().id();
    Load load;
    Warehouse warehouse;
    try {
      warehouse = active.warehouse();
      load = warehouse.loads().get(id);
    } catch (DatabaseFailure invalidated) {
      warehouse =
          session.reopenWarehouse(id, Failures.describe(active.failure().orElse(invalidated)));
      load = warehouse.loads().get(id);
    }
    // If an answer has failed as a whole, its task is still there to be answered again.
    if (load.status() == Load.Status.RUNNING
        || (load.status() == Load.Status.WAITING && session.engine().taskId(id).isEmpty())) {
      active.fail(new LoadFailure("The workflow ended without publishing the load."));
      session.routes().call("direct:discard", active);
      session.routes().call("direct:notify", active);
      load = warehouse.loads().get(id);
    }
    if (load.status() != Load.Status.WAITING) {
      session.emit(
          load.status() == Load.Status.PUBLISHED
              ? RunEvents.State.COMPLETE
              : active.isCalledOff() ? RunEvents.State.ABORT : RunEvents.State.FAIL,
          active.project(),
          id);
    }
    List<String> remarks = new ArrayList<>(active.remarks());
    boolean published = load.status() == Load.Status.PUBLISHED;
    if (published) {
      active
          .failure()
          .ifPresent(failure -> remarks.add("After publishing: " + Failures.describe(failure)));
    }
    KeptFiles kept = new KeptFiles(project, warehouse);
    try {
      remarks.addAll(kept.reminders());
      kept.prune();
      warehouse
          .upkeep()
          .keepForgotten()
          .forEach((dimension, members) ->
              remarks.addAll(
                  new FileErasure(project, session.warehouse(), dimension, members)
                      .erase(List.of(id))));
    } catch (LoadFailure | UncheckedIOException e) {
      remarks.add("Old copies of source files could not be cleared away: " + Failures.describe(e));
    }
    Attention attention = warehouse.attention(id);
    List<Attention.Missing> missing = published ? attention.missing() : List.of();
    List<String> quarantined = published ? attention.quarantineSamples() : List.of();
    if (published) {
      // Not everybody runs check.
      remarks.addAll(project.warnings());
      remarks.addAll(Publisher.afterLoad(session, new Occasion(Occasion.Event.LOAD, id)).remarks());
    }
    return new LoadResult(
        load,
        active.findings(),
        missing,
        quarantined,
        remarks,
        load.status() == Load.Status.FAILED ? active.failure().orElse(null) : null);
  }
}
