package io.starwright.config.reading;

import io.starwright.config.model.Glossary;
import io.starwright.config.syntax.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gathers what a model says for people, from whichever of its sections say it. */
final class GlossaryReader {

  private final Map<List<String>, String> descriptions = new HashMap<>();
  private final Map<String, Glossary.Stewardship> stewardships = new HashMap<>();
  private final Map<String, String> written = new HashMap<>();

  private GlossaryReader() {}

  static Glossary read(Entry root) {
    GlossaryReader reader = new GlossaryReader();
    reader.walk(root, List.of());
    root.get("sources").children().forEach(reader::source);
    return new Glossary(
        Map.copyOf(reader.descriptions),
        Map.copyOf(reader.stewardships),
        Map.copyOf(reader.written));
  }

  private void walk(Entry entry, List<String> path) {
    entry.get("description").text().ifPresent(text -> descriptions.put(path, plain(text)));
    entry
        .unexpanded()
        .ifPresent(text -> {
          written.put(entry.text().orElseThrow(), text);
          written.put(entry.snippet().orElseThrow().sql(), text.strip());
        });
    for (Entry child : entry.children()) {
      walk(child, Stream.concat(path.stream(), Stream.of(child.name())).toList());
    }
  }

  private void source(Entry source) {
    Glossary.Stewardship usual = stewardship(source, Glossary.Stewardship.NONE);
    stewardships.put(source.name(), usual);
    for (Entry table : source.get("tables").children()) {
      stewardships.put(source.name() + "." + table.name(), stewardship(table, usual));
    }
  }

  private static Glossary.Stewardship stewardship(Entry entry, Glossary.Stewardship usual) {
    return new Glossary.Stewardship(
        entry.get("owner").text().map(GlossaryReader::plain).orElse(usual.owner()),
        entry.get("contact").text().map(GlossaryReader::plain).orElse(usual.contact()),
        entry.get("priority").choice(Glossary.Priority.class).orElse(usual.priority()));
  }

  /** YAML can spell control characters that neither a database's comment nor an SVG file holds. */
  private static String plain(String text) {
    return text.replaceAll("[\\p{Cntrl}&&[^\\n\\t]]", "").strip();
  }
}
