package io.starwright.config.model;

import java.util.List;
import java.util.Locale;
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
    values().forEach(value -> values.put(value.toLowerCase(Locale.ROOT), value));
    values.putAll(shared);
    List<String> sources = input.tables().stream().map(SourceTable::source).distinct().toList();
    if (sources.size() == 1) {
      values.putAll(bySource.getOrDefault(sources.get(0), Map.of()));
    }
    return values;
  }

  public List<String> values() {
    return Stream.concat(Stream.of(shared), bySource.values().stream())
        .flatMap(spellings -> spellings.values().stream())
        .distinct()
        .sorted()
        .toList();
  }
}
