package io.starwright.warehouse.matching;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Learns without labels how the records of one member differ, by expectation maximization of
 * Fellegi and Sunter's model.
 *
 * <p>That model takes the columns of strangers to be independent, which they are not: neighbours
 * share a town and its postcode, and a family an address. Such pairs show as far more pairs that
 * agree in just those columns than errors would make of true matches. Each such set of columns gets
 * a discount that leaves it no more matches than can be expected.
 */
final class Estimation {
  /**
   * Pairs that compare the same.
   *
   * @param levels each column's agreement; null for a gap
   * @param source that both records are from, if any
   * @param surprise how unlikely that is between strangers, in bits
   */
  record Pattern(
      List<@Nullable Agreement> levels, @Nullable String source, double surprise, long pairs) {
    long agreeing() {
      long bits = 0;
      for (int column = 0; column < levels.size(); column++) {
        Agreement level = levels.get(column);
        if (level != null && level.agrees()) {
          bits |= 1L << column;
        }
      }
      return bits;
    }
  }

  /**
   * The pairs that the patterns were found among, compared or not.
   *
   * @param within by the source that both records are from
   * @param records how many there are in all
   */
  record Universe(Map<String, Double> within, double across, long records) {
    double pairs() {
      return across + within.values().stream().mapToDouble(pairs -> pairs).sum();
    }
  }

  private static final List<Agreement> LEVELS = List.of(Agreement.values());
  private static final int ROUNDS = 25;

  /** The usual rates of agreement count as much as so many matches. */
  private static final double PRIOR_MATCHES = 10;

  /** Matches for each record: what is assumed at first, and the least that is ever assumed. */
  private static final double USUAL_MATCHES = 0.25;

  private static final double FEWEST_MATCHES = 0.01;

  /** Even where none were seen, so many pairs of relatives may differ in any set of columns. */
  private static final double UNSEEN_RELATIVES =
      Double.parseDouble(System.getProperty("rel", "0.005"));

  /** Errors come together, so a set of columns may have this many times the matches expected. */
  private static final double TOLERANCE = Double.parseDouble(System.getProperty("tol", "2"));

  /** By how many bits the usual rates may be wrong about a pair that is learned from. */
  private static final double LEEWAY = Double.parseDouble(System.getProperty("lee", "2"));

  private final List<Pattern> patterns;
  private final Universe universe;
  private final int columns;
  private final Map<Long, List<Integer>> byAgreeing = new TreeMap<>();
  private final double[][] inMatches;
  private final double[] present;
  private final Map<String, Double> odds = new TreeMap<>();
  private final Map<Long, Double> discounts = new TreeMap<>();
  private double oddsAcross;
  private double matches;

  Estimation(List<Pattern> patterns, Universe universe, int columns) {
    this.patterns = patterns;
    this.universe = universe;
    this.columns = columns;
    this.inMatches = new double[columns][];
    this.present = new double[columns];
    for (int i = 0; i < patterns.size(); i++) {
      byAgreeing.computeIfAbsent(patterns.get(i).agreeing(), bits -> new ArrayList<>()).add(i);
    }
  }

  /** Takes each column's rates between strangers, which are measured and stay as they are. */
  Weights weights(List<List<Double>> inStrangers, List<Double> rareShares, List<BlockingKey> keys) {
    maximize(new double[patterns.size()]);
    matches = universe.pairs() * chance(USUAL_MATCHES);
    oddsAcross = bits(chance(USUAL_MATCHES));
    odds.clear();
    double[] anchors = patterns.stream().mapToDouble(this::anchor).toArray();
    for (int round = 0; round < ROUNDS; round++) {
      double[] expected = expect();
      Arrays.setAll(expected, i -> Math.min(expected[i], anchors[i]));
      maximize(expected);
    }
    expect();
    return new Weights(
        IntStream.range(0, columns)
            .mapToObj(
                column ->
                    new Weights.OfColumn(
                        Arrays.stream(inMatches[column]).boxed().toList(),
                        inStrangers.get(column),
                        rareShares.get(column)))
            .toList(),
        odds,
        oddsAcross,
        ceiling(),
        discounts,
        keys);
  }

  /**
   * The most of a pattern's pairs that may be learned from. Left alone, the estimate drifts to
   * whatever class of pairs is largest, such as the shops of one town, and calls that a match.
   */
  private double anchor(Pattern pattern) {
    double ratio = chance(USUAL_MATCHES) * Math.pow(2, Math.min(500, pattern.surprise() + LEEWAY));
    for (Agreement level : pattern.levels()) {
      ratio *= level == null ? 1 : level.usualInMatches;
    }
    return pattern.pairs() * ratio / (1 + ratio);
  }

