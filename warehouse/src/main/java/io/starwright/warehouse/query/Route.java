package io.starwright.warehouse.query;

import java.util.List;
import java.util.stream.Stream;

/**
 * How a query is answered.
 *
 * @param sql what is run
 * @param aggregates the tables of the aggregates that stand in for facts
 * @param obstacle why facts are read; empty if none are
 * @param caution what makes its answer doubtful; mostly empty
 */
public record Route(String sql, List<String> aggregates, String obstacle, String caution) {

  /** As a sentence; empty for a query that has nothing to do with facts. */
  public String describe() {
    String facts = obstacle.isEmpty() ? "" : "the facts: " + obstacle;
    List<String> sources =
        Stream.of(String.join(", ", aggregates), facts).filter(text -> !text.isEmpty()).toList();
    return sources.isEmpty()
        ? ""
        : "Answered from "
            + String.join(" and from ", sources)
            + "."
            + (caution.isEmpty() ? "" : " " + caution);
  }
}
