package io.starwright.workflows.server;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.ClusterSettings;
import io.starwright.config.model.Downstream;
import io.starwright.config.model.Project;
import io.starwright.config.model.Schedule;
import io.starwright.config.reading.ProjectReader;
import io.starwright.routes.files.Failures;
import io.starwright.routes.mail.Letter;
import io.starwright.routes.mail.Notices;
import io.starwright.routes.progress.Progress;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadOptions;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.overview.Mirror;
import io.starwright.warehouse.overview.Overview;
import io.starwright.warehouse.postgres.Turn;
import io.starwright.warehouse.query.Queries;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.SpareDuckDb;
import io.starwright.workflows.LoadResult;
import io.starwright.workflows.LoadRunner;
import io.starwright.workflows.Office;
import io.starwright.workflows.Ownership;
import io.starwright.workflows.Planner;
import io.starwright.workflows.Publisher;
import io.starwright.workflows.ScheduleLog;
import io.starwright.workflows.Session;
import io.starwright.workflows.TaskBoard;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A project under {@code serve}. The warehouse is open only while a job needs it, so that BI tools
 * can have it in between; people read a {@link Mirror}.
 */
public final class Station implements Office, AutoCloseable {

  private final Ownership ownership;
  private final ProjectReader reader;
  private final Consumer<String> notices;
  private final ModelWatch model;
  private final MirrorWatch mirrored;
  private final ScheduleLog schedules;
  private final Rounds rounds;
  private final Optional<Node> node;
  private final WarehouseGate gate;
  private final SpareDuckDb spare = new SpareDuckDb();
  private final JobQueue queue = new JobQueue();
  private final Noticeboard board;

  /**
   * Takes a project over, or joins its cluster.
   *
   * @param self null unless the project has a cluster
   * @param notices hears what happens, a line at a time
   * @throws LoadInTheWay if another process has the project
   */
  public static Station open(
      Project project,
      ClusterSettings.@Nullable Member self,
      ProjectReader reader,
      Consumer<String> notices) {
    Ownership ownership = new Ownership(project, "serve", self);
    Station station;
    try {
      ownership.warmUp(notices);
      station =
          new Station(
              ownership,
              ownership
                  .membership()
                  .map(membership -> new Node(project, membership, requireNonNull(self))),
              project,
              reader,
              notices);
    } catch (RuntimeException e) {
      ownership.close();
      throw e;
    }
    try {
      station.board.catchUp();
      return station;
    } catch (RuntimeException e) {
      station.close();
      throw e;
    }
  }

  private Station(
      Ownership ownership,
      Optional<Node> node,
      Project project,
      ProjectReader reader,
      Consumer<String> notices) {
    this.ownership = ownership;
    this.node = node;
    this.gate = new WarehouseGate(ownership.ownFolder());
    this.reader = reader;
    // Once a node is cut off, all that it was doing fails for that one reason.
    this.notices =
        notice -> {
          if (node.filter(Node::isCutOff).isEmpty()) {
            notices.accept(notice);
          }
        };
    this.model = new ModelWatch(project, reader);
    this.mirrored = new MirrorWatch(new Mirror(ownership.ownFolder()), this::stamp);
    this.board = new Noticeboard(this, mirrored);
    this.schedules = new ScheduleLog(project);
    this.rounds = new Rounds(this, schedules, this.notices);
  }

  /**
   * Starts to follow the schedules. The console's address should be known by now, as mail links to
   * it.
   */
  public void start() {
    rounds.start();
  }

  @Override
  public Project project() {
    return model.lastGood();
  }

  /** Empty unless the server is one of a cluster. */
  public Optional<Node> node() {
    return node;
  }

  /** Whether it is this server that does what a cluster needs done only once. */
  boolean isSenior() {
    return node.map(Node::isSenior).orElse(true);
  }

  /** A load that fails or waits changes the ledger without changing the warehouse's own stamp. */
  private String stamp() {
    return gate.homeOf(project()).stamp()
        + node.map(own -> " " + own.membership().turns().stamp()).orElse("");
  }

  Project currentModel() {
    return model.current();
  }

  @Override
  public <T> T overview(Function<Overview, T> question) {
    return mirrored.mirror().read(project(), question);
  }

  @Override
  public TaskBoard tasks() {
    return ownership.tasks();
  }

  @Override
  public Optional<LoadSummary> running() {
    if (node.isPresent()) {
      return node.get().turn().flatMap(Turn::running);
    }
    return jobs().stream()
        .filter(job -> job.state() == Job.State.RUNNING)
        .flatMap(job -> job.load().stream())
        .findFirst();
  }

