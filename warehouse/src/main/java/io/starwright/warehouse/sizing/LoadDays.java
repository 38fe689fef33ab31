package io.starwright.warehouse.sizing;

import io.starwright.config.model.Project;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadLog;
import io.starwright.warehouse.sql.Database;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** The days on which the published loads ran, by their as-of in the project's zone. */
final class LoadDays {

  private final Map<Integer, LocalDate> dayOfLoad = new HashMap<>();
  private final NavigableSet<LocalDate> runDays = new TreeSet<>();

  LoadDays(Database database, Project project) {
    for (Load load : new LoadLog(database).with(Load.Status.PUBLISHED)) {
      LocalDate day = LocalDate.ofInstant(load.asOf(), project.timezone());
      // A rebuild or an adoption counts rows that are not new.
      if (load.kind() == Load.Kind.RUN || load.kind() == Load.Kind.DECISION) {
        dayOfLoad.put(load.id(), day);
      }
      if (load.kind() == Load.Kind.RUN) {
        runDays.add(day);
      }
    }
  }

  Optional<LocalDate> first() {
    return runDays.stream().findFirst();
  }

  /** Sums amounts by the day of the load that each belongs to. */
  NavigableMap<LocalDate, Long> byDay(Map<Integer, Long> byLoad) {
    NavigableMap<LocalDate, Long> days = new TreeMap<>();
    byLoad.forEach((load, amount) ->
        Optional.ofNullable(dayOfLoad.get(load))
            .ifPresent(day -> days.merge(day, amount, Long::sum)));
    return days;
  }

  /**
   * The average of some amounts over the days that followed the first, which brought the past and
   * so says nothing of a day's worth. Empty if too few days have had a load.
   */
  Optional<Rate> rateAfter(LocalDate first, NavigableMap<LocalDate, Long> amounts) {
    if (runDays.tailSet(first, true).size() < Rate.FEWEST_DAYS) {
      return Optional.empty();
    }
    LocalDate last = runDays.last();
    // A load brings what has gathered since the one before, so the span starts on a day with one.
    LocalDate start =
        Optional.ofNullable(runDays.floor(last.minusDays(Rate.WINDOW_DAYS)))
            .filter(first::isBefore)
            .orElse(first);
    long days = ChronoUnit.DAYS.between(start, last);
    long total = amounts.tailMap(start, false).values().stream().mapToLong(Long::longValue).sum();
    return Optional.of(new Rate((double) total / days, days));
  }
}
