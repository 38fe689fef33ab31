package io.starwright.warehouse.matching;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Learns without labels how the records of one member differ, by expectation maximization of
 * Fellegi and Sunter's model.
 */
final class Estimation {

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

  private static final int ROUNDS = 20;

  /** The usual rates of agreement count as much as so many matches. */
  private static final double PRIOR_MATCHES = 20;

  /** Matches for each record: what is assumed at first, and the least that is ever assumed. */
  private static final double USUAL_MATCHES = 0.25;

  private static final double FEWEST_MATCHES = 0.002;

  /** Even where none were seen, so many pairs of relatives may differ in any set of columns. */
  private static final double UNSEEN_RELATIVES = 0.02;

  /** By how many bits the usual rates may be wrong about a pair that is learned from. */
  private static final double LEEWAY = 2;

  /** More bits than this would overflow, and make no difference. */
  private static final double CERTAIN = 500;

  private final List<Pattern> patterns;
  private final Universe universe;
  private final List<Strangers> strangers;
  private final int columns;
  private final double[][] inMatches;
  private final double[] disagreement;
  private final double[] tolls;
  private final Map<String, Double> odds = new TreeMap<>();

  private double oddsAcross;
  private double matches;

  Estimation(List<Pattern> patterns, Universe universe, List<Strangers> strangers) {
    this.patterns = patterns;
    this.universe = universe;
    this.strangers = strangers;
    this.columns = strangers.size();
    this.inMatches = new double[columns][];
    this.disagreement = new double[columns];
    this.tolls = new double[columns];
  }

  /** The odds that two of so many records match, before anything is learned. */
  static double usualOdds(long records) {
    return bits(chance(USUAL_MATCHES, records));
  }

  /** The chance that two records match, if there are so many matches for each record. */
  private static double chance(double matchesOfARecord, long records) {
    return 2 * matchesOfARecord / (records + Shares.UNSEEN_STRANGERS);
  }

  static double bits(double ratio) {
    return Math.log(ratio) / Math.log(2);
  }

  Weights weights(List<BlockingKey> keys) {
    maximize(new double[patterns.size()]);
    matches = universe.pairs() * chance(USUAL_MATCHES, universe.records());
    oddsAcross = usualOdds(universe.records());
    odds.clear();
    double[] anchors = patterns.stream().mapToDouble(this::anchor).toArray();
    Relatives relatives = new Relatives(patterns, strangers);
    double[] expected = anchors;
    Map<Long, Double> ceilings = Map.of();
    for (int round = 0; round < ROUNDS; round++) {
      maximize(expected);
      double[] ratios = patterns.stream().mapToDouble(this::ratio).toArray();
      ceilings = relatives.limit(ratios, matches, disagreement, tolls);
      expected =
          IntStream.range(0, ratios.length)
              .mapToDouble(i -> Math.min(anchors[i], patterns.get(i).matchesAt(ratios[i])))
              .toArray();
    }
    return new Weights(
        Stream.of(inMatches).map(Estimation::boxed).toList(),
        strangers,
        odds,
        oddsAcross,
        bits(ceiling()),
        ceilings,
        keys);
  }

  private static List<Double> boxed(double[] numbers) {
    return Arrays.stream(numbers).boxed().toList();
  }

  /**
   * The most of a pattern's pairs that may be learned from, by the weights at the start. Left
   * alone, the estimate drifts to whatever class of pairs is largest, such as the shops of a town.
   */
  private double anchor(Pattern pattern) {
    return pattern.matchesAt(ratio(pattern) * Math.pow(2, LEEWAY));
  }

  /** The more matches there are, the less is to be feared from relatives that have not shown. */
  private double ceiling() {
    return Math.pow(matches + 1, 1.5) / UNSEEN_RELATIVES;
  }

  /** The odds of a pattern by the present weights, not in bits and without relatives. */
  private double ratio(Pattern pattern) {
    String source = pattern.source();
    double before = source == null ? oddsAcross : odds.getOrDefault(source, oddsAcross);
    double ratio = Math.pow(2, Math.min(CERTAIN, before + pattern.surprise()));

    for (int column = 0; column < columns; column++) {
      Agreement level = pattern.levels().get(column);
      if (level != null) {
        ratio *= inMatches[column][level.rank()];
      }
    }
    double limit = ceiling() * Relatives.product(tolls, pattern.disagreeing());
    return Math.min(ratio, limit)
        * Relatives.relief(pattern.disagreeing(), disagreement, strangers);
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
      String source = pattern.source();
      if (source == null) {
        across += expected[i];
      } else {
        within.merge(source, expected[i], Double::sum);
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
      keepInOrder(inMatches[column], strangers.get(column).rates());
      disagreement[column] = Agreement.disagreement(boxed(inMatches[column]));
      tolls[column] = strangers.get(column).toll(disagreement[column]);
    }
    oddsAcross = oddsOf(across, universe.across());
    universe
        .within()
        .forEach(
            (source, pairs) -> odds.put(source, oddsOf(within.getOrDefault(source, 0.0), pairs)));
  }

  /** Few matches can make a likeness look worse than none, which it never is. */
  private static void keepInOrder(double[] inMatches, List<Double> inStrangers) {
    int differs = Agreement.DIFFERS.rank();
    for (int level = Agreement.PARTLY.rank(); level < differs; level++) {
      double relative = Math.min(1, inStrangers.get(level) / inStrangers.get(differs));
      inMatches[level] = Math.max(inMatches[level], inMatches[differs] * relative);
    }
  }

  private double oddsOf(double found, double pairs) {
    double seen = (found + 1) / (pairs + 1 / chance(USUAL_MATCHES, universe.records()));
    return bits(Math.max(seen, chance(FEWEST_MATCHES, universe.records())));
  }
}