  @Override
  public boolean isServed() {
    return true;
  }

  @Override
  public Optional<Instant> inForceSince(Schedule schedule) {
    return schedules.since(schedule);
  }

  /** What is wrong with the server's own situation, in sentences for people. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    model
        .problem()
        .ifPresent(
            problem -> warnings.add("No load starts until the model is mended.\n" + problem));
    mirrored.warning(project()).ifPresent(warnings::add);
    node.ifPresent(own -> warnings.addAll(own.warnings()));
    warnings.addAll(FailedReceivers.of(project()).warnings());
    return warnings;
  }

  /** Tries again the marts that were down, since the next load may be a day away. */
  void retryMarts() {
    List<Downstream.Receiver> marts = FailedReceivers.of(project()).marts();
    if (!marts.isEmpty()
        && model.problem().isEmpty()
        && jobs().stream().allMatch(Job::isOver)
        && canOpenWarehouse()) {
      submit(
          "Publishing to marts that were down",
          "the server",
          session ->
              Publisher.onCommand(session, marts, Publisher.Extent.WHAT_IT_LACKS).isComplete());
    }
  }

  /** The recent jobs, oldest first. */
  public List<Job<?>> jobs() {
    return queue.jobs();
  }

  /**
   * Reads the warehouse itself, as it is published.
   *
   * @throws LoadFailure if its file cannot be had just now
   */
  public <T> T read(Function<Warehouse, T> question) {
    return gate.read(project(), question);
  }

  /**
   * Answers a user's query.
   *
   * @throws LoadFailure if a load keeps the warehouse's file for long
   */
  public <T> T query(Function<Queries, T> question) {
    return gate.query(project(), question);
  }

  /**
   * Starts, answers or retries a load.
   *
   * @throws LoadInTheWay if one is running
   */
  public Job<LoadResult> startLoad(String title, String by, Function<LoadRunner, LoadResult> work) {
    Job<LoadResult> job = new Job<>(title, by, Job.Weight.LOAD);
    return queue.submitIfNoLoad(job, () -> load(job, work));
  }

  /**
   * Stops a load that is running. The job ends when the load has.
   *
   * @throws LoadFailure if it is not running
   */
  public Job<?> cancel(int loadId, String by) {
    Optional<Job<?>> own =
        jobs().stream()
            .filter(
                job -> !job.isOver() && job.load().filter(load -> load.id() == loadId).isPresent())
            .findFirst();
    // The turn has the word too, so that a successor keeps to it.
    boolean isElsewhere =
        node.map(cluster -> cluster.membership().turns().cancel(loadId)).orElse(false);
    if (own.isPresent()) {
      own.get().cancel();
      return own.get();
    }
    if (!isElsewhere) {
      throw new LoadFailure("Load " + loadId + " is not running.");
    }
    return submit(
        "Cancelling load " + loadId,
        by,
        session -> {
          Load load = session.warehouse().loads().get(loadId);
          return new LoadResult(load, new Findings(), List.of(), List.of(), List.of(), null);
        });
  }

  Job<LoadResult> queueLoad(String by, Function<LoadRunner, LoadResult> work) {
    Job<LoadResult> job = new Job<>("A load", by, Job.Weight.LOAD);
    return queue.submit(job, () -> load(job, work));
  }

  private LoadResult load(Job<LoadResult> job, Function<LoadRunner, LoadResult> work) {
    LoadResult result =
        inSession(job, request(job), session -> work.apply(new LoadRunner(session)));
    report(result.load(), job.by());
    return result;
  }

  void report(Load load, String by) {
    notices.accept("Load " + load.id() + " (" + by + "): " + load.status().word());
    // Nobody sits at a terminal to see that it waits.
    tasks()
        .find("load-" + load.id())
        .ifPresent(task ->
            send(
                List.of(
                    Notices.aboutTask(
                        project(), task.work(), Notices.Occasion.DUE, task.assignee()))));
  }

  /** Works out what a load would do. */
  public Job<Planner.Plan> plan(String by, @Nullable Instant asOf, LoadOptions options) {
    Job<Planner.Plan> job = new Job<>("A plan", by, Job.Weight.BRIEF);
    return queue.submitIfNoLoad(
        job,
        () -> claimed(() -> Planner.plan(currentModel(), Load.Kind.RUN, asOf, options, quiet())));
  }

  /** Queues brief work, such as a decision. It waits for a load that is running. */
  public <T> Job<T> submit(String title, String by, Function<Session, T> work) {
    Job<T> job = new Job<>(title, by, Job.Weight.BRIEF);
    return queue.submit(job, () -> inSession(job, request(job), work));
  }

