package io.starwright.workflows;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Project;
import io.starwright.config.model.Schedule;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.postgres.Lease;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * What the server has done about each schedule, kept so that a restart neither repeats nor forgets
 * a firing.
 */
public final class ScheduleLog {
  /** What is kept of a schedule. */
  public enum Mark {
    /** The trigger that the other marks are about. */
    RULE,
    SINCE,
    /** When its last load began. */
    HANDLED,
    /** The checksum of the files that its last load was started for. */
    FILES,
    /** When people were last told that it is late. */
    LATE
  }

  private final Project project;
  private final Path file;

  public ScheduleLog(Project project) {
    this.project = project;
    this.file = project.stateFolder().resolve("schedules");
  }

  /** They are read at each use, since other nodes of a cluster write them too. */
  private Map<String, String> marks() {
    Map<String, String> marks = new TreeMap<>();
    Disk.lines(file).stream()
        .map(line -> line.split("\t", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> marks.put(pair[0], pair[1]));
    return marks;
  }

  /**
   * Starts to follow the schedules that are new or have another trigger, and forgets those that are
   * gone.
   */
  public void follow(List<Schedule> schedules) {
    change(marks -> follow(schedules, marks));
  }

  private void follow(List<Schedule> schedules, Map<String, String> marks) {
    Set<String> followed =
        schedules.stream()
            .filter(schedule -> since(schedule).isPresent())
            .map(Schedule::name)
            .collect(toSet());
    marks.keySet().removeIf(key -> !followed.contains(key.substring(key.indexOf(' ') + 1)));
    for (Schedule schedule : schedules) {
      marks.putIfAbsent(key(schedule, Mark.RULE), ruleOf(schedule));
      marks.putIfAbsent(key(schedule, Mark.SINCE), Instant.now().toString());
    }
  }

  private static String ruleOf(Schedule schedule) {
    return (schedule.trigger() instanceof Schedule.Trigger.Timed timed
            ? timed.cron().forQuartz()
            : "files")
        + " "
        + schedule.zone();
  }

  private static String key(Schedule schedule, Mark mark) {
    return mark + " " + schedule.name();
  }

  public Optional<String> get(Schedule schedule, Mark mark) {
    return Optional.ofNullable(marks().get(key(schedule, mark)));
  }

  public Optional<Instant> since(Schedule schedule) {
    return get(schedule, Mark.RULE)
        .filter(ruleOf(schedule)::equals)
        .flatMap(rule -> get(schedule, Mark.SINCE))
        .map(Instant::parse);
  }

  /**
   * The time of a mark or, if it has not been set, the time since which the schedule is in force.
   */
  public Instant time(Schedule schedule, Mark mark) {
    return get(schedule, mark)
        .map(Instant::parse)
        .or(() -> since(schedule))
        .orElseGet(Instant::now);
  }

  public void set(Schedule schedule, Mark mark, Object value) {
    change(marks -> marks.put(key(schedule, mark), value.toString()));
  }

  private synchronized void change(Consumer<Map<String, String>> change) {
    Lease.runExclusively(
        project,
        Lease.Duty.SCHEDULES,
        () -> {
          Map<String, String> before = marks();
          Map<String, String> after = new TreeMap<>(before);
          change.accept(after);
          if (!after.equals(before)) {
            Disk.write(
                file,
                after.entrySet().stream()
                    .map(mark -> mark.getKey() + "\t" + mark.getValue() + "\n")
                    .collect(joining()));
          }
        });
  }
}
