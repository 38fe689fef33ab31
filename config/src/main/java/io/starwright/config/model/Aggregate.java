package io.starwright.config.model;

import java.util.List;

/** A stored {@code group by} over one fact's star. */
public record Aggregate(
    String name, String table, Fact fact, List<Attribute> by, List<Measure> measures) {

  /** One aggregate expression, such as {@code sum(amount)}. */
  public record Measure(String name, Snippet expression) {}
}