  /** The same for a command that was typed elsewhere. */
  public <T> Job<T> submit(String title, Session.Request request, Function<Session, T> work) {
    Job<T> job = new Job<>(title, request.by(), Job.Weight.BRIEF);
    return queue.submit(job, () -> inSession(job, request, work));
  }

  /**
   * Queues the work of a command that was typed elsewhere, under that command's reading of the
   * model.
   *
   * @throws LoadInTheWay if a load is running
   */
  public <T> Job<T> forward(String command, Session.Request request, Function<Session, T> work) {
    Job<T> job = new Job<>("starwright " + command, request.by(), Job.Weight.LOAD);
    return queue.submitIfNoLoad(job, () -> inSession(job, request, work));
  }

  Session.Request request(Job<?> job) {
    return new Session.Request(currentModel(), reader, job.by(), quiet());
  }

  private Progress quiet() {
    return Progress.onlyNotices(notices);
  }

  private <T> T claimed(Supplier<T> work) {
    gate.claim();
    try {
      return work.get();
    } finally {
      gate.release();
    }
  }

  private <T> T inSession(Job<?> job, Session.Request request, Function<Session, T> work) {
    return node.isPresent()
        ? turnTaking(node.get()).run(job, request, work)
        : host(job, request, work);
  }

  private TurnTaking turnTaking(Node own) {
    return new TurnTaking(this, own.membership(), notices);
  }

  /** Queues the work that another process of the cluster has left unfinished, if there is any. */
  void lookForAbandonedWork() {
    if (node.isPresent() && model.problem().isEmpty() && jobs().stream().allMatch(Job::isOver)) {
      node.get()
          .turn()
          .filter(Turn::isAbandoned)
          .ifPresent(left ->
              queue.submit(
                  new Job<>("Taking over " + left.describe(), "the server", Job.Weight.LOAD),
                  () -> turnTaking(node.get()).takeOver(left)));
    }
  }

  <T> T host(Job<?> job, Session.Request request, Function<Session, T> work) {
    Visit visit = new Visit(job);
    board.setInSession(true);
    try {
      return claimed(() -> {
        try (Session session = Session.hosted(request, ownership, visit)) {
          job.onCancel(session::cancel);
          return work.apply(session);
        } finally {
          job.onCancel(() -> {});
          if (visit.isMirrored) {
            mirrored.agree();
          }
        }
      });
    } finally {
      board.setInSession(false);
      try {
        board.synchronizeTasks();
      } catch (RuntimeException e) {
        notices.accept("The tasks could not be brought up to date: " + Failures.describe(e));
      }
    }
  }

  private final class Visit implements Session.Host {
    private final Job<?> job;
    private boolean isMirrored;

    Visit(Job<?> job) {
      this.job = job;
    }

    @Override
    public void began(Load load) {
      job.began(load);
    }

    @Override
    public void share(Warehouse warehouse) {
      mirrored.doubt();
      gate.share(warehouse);
    }

    @Override
    public void reclaim() {
      gate.claim();
    }

    @Override
    public void finished(Warehouse warehouse) {
      job.onCancel(() -> {});
      warehouse.resume();
      warehouse.onStatement(statement -> {});
      isMirrored = mirrored.takeFrom(warehouse);
    }
  }

  /** Stands for what the warehouse now holds; empty while that may be changing. */
  Optional<UUID> token() {
    return mirrored.token();
  }

  Noticeboard board() {
    return board;
  }

  /** Before a page is made: catches up with what other nodes of a cluster have done. */
  public void refresh() {
    board.refresh();
  }

  boolean hasWaitingLoad() {
    return tasks().open().stream().anyMatch(task -> task.work().kind() == Backlog.Kind.LOAD);
  }

  boolean canOpenWarehouse() {
    return gate.isFree(project());
  }

  void send(List<Letter> letters) {
    rounds.send(letters);
  }

  @Override
  public void close() {
    try (spare;
        ownership;
        gate;
        mirrored) {
      try (queue) {
        rounds.close();
        node.ifPresent(own -> own.handOver(notices));
      } finally {
        node.ifPresent(this::leave);
      }
    }
  }

  /**
   * A job that outlived the lease would find nothing to fence it, or the lease of the node's next
   * run.
   */
  private void leave(Node own) {
    try (own) {
      if (!jobs().stream().allMatch(Job::isOver)) {
        own.membership().lease().end();
        queue.drain();
      }
    }
  }
}
