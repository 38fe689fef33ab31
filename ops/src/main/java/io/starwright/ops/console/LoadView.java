package io.starwright.ops.console;

import io.starwright.ops.report.OperatorJson;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.LoadDetails;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.workflows.OpenTask;
import io.starwright.workflows.trace.Trace;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a load's page shows.
 *
 * @param isNewest whether it can be retried, if it has failed
 * @param isNewestPublished whether it is the one that undo takes back
 */
public record LoadView(
    LoadSummary summary,
    LoadDetails details,
    Trace trace,
    boolean hasDiagram,
    boolean hasSql,
    boolean isNewest,
    boolean isNewestPublished,
    @Nullable OpenTask task) {

  public Load load() {
    return summary.load();
  }

  public boolean is(Load.Status status) {
    return summary.status() == status;
  }

  /** What has become of the load, to follow its name in a headline. */
  public String outcome() {
    return switch (summary.status()) {
      case RUNNING -> "is running";
      case WAITING -> "waits for an operator";
      case PUBLISHED -> "is published";
      case UNDONE -> "is undone";
      case FAILED ->
          "failed"
              + trace.steps().stream()
                  .filter(step -> step.state() == Trace.State.FAILED)
                  .findFirst()
                  .map(step -> " at " + step.name())
                  .orElse("")
              + ", and published nothing";
    };
  }

  /** The state of each element that the load has reached, as JSON, for the diagram. */
  public String diagramState() {
    ObjectNode states = OperatorJson.object();
    trace.passed().forEach(id -> states.put(id, "passed"));
    trace.steps().forEach(step -> states.put(step.id(), step.state().word()));
    return states.toString();
  }

  /**
   * Where a step's bar starts and how wide it is, as a style. A wait for a person would dwarf the
   * rest, and takes no room.
   */
  public String barOf(Trace.Step step) {
    long before =
        trace.steps().stream()
            .takeWhile(other -> !other.equals(step))
            .filter(other -> !other.isHuman())
            .mapToLong(other -> other.elapsed().toMillis())
            .sum();
    long whole = trace.work().toMillis();
    return "margin-left:"
        + Grid.percent(before, whole)
        + ";width:"
        + Grid.percent(step.isHuman() ? 0 : step.elapsed().toMillis(), whole);
  }
}
