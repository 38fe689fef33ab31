package io.starwright.warehouse.star;

import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.Column;
import io.starwright.config.model.Fact;
import io.starwright.warehouse.ledger.Checksums;
import java.util.List;
import java.util.function.Function;

/**
 * A call of an aggregate function on a star, in one spelling, so that a query's can be told to be
 * an aggregate's.
 *
 * @param filter empty if it has none
 * @param isTimed whether it may be of times, which have an average and no sum
 */
public record Total(
    String function, boolean isDistinct, String arguments, String filter, boolean isTimed) {

  public static final Total ROWS = new Total("count", false, "*", "", false);

  /** How the totals of two sets of rows give that of both. */
  public enum Merging {
    ADDITION,
    LEAST,
    GREATEST,
    /** They do not: it takes the rows. */
    NONE
  }

  /** Takes the way to find what a name stands for. */
  public static Total of(Phrase.Call call, Fact fact, Function<Phrase.Name, Attribute> attributes) {
    Function<Phrase, String> spelling =
        phrase -> {
          if (!phrase.all(Phrase.Outside.class).isEmpty()
              || !phrase.all(Phrase.Call.class).isEmpty()) {
            throw new NotUnderstood(call.sql() + " depends on more than its rows");
          }
          return phrase.sql(
              name -> quote(attributes.apply(name).nearest().path()), Phrase.Call::sql);
        };
    boolean countsRows =
        call.function().equals("count")
            && !call.isDistinct()
            && (call.arguments().sql().equals("1")
                || call.arguments()
                    .asName()
                    .map(attributes)
                    .filter(column -> isNeverNull(column.nearest(), fact))
                    .isPresent());
    boolean isTimed =
        call.function().equals("avg")
            && (call.arguments().all(Phrase.Name.class).stream()
                    .anyMatch(name -> attributes.apply(name).type().isTime())
                || call.arguments().all(Phrase.Syntax.class).stream()
                    .anyMatch(word -> word.sql().matches("(?is).*(date|time|interval).*")));
    return new Total(
        call.function(),
        call.isDistinct(),
        countsRows ? "*" : spelling.apply(call.arguments()),
        spelling.apply(call.filter()),
        isTimed);
  }

  private static boolean isNeverNull(Attribute attribute, Fact fact) {
    return attribute.through() == null
        && (Column.find(fact.key(), attribute.column()).isPresent()
            || fact.references().stream()
                .anyMatch(reference -> reference.keyColumn().equals(attribute.column())));
  }

  public String sql() {
    return Phrase.Call.text(function, isDistinct, arguments, filter);
  }

  /** The name of the column that holds it for each group. */
  public String column() {
    return "_" + function + "_" + Checksums.of(sql()).substring(0, 12);
  }

  /** Whether it is worked out as its sum over its count. */
  public boolean isQuotient() {
    return function.equals("avg") && !isDistinct && !isTimed;
  }

  public Total unfiltered() {
    return new Total(function, isDistinct, arguments, "", isTimed);
  }

  public Total as(String otherFunction) {
    return new Total(otherFunction, false, arguments, filter, false);
  }

  /** What is stored for it. A sum needs its count, to know when it has become null. */
  public List<Total> parts() {
    return isQuotient() || (function.equals("sum") && !isDistinct)
        ? List.of(as("sum"), as("count"))
        : List.of(this);
  }

  /** Takes the type of its column. */
  public Merging merging(String type) {
    // A sum of doubles depends on the order of its terms, and one of quotients keeps the scale of
    // a term that is taken away.
    boolean isExact = type.matches("BIGINT|HUGEINT|NUMERIC|DECIMAL.*") && !arguments.contains("/");
    return switch (function) {
      case "min" -> Merging.LEAST;
      case "max" -> Merging.GREATEST;
      case "count" -> isDistinct ? Merging.NONE : Merging.ADDITION;
      case "sum" -> isExact && !isDistinct ? Merging.ADDITION : Merging.NONE;
      default -> Merging.NONE;
    };
  }
}
