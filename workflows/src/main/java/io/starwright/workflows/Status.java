package io.starwright.workflows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Fact;
import io.starwright.config.model.Project;
import io.starwright.config.model.Schedule;
import io.starwright.warehouse.overview.Freshness;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.overview.Overview;
import io.starwright.warehouse.overview.Slice;
import io.starwright.warehouse.overview.Words;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether the data is there, and what needs a person.
 *
 * @param latest the newest load, whatever has become of it
 * @param published the newest published load that read sources
 */
public record Status(
    Verdict verdict,
    String headline,
    String detail,
    @Nullable LoadSummary latest,
    @Nullable LoadSummary published,
    List<Freshness> tables,
    List<Outlook> schedules,
    List<OpenTask> tasks,
    List<Standing> receivers) {

  /** The state of the data in one word. */
  public enum Verdict {
    RUNNING,
    WAITING,
    FAILED,
    LATE,
    STALE,
    EMPTY,
    CURRENT,
    /** Nothing is wrong, and nothing has come today. */
    EARLIER;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * What is to come of a schedule.
   *
   * @param next null if files start its loads
   * @param deadline by when its next load must be published, which may have passed
   */
  public record Outlook(Schedule schedule, @Nullable Instant next, @Nullable Instant deadline) {
    public boolean isLate() {
      return deadline != null && deadline.isBefore(Instant.now());
    }

    public String rule() {
      return (schedule.trigger() instanceof Schedule.Trigger.Timed timed
              ? timed.cron().text() + " (" + Project.nameOf(schedule.zone()) + ")"
              : "when files arrive")
          + (schedule.tables().isEmpty()
              ? ""
              : ", for " + String.join(", ", new TreeSet<>(schedule.tables())));
    }
  }

  private record Finding(Verdict verdict, String headline, String detail) {}

  public static Status of(Office office) {
    List<OpenTask> tasks = office.tasks().open();
    return office.overview(overview -> {
      LoadSummary latest =
          office
              .running()
              .or(() -> overview.loads(null, Slice.first(1, "")).items().stream().findFirst())
              .orElse(null);
      LoadSummary published = overview.newestRun().orElse(null);
      List<Freshness> tables = overview.freshness();
      List<Outlook> schedules =
          office.project().operations().schedules().stream()
              .map(schedule ->
                  new Outlook(
                      schedule,
                      schedule.trigger() instanceof Schedule.Trigger.Timed timed
                          ? timed.cron().next(Instant.now()).orElse(null)
                          : null,
                      office
                          .inForceSince(schedule)
                          .flatMap(since -> deadline(overview, schedule, since))
                          .orElse(null)))
              .toList();
      Finding finding =
          trouble(office.project(), latest, schedules, tables)
              .orElseGet(() -> age(office.project(), published, tables));
      return new Status(
          finding.verdict(),
          finding.headline(),
          finding.detail(),
          latest,
          published,
          tables,
          schedules,
          tasks,
          Standing.allOf(office.project(), overview));
    });
  }

  /** The deadline of the first load that a schedule was to publish after a moment, and has not. */
  public static Optional<Instant> deadline(Overview overview, Schedule schedule, Instant since) {
    return schedule.deadline() == null
        ? Optional.empty()
        : schedule.deadlineAfter(
            overview
                .newestRun(schedule.tables())
                .map(LoadSummary::startedAt)
                .filter(since::isBefore)
                .orElse(since));
  }

  private static Optional<Finding> trouble(
      Project project,
      @Nullable LoadSummary latest,
      List<Outlook> schedules,
      List<Freshness> tables) {
    Optional<Finding> ofLoad =
        Optional.ofNullable(latest)
            .flatMap(load ->
                switch (load.status()) {
                  case RUNNING ->
                      Optional.of(
                          new Finding(
                              Verdict.RUNNING,
                              "Load " + load.id() + " is running",
                              "It started "
                                  + Words.duration(load.elapsed())
                                  + " ago. Readers see the earlier data until it is"
                                  + " published."));
                  case WAITING ->
                      Optional.of(
                          new Finding(
                              Verdict.WAITING,
                              "Load " + load.id() + " waits for an operator",
                              firstLine(load.load().question())));
                  case FAILED ->
                      Optional.of(
                          new Finding(
                              Verdict.FAILED,
                              "Load " + load.id() + " failed",
                              firstLine(load.load().error())));
                  case PUBLISHED, UNDONE -> Optional.empty();
                });
    List<String> stale = tables.stream().filter(Freshness::isStale).map(Freshness::table).toList();
    return ofLoad
        .or(() ->
            schedules.stream()
                .filter(Outlook::isLate)
                .findFirst()
                .map(late ->
                    new Finding(
                        Verdict.LATE,
                        "The data is late",
                        "The schedule "
                            + late.schedule().name()
                            + " was to publish by "
                            + project.format(requireNonNull(late.deadline()))
                            + ".")))
        .or(() ->
            stale.isEmpty()
                ? Optional.empty()
                : Optional.of(
                    new Finding(
                        Verdict.STALE,
                        "Some data is stale",
                        "Nothing new has come for "
                            + String.join(", ", stale)
                            + " within stale_after.")));
  }

  /** A load that found no new file has brought no data, however well it went. */
  private static Finding age(
      Project project, @Nullable LoadSummary published, List<Freshness> tables) {
    Set<String> facts = project.facts().stream().map(Fact::table).collect(toSet());
    Optional<Freshness.Delivered> newest =
        tables.stream()
            .filter(table -> facts.isEmpty() || facts.contains(table.table()))
            .flatMap(table -> Stream.ofNullable(table.last()))
            .max(Comparator.comparing(Freshness.Delivered::loadedAt));
    if (published == null || newest.isEmpty()) {
      return new Finding(
          Verdict.EMPTY,
          "No data has been loaded yet",
          published == null
              ? "The first load creates the star's tables."
              : "No load has found a file of facts.");
    }
    Freshness.Delivered last = newest.get();
    String detail =
        "Load "
            + last.loadId()
            + " brought the newest "
            + (facts.isEmpty() ? "rows " : "facts ")
            + Words.relative(last.loadedAt())
            + ", as of "
            + project.format(last.asOf())
            + "."
            + (published.id() > last.loadId()
                ? " Load " + published.id() + " found none since."
                : "");
    return project.isToday(last.loadedAt())
        ? new Finding(Verdict.CURRENT, "Today's data is there", detail)
        : new Finding(Verdict.EARLIER, "No new data today so far", detail);
  }

  private static String firstLine(@Nullable String text) {
    return String.valueOf(text).lines().findFirst().orElse("");
  }
}
