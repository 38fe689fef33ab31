package io.starwright.workflows.trace;

import static java.util.Objects.requireNonNullElse;

import io.starwright.warehouse.ledger.Load;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The way that a load has taken through its process.
 *
 * @param flow the version of its BPMN
 * @param passed the ids of the events, gateways and sequence flows on that way
 */
public record Trace(String flow, List<Step> steps, Set<String> passed, List<Line> log) {

  /** What a row of a trace's file says. */
  public enum Event {
    FLOW,
    PASSED,
    /** A task's work begins before the process has come to it. */
    AHEAD,
    STARTED,
    WAITS,
    ENDED,
    FAILED,
    LOG
  }

  /** How a step stands. */
  public enum State {
    RUNNING,
    WAITING,
    DONE,
    FAILED;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A task of the process.
   *
   * @param end null while it runs or waits
   */
  public record Step(
      String id, String name, boolean isHuman, State state, Instant start, @Nullable Instant end) {
    public Duration elapsed() {
      return Duration.between(start, requireNonNullElse(end, Instant.now()));
    }

    private Step ended(State how, Instant when) {
      return end != null ? this : new Step(id, name, isHuman, how, start, when);
    }
  }

  /** A line of the log. */
  public record Line(Instant time, String text) {}

  public Optional<Step> step(String id) {
    return steps.stream().filter(step -> step.id().equals(id)).reduce((earlier, later) -> later);
  }

  /** The time for which the machine has worked, without any wait for a person. */
  public Duration work() {
    return steps.stream()
        .filter(step -> !step.isHuman())
        .map(Step::elapsed)
        .reduce(Duration.ZERO, Duration::plus);
  }

  static final class Builder {
    private final List<Step> steps = new ArrayList<>();
    private final Set<String> passed = new LinkedHashSet<>();
    private final List<Line> log = new ArrayList<>();
    private final Map<String, Instant> ahead = new HashMap<>();
    private String flow = "";
    private Instant last = Instant.EPOCH;

    void add(Instant time, Event event, String id, String text) {
      last = time;
      switch (event) {
        case FLOW -> flow = id;
        case PASSED -> passed.add(id);
        case AHEAD -> ahead.put(id, time);
        case STARTED, WAITS -> {
          steps.add(
              new Step(
                  id,
                  text,
                  event == Event.WAITS,
                  event == Event.WAITS ? State.WAITING : State.RUNNING,
                  requireNonNullElse(ahead.remove(id), time),
                  null));
          log.add(new Line(time, (event == Event.WAITS ? "Waiting: " : "Step: ") + text));
        }
        case ENDED, FAILED ->
            steps.replaceAll(step ->
                step.id().equals(id)
                    ? step.ended(event == Event.ENDED ? State.DONE : State.FAILED, time)
                    : step);
        case LOG -> log.add(new Line(time, text));
      }
    }

    /** A step with no end, in a load that has one, is where the load was killed. */
    Trace build(Load.Status status) {
      if (status != Load.Status.RUNNING && status != Load.Status.WAITING) {
        steps.replaceAll(
            step -> step.ended(status == Load.Status.FAILED ? State.FAILED : State.DONE, last));
      }
      return new Trace(flow, steps, passed, log);
    }
  }
}
