package io.starwright.warehouse.matching;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** How far two records agree in one column. SQL knows each by its rank, and a gap as null. */
enum Agreement {
  EQUAL("equal", 0.72, 0.01),
  NEARLY("nearly equal", 0.12, 0.005),
  ALIKE("alike", 0.07, 0.01),
  SWAPPED("in another column", 0.01, 0.001),
  PARTLY("partly alike", 0.03, 0.03),
  SLIGHTLY("slightly alike", 0.01, 0.05),
  DIFFERS("differs", 0.04, 0.894);

  final String words;

  /** How often it is seen between records of one member, until the data says otherwise. */
  final double usualInMatches;

  /** The same between strangers. */
  final double usualInStrangers;

  Agreement(String words, double usualInMatches, double usualInStrangers) {
    this.words = words;
    this.usualInMatches = usualInMatches;
    this.usualInStrangers = usualInStrangers;
  }

  /** Whether the two can be taken for spellings of one value. */
  boolean agrees() {
    return compareTo(SWAPPED) <= 0;
  }

  /** Its place in lists of rates. */
  @SuppressWarnings("EnumOrdinal")
  int rank() {
    return ordinal();
  }

  /** The sum of the rates of the levels that do not agree. */
  static double disagreement(List<Double> rates) {
    return Stream.of(values())
        .filter(level -> !level.agrees())
        .mapToDouble(level -> rates.get(level.rank()))
        .sum();
  }

  /** SQL that gives a compared pair a value by its level in a column. */
  static String byLevel(Attribute attribute, Function<Agreement, String> value) {
    return Stream.of(values())
        .map(level -> "when " + level.sql() + " then " + value.apply(level))
        .collect(joining(" ", "case " + attribute.level() + " ", " end"));
  }

  /** SQL for the usual rate in matches of a compared pair's level, in bits. */
  static String usualBits(Attribute attribute) {
    return byLevel(attribute, level -> Scoring.number(Estimation.bits(level.usualInMatches)));
  }

  String sql() {
    return String.valueOf(rank());
  }
}
