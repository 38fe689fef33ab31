package io.starwright.warehouse.matching;

import static io.starwright.warehouse.matching.Agreement.byLevel;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.sql.DuckDb;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The SQL that adds up the evidence of compared pairs, just as {@link Estimation} does. */
record Scoring(List<Attribute> attributes, Weights weights) {

  /** DuckDB would take the bare digits for a decimal, whose sums can overflow. */
  static String number(double value) {
    return "cast('" + value + "' as double)";
  }

  static String sum(int terms, IntFunction<String> term) {
    return IntStream.range(0, terms).mapToObj(term).collect(joining(" + ", "(", ")"));
  }

  /** The relation of compared pairs, with each column's evidence and the {@code _odds}. */
  String of(String compared) {
    int columns = attributes.size();
    return sql("""
    (select *, {ceiling} as _ceiling, least(least({odds} + {evidence}, _ceiling) + {relief}{ceilings}) as _odds
     from (select *, {each}, {agreeing} as _agreeing, {disagreeing} as _disagreeing from {surprises} s) e)
    """)
        .with("odds", odds())
        .with("evidence", sum(columns, i -> "coalesce(_evidence" + i + ", 0)"))
        .with("ceiling", ceiling(weights.ceiling(), -1))
        .with("relief", sum(columns, this::relief))
        .with(
            "ceilings",
            weights.ceilings().entrySet().stream()
                .map(entry -> ", " + ofRelatives(entry.getKey(), entry.getValue()))
                .collect(joining()))
        .with("each", each(IntStream.range(0, columns).boxed().toList(), this::evidence))
        .with("agreeing", columnsWhere("<= " + Agreement.SWAPPED.sql()))
        .with("disagreeing", columnsWhere("> " + Agreement.SWAPPED.sql()))
        .with("surprises", Strangers.surprises(compared, attributes, weights.strangers()))
        .text();
  }

  /** The chance that goes with some odds. */
  static String score(String odds) {
    return "round(1 / (1 + pow(2, -(" + odds + "))), 6)";
  }

  private String columnsWhere(String test) {
    return sum(
        attributes.size(),
        i ->
            "if(%s %s, cast(%s as bigint), 0)".formatted(attributes.get(i).level(), test, 1L << i));
  }

  private String ofRelatives(long columns, double bits) {
    return "if(_agreeing & %s = 0, %s, null)"
        .formatted(columns | Strangers.dates(weights.strangers()), ceiling(bits, columns));
  }

  private String ceiling(double bits, long columns) {
    double[] disagreement = disagreement();
    return number(bits)
        + " + "
        + sum(
            attributes.size(),
            i ->
                Relatives.has(columns, i)
                    ? ifDisagrees(
                        1L << i,
                        number(Estimation.bits(weights.strangers().get(i).toll(disagreement[i]))))
                    : "0");
  }

  private String relief(int place) {
    double[] disagreement = disagreement();
    long leaders = Relatives.leaders(place, disagreement, weights.strangers());
    return leaders == 0
        ? "0"
        : ifDisagrees(
            1L << place,
            ifDisagrees(
                leaders, number((Strangers.ECHO - 1) * Estimation.bits(disagreement[place]))));
  }

  private String odds() {
    String across = number(weights.oddsAcross());
    return weights.odds().isEmpty()
        ? across
        : weights.odds().entrySet().stream()
            .map(entry -> "when " + literal(entry.getKey()) + " then " + number(entry.getValue()))
            .collect(joining(" ", "case _source ", " else " + across + " end"));
  }

  private static String ifDisagrees(long columns, String value) {
    return "if(_disagreeing & %s <> 0, %s, 0)".formatted(columns, value);
  }

  private double[] disagreement() {
    return weights.inMatches().stream().mapToDouble(Agreement::disagreement).toArray();
  }

  private String evidence(int place) {
    List<Double> rates = weights.inMatches().get(place);
    return "%s + _surprise%s as _evidence%s"
        .formatted(
            byLevel(
                attributes.get(place), level -> number(Estimation.bits(rates.get(level.rank())))),
            place,
            place);
  }

  /** A JSON object that says how each column of a scored pair compares, and what that adds. */
  String why() {
    Map<String, String> reasons = new LinkedHashMap<>();
    for (int i = 0; i < attributes.size(); i++) {
      reasons.put(
          attributes.get(i).name(),
          "coalesce(%s || printf(', %%+.1f', _evidence%s), 'missing')"
              .formatted(byLevel(attributes.get(i), level -> literal(level.words)), i));
    }
    return DuckDb.json(reasons);
  }
}
