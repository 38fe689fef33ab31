package io.starwright.warehouse.matching;

import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.matching.Attribute.Part;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Parts of some of a probabilistic rule's values, which the records of a block share. */
record BlockingKey(List<Term> terms) {

  /** A part of the value in the rule's column at this place. */
  record Term(int column, Part part) {}

  private static final int MOST_COLUMNS_TO_COMBINE = 10;

  /** With more columns, two that have no error can be counted on. */
  private static final int MOST_COLUMNS_TO_CUT = 4;

  /** A key is chosen if it finds a further match for at most so many further comparisons. */
  private static final int COMPARISONS_WORTH_A_MATCH = 400;

  /** To group the records by a key takes as long as so many comparisons for each. */
  private static final double COMPARISONS_IN_A_PASS = 0.2;

  private static final int MOST_COMPARISONS_OF_A_RECORD = 6;

  static BlockingKey of(int column) {
    return new BlockingKey(List.of(new Term(column, Part.WHOLE)));
  }

  /** A sum, so that the key stays the same when two of its columns have changed places. */
  String sql(List<Attribute> attributes) {
    return terms.stream()
        .map(term -> attributes.get(term.column()).part("r", term.part()))
        .collect(joining(" + ", "(", ")"));
  }

  String text() {
    return terms.stream().map(term -> term.column() + ":" + term.part()).collect(joining("+"));
  }

  static BlockingKey parse(String text) {
    return new BlockingKey(
        Stream.of(text.split("\\+", -1))
            .map(term -> term.split(":", -1))
            .map(term -> new Term(Integer.parseInt(term[0]), Part.valueOf(term[1])))
            .toList());
  }

  /** The keys worth trying, given the columns from the most telling to the least. */
  static List<BlockingKey> conceivable(List<Integer> columns) {
    List<Term> wholes =
        columns.stream()
            .limit(MOST_COLUMNS_TO_COMBINE)
            .map(column -> new Term(column, Part.WHOLE))
            .toList();
    List<List<Term>> keys = new ArrayList<>(List.of(wholes));
    for (int i = 0; i < wholes.size(); i++) {
      keys.add(List.of(wholes.get(i)));
      for (int j = 0; j < i; j++) {
        keys.add(List.of(wholes.get(j), wholes.get(i)));
      }
    }
    if (wholes.size() <= MOST_COLUMNS_TO_CUT) {
      for (Term cut : wholes) {
        List<Term> others = wholes.stream().filter(other -> !other.equals(cut)).toList();
        keys.add(others);
        for (Part end : List.of(Part.HEAD, Part.TAIL)) {
          Term part = new Term(cut.column(), end);
          others.forEach(other -> keys.add(List.of(other, part)));
          if (others.isEmpty()) {
            keys.add(List.of(part));
          }
        }
      }
    }
    return keys.stream()
        .filter(terms -> !terms.isEmpty())
        .distinct()
        .limit(Blocking.MOST_KEYS)
        .map(BlockingKey::new)
        .toList();
  }

  /**
   * Adds keys until a record is found again whichever columns have errors, up to two. A trial says
   * nothing of the matches that later loads will bring, least of all if it has found none.
   *
   * @param shares for each column, the chance that two records are equal in it
   */
  static List<BlockingKey> withReserves(
      List<BlockingKey> chosen, List<BlockingKey> keys, List<Double> shares) {
    List<BlockingKey> all = new ArrayList<>(chosen);
    for (int first = 0; first < shares.size(); first++) {
      for (int second = first; second < shares.size(); second++) {
        Set<Integer> wrong =
            Set.copyOf(List.of(first, shares.size() > MOST_COLUMNS_TO_CUT ? second : first));
        if (all.stream().noneMatch(key -> key.survives(wrong))) {
          keys.stream()
              .filter(key -> key.survives(wrong))
              .min(Comparator.comparingDouble(key -> key.share(shares)))
              .ifPresent(all::add);
        }
      }
    }
    return all.isEmpty() ? keys : all;
  }

  private boolean survives(Set<Integer> wrong) {
    return terms.stream().noneMatch(term -> wrong.contains(term.column()));
  }

  /** An end of a value is taken to say half as much as the whole. */
  private double share(List<Double> shares) {
    return terms.stream()
        .mapToDouble(
            term -> Math.pow(shares.get(term.column()), term.part() == Part.WHOLE ? 1 : 0.5))
        .reduce(1, (product, share) -> product * share);
  }

  /** Of the pairs that share the same keys: how many there are, and how many of them match. */
  record Yield(long pairs, long matches) {}

  /**
   * The few keys that find nearly all matches of a trial, each the best buy after those before it.
   *
   * @param yields by a bit for each key that the pairs share
   * @param records how many records' worth of pairs the trial had
   */
  static List<BlockingKey> choose(List<BlockingKey> keys, Map<Long, Yield> yields, long records) {
    List<BlockingKey> chosen = new ArrayList<>();
    long taken = 0;
    double budget = MOST_COMPARISONS_OF_A_RECORD * records;
    while (true) {
      int best = -1;
      double bestCost = 0;
      double bestPrice = COMPARISONS_WORTH_A_MATCH;
      for (int key = 0; key < keys.size(); key++) {
        double cost = COMPARISONS_IN_A_PASS * records;
        long matches = 0;
        for (Map.Entry<Long, Yield> entry : yields.entrySet()) {
          if ((entry.getKey() & taken) == 0 && (entry.getKey() >> key & 1) == 1) {
            cost += entry.getValue().pairs() - entry.getValue().matches();
            matches += entry.getValue().matches();
          }
        }
        if (cost < bestPrice * matches && cost <= budget) {
          best = key;
          bestCost = cost;
          bestPrice = cost / matches;
        }
      }
      if (best < 0) {
        return chosen;
      }
      chosen.add(keys.get(best));
      taken |= 1L << best;
      budget -= bestCost;
    }
  }
}
