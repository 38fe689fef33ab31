package io.starwright.config.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The values that a column may have, by the spellings that sources have for them. Spellings are in
 * lower case.
 *
 * @param bySource what one source's spellings mean, where that is its own affair
 * @param unmapped what a value with no mapping leads to
 */
public record ValueMap(
    String name,
    Map<String, String> shared,
    Map<String, Map<String, String>> bySource,
    Screen.Action unmapped) {

  /** The value of each spelling in an input. A query over several sources has the shared ones. */
  public Map<String, String> in(Input input) {
    Map<String, String> values = new TreeMap<>();
    values().forEach(value -> values.put(inLowerCase(value), value));
    values.putAll(shared);
    List<String> sources = input.tables().stream().map(SourceTable::source).distinct().toList();
    if (sources.size() == 1) {
      values.putAll(bySource.getOrDefault(sources.get(0), Map.of()));
    }
    return values;
  }

  /** As DuckDB has it: letter by letter, where Java treats a dotted I and a last sigma apart. */
  public static String inLowerCase(String spelling) {
    return spelling
        .codePoints()
        .map(Character::toLowerCase)
        .mapToObj(Character::toString)
        .collect(joining());
  }

  public List<String> values() {
    return Stream.concat(Stream.of(shared), bySource.values().stream())
        .flatMap(spellings -> spellings.values().stream())
        .distinct()
        .sorted()
        .toList();
  }
}
