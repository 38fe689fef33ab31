package io.starwright.config.reading;

import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** The dimensions, facts or aggregates of a model, by name. */
final class Catalog<T> {

  private final String kind;
  private final Problems problems;
  private final Map<String, Optional<T>> declared = new LinkedHashMap<>();

  private final Entry section;
  private final BiFunction<Entry, Catalog<T>, Optional<T>> reader;
  private final List<String> beingRead = new ArrayList<>();

  Catalog(String kind, Entry section, Problems problems, Function<Entry, Optional<T>> reader) {
    this(kind, section, problems, (entry, others) -> reader.apply(entry));
  }

  /** For entries that refer to each other. Each is read, and listed, after those that it finds. */
  Catalog(
      String kind,
      Entry section,
      Problems problems,
      BiFunction<Entry, Catalog<T>, Optional<T>> reader) {
    this.kind = kind;
    this.problems = problems;
    this.section = section;
    this.reader = reader;
    Names.requireDistinct(section.children(), problems);
    section.children().forEach(this::readOnce);
  }

  private void readOnce(Entry entry) {
    if (!declared.containsKey(entry.name())) {
      Names.requirePlain(entry, kind, problems);
      beingRead.add(entry.name());
      declared.put(entry.name(), reader.apply(entry, this));
      beingRead.remove(entry.name());
    }
  }

  /** Reports an undeclared name. One whose declaration is broken has been reported already. */
  Optional<T> find(String name, int line, String... builtIn) {
    if (beingRead.contains(name)) {
      List<String> circle = beingRead.subList(beingRead.indexOf(name), beingRead.size());
      problems.add(
          line,
          "the references form a circle: " + String.join(" -> ", circle) + " -> " + name,
          circle.size() == 1
              ? "for a parent among its own members, use 'hierarchies'"
              : "remove one of them");
    } else if (section.get(name).isWritten()) {
      readOnce(section.get(name));
    } else {
      problems.unknown(
          line,
          kind,
          name,
          Stream.concat(section.children().stream().map(Entry::name), Stream.of(builtIn)).toList());
    }
    return declared.getOrDefault(name, Optional.empty());
  }

  List<T> all() {
    return declared.values().stream().flatMap(Optional::stream).toList();
  }
}
