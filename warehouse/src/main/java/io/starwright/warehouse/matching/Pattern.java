package io.starwright.warehouse.matching;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs that compare the same. A set of columns has a bit for each, by its place in the rule.
 *
 * @param levels each column's agreement; null for a gap
 * @param source that both records are from, if any
 * @param surprise how unlikely that is between strangers, in bits
 */
record Pattern(
    List<@Nullable Agreement> levels,
    long agreeing,
    long disagreeing,
    @Nullable String source,
    double surprise,
    long pairs) {

  static Pattern of(
      List<@Nullable Agreement> levels, @Nullable String source, double surprise, long pairs) {
    long agreeing = 0;
    long disagreeing = 0;
    for (int column = 0; column < levels.size(); column++) {
      Agreement level = levels.get(column);
      if (level != null && level.agrees()) {
        agreeing |= 1L << column;
      } else if (level != null) {
        disagreeing |= 1L << column;
      }
    }
    return new Pattern(levels, agreeing, disagreeing, source, surprise, pairs);
  }

  /** How many of the pairs match, if these are the odds of each. */
  double matchesAt(double ratio) {
    return pairs * ratio / (1 + ratio);
  }
}
