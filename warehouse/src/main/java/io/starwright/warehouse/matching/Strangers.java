package io.starwright.warehouse.matching;

import static io.starwright.warehouse.matching.Agreement.byLevel;
import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How the records of different members compare in one column.
 *
 * @param rates how often each {@link Agreement} is seen
 * @param rareShare the chance that a stranger has a value that {@link Shares} finds rare
 * @param ties the places in the rule of the columns that go with this one, as a postcode does with
 *     a town
 * @param isDate whether it holds dates, which relatives do not share as they do names and places
 */
record Strangers(List<Double> rates, double rareShare, List<Integer> ties, boolean isDate) {

  /** What a column's evidence counts for, once a column that it goes with has said more. */
  static final double ECHO = 0.25;

  /** A column that tells members apart is believed to disagree in at most this share of matches. */
  private static final double MOST_ERRORS = 0.2;

  private static final double ERRORS_BY_COMMONNESS = 10;

  /** Another date is this much likelier to mean a relative than another value is. */
  private static final double DATE_TOLL = 8;

  /**
   * The relation of compared pairs with a {@code _surprise} for each place in the rule: how
   * unlikely it is that strangers compare so, in bits. It is null for a gap.
   */
  static String surprises(String compared, List<Attribute> attributes, List<Strangers> columns) {
    List<Integer> places = IntStream.range(0, attributes.size()).boxed().toList();
    return "(select *, %s from (select *, %s from %s c) a)"
        .formatted(
            each(places, i -> columns.get(i).afterTies(i, attributes.get(i)) + " as _surprise" + i),
            each(places, i -> columns.get(i).alone(attributes.get(i)) + " as _alone" + i),
            compared);
  }

  /**
   * What is left of the best odds that a pair can have, if it disagrees in this column.
   *
   * @param disagreement how often matches do
   */
  double toll(double disagreement) {
    return believable(disagreement) / (isDate ? DATE_TOLL : 1);
  }

  /** One with few values, such as a category, may well be kept differently by each source. */
  double believable(double disagreement) {
    return Math.min(
        disagreement, MOST_ERRORS + ERRORS_BY_COMMONNESS * rates.get(Agreement.EQUAL.rank()));
  }

  /** A bit for each column of dates. */
  static long dates(List<Strangers> columns) {
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).isDate())
        .mapToLong(i -> 1L << i)
        .sum();
  }

  /** A misspelling of a common value is common among misspellings, so it proves no more. */
  private String alone(Attribute attribute) {
    String share = "greatest(" + attribute.share() + ", " + Scoring.number(rareShare) + ")";
    return "-log2("
        + byLevel(
            attribute,
            level -> {
              String measured = Scoring.number(rates.get(level.rank()));
              if (level == Agreement.EQUAL) {
                return share;
              }
              List<String> chances = new ArrayList<>(List.of(measured));
              if (level.agrees()) {
                chances.add(
                    share
                        + " * "
                        + Scoring.number(level.usualInMatches / Agreement.EQUAL.usualInMatches));
              }
              if (level == Agreement.ALIKE || level == Agreement.PARTLY) {
                chances.add(attribute.wordShare());
              }
              return "greatest(" + String.join(", ", chances) + ")";
            })
        + ")";
  }

  /** Only evidence for a match is cut down, so the usual rates stand in for those to be learned. */
  private String afterTies(int place, Attribute attribute) {
    return sql("_alone{place} - case when {outdone} then {cut} * greatest(0, _alone{place} +"
            + " {usual}) else 0 end")
        .with("place", place)
        .with(
            "outdone",
            anyOf(ties, tie -> "_alone" + tie + (tie < place ? " >= " : " > ") + "_alone" + place))
        .with("cut", Scoring.number(1 - ECHO))
        .with("usual", Agreement.usualBits(attribute))
        .text();
  }
}
