package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Snapshot;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.dimension.Calendar;
import io.starwright.warehouse.ledger.Workspace;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reports the periods between a fact's first and last snapshot that have none. */
record SnapshotGaps(Workspace workspace, FactTable table, Snapshot snapshot) {

  private static final int MOST_LISTED = 10;

  /** Periods in a row that lack their snapshot, by the first day of the first and of the last. */
  private record Gap(LocalDate first, LocalDate last) {
    boolean covers(Gap other) {
      return !first.isAfter(other.first) && !last.isBefore(other.last);
    }
  }

  /** A gap is worth a warning once. After that, loads only note it. */
  void report(Draft draft, String incoming) {
    if (snapshot.every() == Snapshot.Rhythm.IRREGULAR) {
      return;
    }
    String key = quote(snapshot.day().keyColumn());
    List<LocalDate> before = days(key, draft.stored());
    List<Gap> known = gapsAmong(before);
    List<Gap> gaps =
        gapsAmong(
            concat(
                draft.hasRemovals() ? days(key, draft.kept()) : before,
                days(table.dayKey("r", snapshot.day()), incoming)));
    Map<Boolean, List<Gap>> byAge =
        gaps.stream()
            .collect(
                Collectors.partitioningBy(gap -> known.stream().anyMatch(old -> old.covers(gap))));
    describe("no snapshot", byAge.getOrDefault(false, List.of()))
        .ifPresent(workspace.findings()::warn);
    describe("still no snapshot", byAge.getOrDefault(true, List.of()))
        .ifPresent(workspace.findings()::note);
  }

  private List<LocalDate> days(String key, String rows) {
    return workspace
        .database()
        .list(
            "select _key from (select distinct "
                + key
                + " as _key from "
                + rows
                + " r) k where _key > 0",
            row -> Calendar.dateOf(row.getLong(1)));
  }

  private List<Gap> gapsAmong(List<LocalDate> days) {
    List<LocalDate> periods = days.stream().map(this::startOfPeriod).distinct().sorted().toList();
    List<Gap> gaps = new ArrayList<>();
    for (int i = 1; i < periods.size(); i++) {
      LocalDate due = step(periods.get(i - 1), 1);
      if (due.isBefore(periods.get(i))) {
        gaps.add(new Gap(due, step(periods.get(i), -1)));
      }
    }
    return gaps;
  }

  private LocalDate startOfPeriod(LocalDate day) {
    return switch (snapshot.every()) {
      case DAY, WEEKDAY, IRREGULAR -> day;
      case WEEK -> day.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
      case MONTH -> day.withDayOfMonth(1);
    };
  }

  /** The start of the next period that needs a snapshot, forwards or backwards. */
  private LocalDate step(LocalDate start, int direction) {
    LocalDate next = start.plusDays(direction);
    return switch (snapshot.every()) {
      case DAY, IRREGULAR -> next;
      case WEEKDAY ->
          next.getDayOfWeek().compareTo(DayOfWeek.FRIDAY) > 0 ? step(next, direction) : next;
      case WEEK -> start.plusWeeks(direction);
      case MONTH -> start.plusMonths(direction);
    };
  }

  private Optional<String> describe(String finding, List<Gap> gaps) {
    if (gaps.isEmpty()) {
      return Optional.empty();
    }
    int earlier = Math.max(0, gaps.size() - MOST_LISTED);
    return Optional.of(
        table.fact().table()
            + " has "
            + finding
            + " for "
            + each(
                gaps.subList(earlier, gaps.size()),
                gap ->
                    nameOf(gap.first())
                        + (gap.first().equals(gap.last()) ? "" : " to " + nameOf(gap.last())))
            + (earlier == 0 ? "" : ", and " + earlier + " earlier"));
  }

  private String nameOf(LocalDate start) {
    return switch (snapshot.every()) {
      case DAY, WEEKDAY, IRREGULAR -> start.toString();
      case WEEK -> "the week of " + start;
      case MONTH -> YearMonth.from(start).toString();
    };
  }
}
