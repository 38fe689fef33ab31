package io.starwright.warehouse.matching;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a probabilistic rule has learned. Odds are in bits.
 *
 * @param columns in the rule's order
 * @param odds that two records match before they are looked at, by the source that both are from
 * @param oddsAcross the same for records of two sources, or of one that is new
 * @param ceiling the best odds that a pair can have, before its differences are taken off
 * @param discounts what is taken off where only certain columns agree, by a bit for each of them
 * @param keys the blocking keys in use
 */
record Weights(
    List<OfColumn> columns,
    Map<String, Double> odds,
    double oddsAcross,
    double ceiling,
    Map<Long, Double> discounts,
    List<BlockingKey> keys) {

  /**
   * @param inMatches how often each {@link Agreement} is seen between records of one member
   * @param inStrangers the same between any two records
   * @param rareShare see {@link Shares}
   */
  record OfColumn(List<Double> inMatches, List<Double> inStrangers, double rareShare) {
    private String text() {
      return list(inMatches, ",") + "/" + list(inStrangers, ",") + "/" + rareShare;
    }

    private static OfColumn parse(String text) {
      List<String> parts = split(text, "/");
      return new OfColumn(
          numbers(parts.get(0)), numbers(parts.get(1)), Double.parseDouble(parts.get(2)));
    }
  }

  Weights withKeys(List<BlockingKey> chosen) {
    return new Weights(columns, odds, oddsAcross, ceiling, discounts, chosen);
  }

  String text() {
    return String.join(
        ";",
        list(columns.stream().map(OfColumn::text).toList(), " "),
        entries(odds, source -> URLEncoder.encode(source, UTF_8)),
        String.valueOf(oddsAcross),
        String.valueOf(ceiling),
        entries(discounts, String::valueOf),
        list(keys.stream().map(BlockingKey::text).toList(), " "));
  }

  static Weights parse(String text) {
    List<String> parts = split(text, ";");
    return new Weights(
        split(parts.get(0), " ").stream().map(OfColumn::parse).toList(),
        map(parts.get(1), source -> URLDecoder.decode(source, UTF_8)),
        Double.parseDouble(parts.get(2)),
        Double.parseDouble(parts.get(3)),
        map(parts.get(4), Long::valueOf),
        split(parts.get(5), " ").stream().map(BlockingKey::parse).toList());
  }

  private static String list(Collection<?> items, String separator) {
    return items.stream().map(String::valueOf).collect(joining(separator));
  }

  private static <K> String entries(Map<K, Double> map, Function<K, String> key) {
    return new TreeMap<>(map)
        .entrySet().stream()
            .map(entry -> key.apply(entry.getKey()) + "=" + entry.getValue())
            .collect(joining(" "));
  }

  private static <K> Map<K, Double> map(String text, Function<String, K> key) {
    Map<K, Double> map = new TreeMap<>();
    for (String entry : split(text, " ")) {
      List<String> sides = split(entry, "=");
      map.put(key.apply(sides.get(0)), Double.valueOf(sides.get(1)));
    }
    return map;
  }

  private static List<Double> numbers(String text) {
    return split(text, ",").stream().map(Double::valueOf).toList();
  }

  private static List<String> split(String text, String separator) {
    return text.isEmpty() ? List.of() : Stream.of(text.split(separator, -1)).toList();
  }
}
