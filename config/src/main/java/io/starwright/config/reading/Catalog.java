package io.starwright.config.reading;

import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The dimensions, facts or aggregates of a model, by name. */
final class Catalog<T> {

  private final String kind;
  private final Problems problems;
  private final Map<String, Optional<T>> declared = new LinkedHashMap<>();

  Catalog(String kind, Entry section, Problems problems, Function<Entry, Optional<T>> reader) {
    this.kind = kind;
    this.problems = problems;
    Names.requireDistinct(section.children(), problems);
    for (Entry entry : section.children()) {
      Names.requirePlain(entry, kind, problems);
      declared.put(entry.name(), reader.apply(entry));
    }
  }

  /** Reports an undeclared name. One whose declaration is broken has been reported already. */
  Optional<T> find(String name, int line, String... builtIn) {
    Optional<T> found = declared.getOrDefault(name, Optional.empty());
    if (!declared.containsKey(name)) {
      problems.unknown(
          line, kind, name, Stream.concat(declared.keySet().stream(), Stream.of(builtIn)).toList());
    }
    return found;
  }

  List<T> all() {
    return declared.values().stream().flatMap(Optional::stream).toList();
  }
}
