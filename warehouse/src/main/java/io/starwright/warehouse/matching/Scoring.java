package io.starwright.warehouse.matching;

import static io.starwright.warehouse.matching.Comparison.level;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.sql.DuckDb;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The SQL that adds up the evidence of compared pairs, just as {@link Estimation} does. */
record Scoring(List<Attribute> attributes, Weights weights) {

  /**
   * The chance that strangers compare as a pair does in one column. A misspelling of a common value
   * is common among misspellings, so it proves no more than the value itself.
   */
  static String chanceOfStrangers(Attribute attribute, List<Double> inStrangers) {
    return byLevel(
        attribute,
        level -> {
          String measured = number(inStrangers.get(level.rank()));
          if (level == Agreement.EQUAL) {
            return attribute.share();
          }
          return level.agrees()
              ? "greatest(%s, %s * %s)"
                  .formatted(
                      measured,
                      attribute.share(),
                      number(level.usualInMatches / Agreement.EQUAL.usualInMatches))
              : measured;
        });
  }

  private static String byLevel(Attribute attribute, Function<Agreement, String> value) {
    return Stream.of(Agreement.values())
        .map(level -> "when " + level.sql() + " then " + value.apply(level))
        .collect(joining(" ", "case " + level(attribute) + " ", " end"));
  }

  private static String number(double value) {
    return "cast('" + value + "' as double)";
  }

  /** The relation of compared pairs, with each column's evidence and a {@code _score}. */
  String of(String compared) {
    return sql("""
    (select *, round(1 / (1 + pow(2, coalesce(d._discount, 0) - least({odds} + {evidence}, {ceiling} + {differences}))), 6) as _score
     from (select *, {each}, {agreeing} as _agreeing from {compared} c) e
     left join (values {discounts}) d(_agreeing, _discount) using (_agreeing))
    """)
        .with("odds", odds())
        .with("evidence", sum(i -> "coalesce(_evidence" + i + ", 0)"))
        .with("ceiling", number(weights.ceiling()))
        .with("differences", sum(i -> ifAgrees(i, "0", number(disagreement(i)))))
        .with("each", each(IntStream.range(0, attributes.size()).boxed().toList(), this::evidence))
        .with("agreeing", sum(i -> ifAgrees(i, "cast(" + (1L << i) + " as bigint)", "0")))
        .with("compared", compared)
        .with(
            "discounts",
            weights.discounts().isEmpty()
                ? "(0, 0)"
                : each(
                    weights.discounts().entrySet(),
                    entry -> "(" + entry.getKey() + ", " + number(entry.getValue()) + ")"))
        .text();
  }

  private String odds() {
    String across = number(weights.oddsAcross());
    return weights.odds().isEmpty()
        ? across
        : weights.odds().entrySet().stream()
            .map(entry -> "when " + literal(entry.getKey()) + " then " + number(entry.getValue()))
            .collect(joining(" ", "case _source ", " else " + across + " end"));
  }

  private String sum(IntFunction<String> term) {
    return IntStream.range(0, attributes.size()).mapToObj(term).collect(joining(" + ", "(", ")"));
  }

  private String ifAgrees(int column, String yes, String no) {
    return sql("case when {level} <= {last} then {yes} when {level} > {last} then {no} else 0 end")
        .with("level", level(attributes.get(column)))
        .with("last", Agreement.SWAPPED.sql())
        .with("yes", yes)
        .with("no", no)
        .text();
  }

  private double disagreement(int column) {
    return Estimation.bits(
        Stream.of(Agreement.values())
            .filter(level -> !level.agrees())
            .mapToDouble(level -> weights.columns().get(column).inMatches().get(level.rank()))
            .sum());
  }

  private String evidence(int column) {
    Attribute attribute = attributes.get(column);
    Weights.OfColumn learned = weights.columns().get(column);
    return "log2(%s / %s) as _evidence%s"
        .formatted(
            byLevel(attribute, level -> number(learned.inMatches().get(level.rank()))),
            chanceOfStrangers(attribute, learned.inStrangers()),
            column);
  }

  /**
   * A JSON object that says of each column of a scored pair how it compares, and what that adds.
   */
  String why() {
    Map<String, String> reasons = new LinkedHashMap<>();
    for (int i = 0; i < attributes.size(); i++) {
      reasons.put(
          attributes.get(i).column().name(),
          "coalesce(%s || printf(', %%+.1f', _evidence%s), 'missing')"
              .formatted(byLevel(attributes.get(i), level -> literal(level.words)), i));
    }
    return DuckDb.json(reasons);
  }
}