  private double ceiling() {
    return bits((matches + 1) / UNSEEN_RELATIVES);
  }

  /** The chance that two records match, if there are so many matches for each record. */
  private double chance(double matchesOfARecord) {
    return 2 * matchesOfARecord / (universe.records() + Shares.UNSEEN_STRANGERS);
  }

  /** How many of each pattern's pairs are matches, by the present weights. */
  private double[] expect() {
    double[] ratios = new double[patterns.size()];
    double[] limits = new double[patterns.size()];
    double ceiling = Math.pow(2, ceiling());
    for (int i = 0; i < ratios.length; i++) {
      Pattern pattern = patterns.get(i);
      String source = pattern.source();
      double before = source == null ? oddsAcross : odds.getOrDefault(source, oddsAcross);
      ratios[i] = Math.pow(2, Math.min(500, before + pattern.surprise()));
      limits[i] = ceiling;
      for (int column = 0; column < columns; column++) {
        Agreement level = pattern.levels().get(column);
        if (level != null) {
          ratios[i] *= inMatches[column][level.rank()];
          limits[i] *= level.agrees() ? 1 : disagreement(column);
        }
      }
    }
    double[] expected = new double[patterns.size()];
    discounts.clear();
    byAgreeing.forEach(
        (agreeing, members) -> {
          double most = mostMatches(agreeing);
          int discount = 0;
          while (true) {
            double sum = 0;
            double factor = Math.pow(2, -discount);
            for (int i : members) {
              double ratio = Math.min(ratios[i], limits[i]) * factor;
              expected[i] = patterns.get(i).pairs() * ratio / (1 + ratio);
              sum += expected[i];
            }
            if (sum <= most) {
              break;
            }
            discount++;
          }
          if (discount > 0) {
            discounts.put(agreeing, (double) discount);
          }
        });
    return expected;
  }

  private double disagreement(int column) {
    double sum = 0;
    for (Agreement level : LEVELS) {
      sum += level.agrees() ? 0 : inMatches[column][level.rank()];
    }
    return sum;
  }

  /** The most matches that can be believed to agree in just these columns. */
  private double mostMatches(long agreeing) {
    if (Long.bitCount(agreeing) == columns) {
      return Double.POSITIVE_INFINITY;
    }
    double expected = matches;
    for (int column = 0; column < columns; column++) {
      double agrees = present[column] * (1 - disagreement(column));
      expected *= (agreeing >> column & 1) == 1 ? agrees : 1 - agrees;
    }
    return TOLERANCE * expected + 3 * Math.sqrt(expected) + 2;
  }

  private void maximize(double[] expected) {
    double[][] counts = new double[columns][];
    Arrays.setAll(
        counts,
        column ->
            Stream.of(Agreement.values())
                .mapToDouble(level -> PRIOR_MATCHES * level.usualInMatches)
                .toArray());
    Map<String, Double> within = new TreeMap<>();
    double across = 0;
    for (int i = 0; i < expected.length; i++) {
      Pattern pattern = patterns.get(i);
      if (pattern.source() == null) {
        across += expected[i];
      } else {
        within.merge(pattern.source(), expected[i], Double::sum);
      }
      for (int column = 0; column < columns; column++) {
        Agreement level = pattern.levels().get(column);
        if (level != null) {
          counts[column][level.rank()] += expected[i];
        }
      }
    }
    matches = Arrays.stream(expected).sum();
    for (int column = 0; column < columns; column++) {
      double total = Arrays.stream(counts[column]).sum();
      inMatches[column] = Arrays.stream(counts[column]).map(count -> count / total).toArray();
      present[column] = Math.min(1, total / (matches + PRIOR_MATCHES));
    }
    oddsAcross = oddsOf(across, universe.across());
    universe
        .within()
        .forEach(
            (source, pairs) -> odds.put(source, oddsOf(within.getOrDefault(source, 0.0), pairs)));
  }

  private double oddsOf(double found, double pairs) {
    double seen = (found + 1) / (pairs + 1 / chance(USUAL_MATCHES));
    return bits(Math.max(seen, chance(FEWEST_MATCHES)));
  }

  static double bits(double ratio) {
    return Math.log(ratio) / Math.log(2);
  }
}
