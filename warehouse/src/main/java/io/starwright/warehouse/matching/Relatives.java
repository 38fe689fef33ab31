package io.starwright.warehouse.matching;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Corrects for what Fellegi and Sunter's model lacks. It knows only matches and strangers, but data
 * also has relatives, who share a surname and an address. They show as far more pairs that disagree
 * in certain columns than errors would make of true matches. Each such set of columns gets a
 * ceiling: a pair that agrees in none of them is as likely a match as matches are among its like.
 *
 * <p>Those who have moved look just the same, with the columns reversed. What tells them apart is
 * that relatives do not share their dates, so pairs that do are left alone.
 */
final class Relatives {
  /** Errors come together: each further one may be this much likelier than it is alone. */
  private static final double TOLERANCE = 2;

  private final List<Pattern> patterns;
  private final List<Strangers> strangers;
  private final long dates;

  Relatives(List<Pattern> patterns, List<Strangers> strangers) {
    this.patterns = patterns;
    this.strangers = strangers;
    this.dates = Strangers.dates(strangers);
  }

  /**
   * Lowers the odds of patterns in place, and returns the ceilings in bits, by their columns.
   *
   * @param tolls for each column, see {@link Strangers#toll}
   */
  Map<Long, Double> limit(double[] ratios, double matches, double[] disagreement, double[] tolls) {
    Map<Long, Double> ceilings = new TreeMap<>();
    while (true) {
      Map<Long, Double> suspects = new HashMap<>();
      for (int i = 0; i < ratios.length; i++) {
        Pattern pattern = patterns.get(i);
        if (pattern.disagreeing() != 0 && (pattern.agreeing() & dates) == 0) {
          suspects.merge(pattern.disagreeing(), pattern.matchesAt(ratios[i]), Double::sum);
        }
      }
      long worst = 0;
      double most = 0;
      for (Map.Entry<Long, Double> suspect : new TreeMap<>(suspects).entrySet()) {
        double believable = matches * believableShare(suspect.getKey(), disagreement);
        double excess = suspect.getValue() - believable - 2 * Math.sqrt(believable) - 2;
        if (excess > most && !ceilings.containsKey(suspect.getKey())) {
          worst = suspect.getKey();
          most = excess;
        }
      }
      if (worst == 0) {
        return ceilings;
      }
      double ceiling = (matches + 1) / (most + 2);
      ceilings.put(worst, Estimation.bits(ceiling));
      for (int i = 0; i < ratios.length; i++) {
        Pattern pattern = patterns.get(i);
        if ((pattern.agreeing() & (worst | dates)) == 0) {
          ratios[i] = Math.min(ratios[i], ceiling * product(tolls, pattern.disagreeing() & worst));
        }
      }
    }
  }

  private double believableShare(long disagreeing, double[] disagreement) {
    double share = relief(disagreeing, disagreement, strangers) / TOLERANCE;
    for (int column = 0; column < disagreement.length; column++) {
      if (has(disagreeing, column)) {
        share *= TOLERANCE * strangers.get(column).believable(disagreement[column]);
      }
    }
    return share;
  }

  /** Who moves changes both town and postcode, which is likelier by this than two changes are. */
  static double relief(long disagreeing, double[] disagreement, List<Strangers> strangers) {
    double relief = 1;
    for (int column = 0; column < disagreement.length; column++) {
      if (has(disagreeing, column)
          && (disagreeing & leaders(column, disagreement, strangers)) != 0) {
        relief *= Math.pow(disagreement[column], Strangers.ECHO - 1);
      }
    }
    return relief;
  }

  /** The columns that go with this one, and whose change says more. */
  static long leaders(int column, double[] disagreement, List<Strangers> strangers) {
    long leaders = 0;
    for (int tie : strangers.get(column).ties()) {
      int order = Double.compare(disagreement[tie], disagreement[column]);
      leaders |= order < 0 || (order == 0 && tie < column) ? 1L << tie : 0;
    }
    return leaders;
  }

  static double product(double[] factors, long columns) {
    double product = 1;
    for (int column = 0; column < factors.length; column++) {
      product *= has(columns, column) ? factors[column] : 1;
    }
    return product;
  }

  static boolean has(long columns, int column) {
    return (columns >> column & 1) == 1;
  }
}
