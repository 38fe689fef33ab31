package io.starwright.workflows.server;

import io.starwright.config.model.Project;
import io.starwright.config.model.Schedule;
import io.starwright.routes.Routes;
import io.starwright.routes.files.Failures;
import io.starwright.routes.mail.Letter;
import io.starwright.workflows.JobNotes;
import io.starwright.workflows.ScheduleLog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The server's own thread: it follows the schedules and the model's file, fires the tasks' timers
 * and sends their mail. In a cluster most of that is left to the senior node.
 */
final class Rounds implements AutoCloseable {
  private static final int TICKS_IN_A_ROUND = 3;
  private static final Duration RETRY_MAIL = Duration.ofMinutes(5);
  private static final Duration RETRY_MARTS = Duration.ofMinutes(5);

  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "rounds"));
  private final Station station;
  private final ScheduleLog log;
  private final Consumer<String> notices;
  private final Timetable timetable;
  private List<Schedule> followed = List.of();
  private @Nullable Routes routes;
  private long ticks;
  private Instant nextMail = Instant.MIN;
  private Instant nextMarts = Instant.MIN;
  private String lastFailure = "";

  Rounds(Station station, ScheduleLog log, Consumer<String> notices) {
    this.station = station;
    this.log = log;
    this.notices = notices;
    this.timetable = new Timetable(station, log);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each round reports its own failure.
  void start() {
    follow(station.project());
    thread.scheduleWithFixedDelay(this::tick, 0, 1, TimeUnit.SECONDS);
  }

  private void tick() {
    guarded(station::lookForAbandonedWork);
    guarded(() -> {
      Project project = station.project();
      follow(project);
      if (station.isSenior()) {
        timetable.lookForFiles(project);
      } else {
        timetable.recordFinished();
      }
    });
    if (ticks++ % TICKS_IN_A_ROUND == 0) {
      guarded(station.board()::catchUp);
      guarded(() -> station.node().ifPresent(Node::emptyCacheAfterErasure));
      guarded(() -> {
        if (station.isSenior()) {
          seniorRound();
        }
      });
    }
  }

  private void seniorRound() {
    // Quartz forgets a firing while the server is down, and skips one in the hour that daylight
    // saving takes away.
    guarded(() -> timetable.startTimedLoads(station.project()));
    guarded(() -> timetable.checkDeadlines(station.project()));
    guarded(() -> station.tasks().fireTimers(station.project(), letter -> send(List.of(letter))));
    if (nextMarts.isBefore(Instant.now())) {
      nextMarts = Instant.now().plus(RETRY_MARTS);
      guarded(station::retryMarts);
      guarded(() -> JobNotes.prune(station.project()));
    }
    if (nextMail.isBefore(Instant.now())) {
      send(List.of());
    }
  }

  private Routes follow(Project project) {
    List<Schedule> schedules = project.operations().schedules();
    if (routes == null || !schedules.equals(followed)) {
      log.follow(schedules);
      Routes earlier = routes;
      Runnable onFiring = () -> later(() -> timetable.startTimedLoads(station.project()));
      station.node().ifPresent(node -> node.follow(project, onFiring));
      routes = Routes.forServer(station.node().isPresent() ? List.of() : schedules, onFiring);
      followed = schedules;
      if (earlier != null) {
        earlier.close();
      }
    }
    return routes;
  }

  /** From any thread: puts letters on disk at once, and sends them soon. */
  void send(List<Letter> letters) {
    Project project = station.project();
    guarded(() -> Routes.post(project, letters, notices));
    later(() -> {
      nextMail = Instant.now().plus(RETRY_MAIL);
      follow(project).send(project, List.of(), notices);
    });
  }

  private synchronized void later(Runnable work) {
    if (!thread.isShutdown()) {
      thread.execute(() -> guarded(work));
    }
  }

  /** One failure must neither end the rounds nor fill the terminal. */
  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      String cause = Failures.describe(e);
      if (!cause.equals(lastFailure)) {
        notices.accept(cause);
      }
      lastFailure = cause;
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      thread.shutdown();
    }
    try {
      if (thread.awaitTermination(1, TimeUnit.MINUTES)) {
        guarded(timetable::recordFinished);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (routes != null) {
      routes.close();
    }
  }
}
