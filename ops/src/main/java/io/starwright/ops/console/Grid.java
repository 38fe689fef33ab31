package io.starwright.ops.console;

import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.overview.Words;
import io.starwright.workflows.trace.Trace;
import io.starwright.workflows.trace.Traces;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Some loads by their steps.
 *
 * @param columns oldest first
 */
public record Grid(List<Row> rows, List<Column> columns) {
  static final int LOADS = 30;
  private static final int FEWEST_TO_COMPARE = 3;

  /** Starting a cold process makes a short step vary by this much. */
  private static final Duration NOISE = Duration.ofSeconds(3);

  /** A load and its way. */
  public record Column(LoadSummary load, Trace trace) {
    public Duration work() {
      return trace.steps().isEmpty() ? load.elapsed() : trace.work();
    }
  }

  /** A step, and what became of it in each load. */
  public record Row(String name, List<Cell> cells) {}

  /**
   * One step of one load.
   *
   * @param state a step's state, or {@code slow}, {@code unreached} or {@code unneeded}
   */
  public record Cell(int loadId, String state, String description) {}

  static Grid of(List<LoadSummary> newestFirst, Traces traces) {
    List<Column> columns =
        new ArrayList<>(
            newestFirst.stream().map(load -> new Column(load, traces.read(load.load()))).toList());
    List<Trace.Step> steps = stepsOf(columns);
    Collections.reverse(columns);
    return new Grid(steps.stream().map(step -> row(step, columns)).toList(), columns);
  }

  /**
   * The steps of a published load, with each other step after the one that led to it. What follows
   * a failure comes last.
   */
  private static List<Trace.Step> stepsOf(List<Column> columns) {
    List<Trace.Step> known = new ArrayList<>();
    for (Column column :
        columns.stream()
            .sorted(Comparator.comparing(column -> column.load().status() != Load.Status.PUBLISHED))
            .toList()) {
      int next = 0;
      for (Trace.Step step : column.trace().steps()) {
        int position = known.stream().map(Trace.Step::id).toList().indexOf(step.id());
        if (position < 0) {
          position = step.id().equals("discard") ? known.size() : next;
          known.add(position, step);
        }
        next = position + 1;
      }
    }
    return known;
  }

  private static Row row(Trace.Step example, List<Column> columns) {
    List<Duration> times =
        columns.stream()
            .flatMap(column -> column.trace().step(example.id()).stream())
            .filter(step -> step.state() == Trace.State.DONE && !step.isHuman())
            .map(Trace.Step::elapsed)
            .sorted()
            .toList();
    Optional<Duration> usual =
        times.size() < FEWEST_TO_COMPARE
            ? Optional.empty()
            : Optional.of(times.get((times.size() - 1) / 2));
    return new Row(
        example.name(), columns.stream().map(column -> cell(example, column, usual)).toList());
  }

  private static Cell cell(Trace.Step example, Column column, Optional<Duration> usual) {
    int id = column.load().id();
    String which = "Load " + id + ", " + example.name() + ": ";
    Trace.Step step = column.trace().step(example.id()).orElse(null);
    if (step == null) {
      boolean isWhole =
          column.load().status() == Load.Status.PUBLISHED
              || column.load().status() == Load.Status.UNDONE;
      return column.trace().steps().isEmpty()
          ? new Cell(id, "unneeded", which + "no longer on record")
          : isWhole || example.isHuman()
              ? new Cell(id, "unneeded", which + "not needed")
              : new Cell(id, "unreached", which + "never started");
    }
    String took = Words.duration(step.elapsed());
    return usual
        .filter(median ->
            step.state() != Trace.State.FAILED
                && step.elapsed().compareTo(median.multipliedBy(2).plus(NOISE)) > 0)
        .map(median ->
            new Cell(
                id,
                "slow",
                which
                    + (step.end() == null ? "running for " : "took ")
                    + took
                    + ", and usually takes "
                    + Words.duration(median)))
        .orElseGet(
            () -> new Cell(id, step.state().word(), which + step.state().word() + ", " + took));
  }

  public long mostRows() {
    return columns.stream().mapToLong(column -> column.load().rowsRead()).max().orElse(0);
  }

  public Duration longest() {
    return columns.stream().map(Column::work).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
  }

  /** A share of a whole, for a style sheet. */
  public static String percent(long part, long whole) {
    return percent(whole <= 0 ? 0 : (double) part / whole);
  }

  public static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * share);
  }
}
