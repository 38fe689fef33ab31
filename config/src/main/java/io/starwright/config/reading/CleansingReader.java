package io.starwright.config.reading;

import io.starwright.config.model.Cleansing;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Screen;
import io.starwright.config.model.ValueMap;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads {@code cleansing} and {@code maps}, and what a column takes from them. */
final class CleansingReader {

  private final Problems problems;
  private final Catalog<Cleansing.Rule> rules;
  private final Catalog<ValueMap> maps;

  CleansingReader(Entry root, Problems problems) {
    this.problems = problems;
    List<String> sources = root.get("sources").children().stream().map(Entry::name).toList();
    this.rules = new Catalog<>("cleansing rule", root.get("cleansing"), problems, this::rule);
    this.maps = new Catalog<>("map", root.get("maps"), problems, entry -> map(entry, sources));
  }

  private Optional<Cleansing.Rule> rule(Entry entry) {
    Optional<Cleansing.Rule> rule =
        entry.snippet().map(template -> new Cleansing.Rule(entry.name(), template));
    if (rule.isPresent() && !rule.get().hasPlaceholder()) {
      problems.add(
          entry.line(),
          "the cleansing rule '" + entry.name() + "' does not use its column",
          "write {column} where the text goes, as in upper({column})");
    }
    return rule.filter(Cleansing.Rule::hasPlaceholder);
  }

  private Optional<ValueMap> map(Entry entry, List<String> sources) {
    Map<String, Map<String, String>> bySource = new TreeMap<>();
    for (Entry source : entry.get("sources").children()) {
      if (!sources.contains(source.name())) {
        problems.unknown(source.line(), "source", source.name(), sources);
      }
      bySource.put(source.name(), spellings(source, List.of()));
    }
    List<Entry> values = entry.get("values").children();
    ValueMap map =
        new ValueMap(
            entry.name(),
            spellings(entry.get("values"), values),
            bySource,
            entry.get("unmapped").choiceOr(Screen.Action.TAG));
    if (map.values().isEmpty()) {
      problems.add(
          entry.line(),
          "the map '" + entry.name() + "' has no values",
          "add values: { Male: [M, Man], Female: [F] }");
    }
    return Optional.of(map);
  }

  /** Takes the values that are spellings of themselves even if they list no other. */
  private Map<String, String> spellings(Entry section, List<Entry> ownSpellings) {
    Map<String, String> meanings = new TreeMap<>();
    for (Entry value : section.children()) {
      for (String spelling : value.texts()) {
        String other = meanings.put(ValueMap.inLowerCase(spelling.strip()), value.name());
        if (other != null && !other.equals(value.name())) {
          problems.add(
              value.line(),
              "'" + spelling + "' would mean both '" + other + "' and '" + value.name() + "'",
              "remove one; letter case does not tell spellings apart");
        }
      }
    }
    ownSpellings.forEach(
        value -> meanings.putIfAbsent(ValueMap.inLowerCase(value.name()), value.name()));
    return meanings;
  }

  /** The cleansing that a column or a reference names for values of a type. */
  Cleansing read(Entry owner, ColumnType type) {
    Entry name = owner.get("map");
    Optional<ValueMap> map = name.text().flatMap(text -> maps.find(text, name.line()));
    // Any other would be read with the source's decimal mark, format or zone.
    if (map.isPresent()
        && !List.of(ColumnType.TEXT, ColumnType.INTEGER, ColumnType.BOOLEAN).contains(type)) {
      problems.add(name.line(), "'map' is for texts, integers and booleans", "remove it");
    } else {
      map.stream()
          .flatMap(found -> found.values().stream())
          .forEach(value -> Constants.of(value, owner.name(), type, name.line(), problems));
    }
    Entry fallback = owner.get("default");
    return new Cleansing(
        owner.get("cleanse").texts().stream()
            .flatMap(rule -> rules.find(rule, owner.get("cleanse").line()).stream())
            .toList(),
        map.orElse(null),
        fallback
            .text()
            .map(text -> Constants.of(text, owner.name(), type, fallback.line(), problems))
            .orElse(null));
  }
}
