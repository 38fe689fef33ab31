package io.starwright.warehouse.matching;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a probabilistic rule has learned. Odds are in bits, and columns in the rule's order.
 *
 * @param inMatches how often each {@link Agreement} is seen between records of one member
 * @param odds that two records match before they are looked at, by the source that both are from
 * @param oddsAcross the same for records of two sources, or of one that is new
 * @param ceiling the best odds that a pair can have, before its differences are taken off
 * @param ceilings the same for pairs that may be {@link Relatives}, by the columns that they fail
 *     in
 * @param keys the blocking keys in use
 */
record Weights(
    List<List<Double>> inMatches,
    List<Strangers> strangers,
    Map<String, Double> odds,
    double oddsAcross,
    double ceiling,
    Map<Long, Double> ceilings,
    List<BlockingKey> keys) {

  Weights withKeys(List<BlockingKey> chosen) {
    return new Weights(inMatches, strangers, odds, oddsAcross, ceiling, ceilings, chosen);
  }

  String text() {
    return String.join(
        ";",
        join(inMatches, " ", Weights::numbers),
        join(
            strangers,
            " ",
            column ->
                numbers(column.rates())
                    + "/"
                    + column.rareShare()
                    + "/"
                    + numbers(column.ties())
                    + "/"
                    + column.isDate()),
        entries(odds, source -> URLEncoder.encode(source, UTF_8)),
        String.valueOf(oddsAcross),
        String.valueOf(ceiling),
        entries(ceilings, String::valueOf),
        join(keys, " ", BlockingKey::text));
  }

  static Weights parse(String text) {
    List<String> parts = split(text, ";", part -> part);
    return new Weights(
        split(parts.get(0), " ", rates -> split(rates, ",", Double::valueOf)),
        split(parts.get(1), " ", Weights::parseStrangers),
        parseEntries(parts.get(2), source -> URLDecoder.decode(source, UTF_8)),
        Double.parseDouble(parts.get(3)),
        Double.parseDouble(parts.get(4)),
        parseEntries(parts.get(5), Long::valueOf),
        split(parts.get(6), " ", BlockingKey::parse));
  }

  private static Strangers parseStrangers(String text) {
    List<String> parts = split(text, "/", part -> part);
    return new Strangers(
        split(parts.get(0), ",", Double::valueOf),
        Double.parseDouble(parts.get(1)),
        split(parts.get(2), ",", Integer::valueOf),
        Boolean.parseBoolean(parts.get(3)));
  }

  private static String numbers(List<? extends Number> numbers) {
    return join(numbers, ",", String::valueOf);
  }

  private static <K> String entries(Map<K, Double> map, Function<K, String> key) {
    return join(
        List.copyOf(new TreeMap<>(map).keySet()), " ", one -> key.apply(one) + "=" + map.get(one));
  }

  private static <K> Map<K, Double> parseEntries(String text, Function<String, K> key) {
    Map<K, Double> map = new TreeMap<>();
    for (List<String> sides : split(text, " ", entry -> split(entry, "=", side -> side))) {
      map.put(key.apply(sides.get(0)), Double.valueOf(sides.get(1)));
    }
    return map;
  }

  private static <T> String join(List<T> items, String separator, Function<T, String> writer) {
    return items.stream().map(writer).collect(joining(separator));
  }

  private static <T> List<T> split(String text, String separator, Function<String, T> reader) {
    return text.isEmpty() ? List.of() : Stream.of(text.split(separator, -1)).map(reader).toList();
  }
}
