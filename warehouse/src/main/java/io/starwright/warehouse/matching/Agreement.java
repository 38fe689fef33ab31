package io.starwright.warehouse.matching;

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

  String sql() {
    return String.valueOf(rank());
  }
}
