package io.starwright.workflows.server;

import io.starwright.config.model.Project;
import io.starwright.config.model.Schedule;
import io.starwright.config.model.SourceTable;
import io.starwright.config.reading.InvalidProjectException;
import io.starwright.routes.files.Arrivals;
import io.starwright.routes.files.Failures;
import io.starwright.routes.mail.Letters;
import io.starwright.routes.mail.Notices;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.LoadOptions;
import io.starwright.warehouse.sql.WarehouseInUse;
import io.starwright.workflows.Flow;
import io.starwright.workflows.LoadInTheWay;
import io.starwright.workflows.LoadResult;
import io.starwright.workflows.LoadRunner;
import io.starwright.workflows.ScheduleLog;
import io.starwright.workflows.ScheduleLog.Mark;
import io.starwright.workflows.Status;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Starts the loads that schedules call for. A schedule is due while it has a time between the start
 * of its last load and now, so any number of firings that were missed, or that Quartz doubles, come
 * to one load. Only one thread uses it.
 *
 * <p>In a cluster several nodes may find a schedule due, so the one that gets the turn looks again.
 */
final class Timetable {
  /** A load that has been started for a schedule, and the files that it was started for. */
  private record Pending(Schedule schedule, Job<LoadResult> job, Optional<String> files) {}

  private static final class Watch {
    final Arrivals arrivals;
    Instant nextLook = Instant.MIN;

    Watch(Arrivals arrivals) {
      this.arrivals = arrivals;
    }
  }

  private final Station station;
  private final ScheduleLog log;
  private final Map<String, Pending> pending = new HashMap<>();
  private final Map<List<Object>, Watch> watches = new HashMap<>();

  /**
   * Whether the last attempt found the warehouse in another program's hands. People have been told,
   * once.
   */
  private boolean held;

  private String lastComplaint = "";

  Timetable(Station station, ScheduleLog log) {
    this.station = station;
    this.log = log;
  }

  void startTimedLoads(Project project) {
    recordFinished();
    for (Schedule schedule : project.operations().schedules()) {
      if (isDue(schedule, Optional.empty())) {
        start(project, schedule, Optional.empty());
      }
    }
  }

  private boolean isDue(Schedule schedule, Optional<String> files) {
    return schedule.trigger() instanceof Schedule.Trigger.Timed timed
        ? timed
            .cron()
            .next(log.time(schedule, Mark.HANDLED))
            .filter(time -> !time.isAfter(Instant.now()))
            .isPresent()
        : files.isPresent() && !files.equals(log.get(schedule, Mark.FILES));
  }

  void lookForFiles(Project project) {
    recordFinished();
    for (Schedule schedule : project.operations().schedules()) {
      if (schedule.trigger() instanceof Schedule.Trigger.Arrival arrival
          && !pending.containsKey(schedule.name())) {
        List<SourceTable> tables =
            Feeds.allOf(project).stream()
                .filter(feed -> optionsOf(schedule).includes(feed.table()))
                .flatMap(feed -> feed.input().tables().stream())
                .distinct()
                .toList();
        Watch watch =
            watches.computeIfAbsent(
                List.of(schedule.name(), tables), key -> new Watch(new Arrivals(tables)));
        if (watch.nextLook.isBefore(Instant.now())) {
          watch.nextLook = Instant.now().plus(arrival.poll());
          watch
              .arrivals
              .look(log.get(schedule, Mark.FILES).orElse(""))
              .ifPresent(files -> start(project, schedule, Optional.of(files)));
        }
      }
    }
  }

  private static LoadOptions optionsOf(Schedule schedule) {
    return new LoadOptions(Set.of(), schedule.tables(), null);
  }

  /** A load that cannot start now stays due. */
  private void start(Project project, Schedule schedule, Optional<String> files) {
    if (pending.containsKey(schedule.name())
        || station.hasWaitingLoad()
        || station.node().flatMap(Node::turn).filter(turn -> turn.claim().isLong()).isPresent()
        || (held && !station.canOpenWarehouse())) {
      return;
    }
    try {
      Flow.of(station.currentModel());
    } catch (InvalidProjectException e) {
      complain(project, e);
      return;
    }
    pending.put(
        schedule.name(),
        new Pending(
            schedule,
            station.queueLoad(
                "schedule " + schedule.name(),
                runner ->
                    station.node().isPresent()
                        ? runOnce(runner, schedule, files)
                        : runner.run(null, optionsOf(schedule))),
            files));
  }

  /**
   * In a cluster a firing is recorded when its load begins, since another node finishes one that is
   * cut short.
   */
  private LoadResult runOnce(LoadRunner runner, Schedule schedule, Optional<String> files) {
    if (!isDue(schedule, files)) {
      throw LoadInTheWay.running("another node's load for the schedule " + schedule.name());
    }
    Instant now = Instant.now();
    return runner.run(null, optionsOf(schedule), () -> record(schedule, now, files));
  }

  private void record(Schedule schedule, Instant started, Optional<String> files) {
    log.set(schedule, Mark.HANDLED, started);
    files.ifPresent(checksum -> log.set(schedule, Mark.FILES, checksum));
  }

  private void complain(Project project, Throwable failure) {
    String cause = Failures.describe(failure);
    if (!cause.equals(lastComplaint) && station.isSenior()) {
      lastComplaint = cause;
      station.send(List.of(Letters.aboutFailure(project, null, cause)));
    }
  }

  /**
   * A firing is recorded only when its load has ended, so one that a stop or a kill cuts short is
   * made up for.
   */
  void recordFinished() {
    for (Pending load :
        pending.values().stream().filter(started -> started.job().isOver()).toList()) {
      pending.remove(load.schedule().name());
      Throwable failure = load.job().failure().orElse(null);
      held = failure instanceof WarehouseInUse;
      if (failure instanceof InvalidProjectException) {
        complain(station.project(), failure);
      } else if (failure == null) {
        lastComplaint = "";
      }
      boolean isRecorded = station.node().isPresent() && load.job().load().isPresent();
      if (!held && !isRecorded && !(failure instanceof LoadInTheWay)) {
        record(load.schedule(), load.job().started().orElseGet(Instant::now), load.files());
      }
    }
  }

  void checkDeadlines(Project project) {
    for (Schedule schedule : project.operations().schedules()) {
      station
          .overview(overview -> Status.deadline(overview, schedule, log.time(schedule, Mark.LATE)))
          .filter(deadline -> deadline.isBefore(Instant.now()))
          .ifPresent(deadline -> {
            Instant now = Instant.now();
            station.send(Notices.aboutDeadline(project, schedule, deadline));
            log.set(schedule, Mark.LATE, now);
          });
    }
  }
}
