package io.starwright.config.reading;

import io.starwright.config.model.Model;
import io.starwright.config.model.ModelText;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.ModelGrammar;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Puts the files of a project together, and remembers which model declares what. */
final class Models {

  private final List<Model> all = new ArrayList<>();
  private final Problems problems;
  private Entry whole;

  /** Takes what each file of the text says, in their order. */
  Models(ModelText text, List<Entry> files, Problems problems) {
    this.problems = problems;
    this.whole = files.get(0);
    Map<String, Integer> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < files.size(); i++) {
      Entry file = files.get(i);
      Model model = model(text.files().get(i).name(), file);
      // A main file that only holds settings and names the others is no model.
      if (i == 0 && files.size() > 1 && !hasTables(model)) {
        continue;
      }
      all.add(model);
      Integer first = named.putIfAbsent(model.name(), file.get("name").line());
      if (first != null) {
        problems.add(
            file.get("name").line(),
            "the model '" + model.name() + "' is defined twice, first at " + problems.place(first),
            "give one of them another 'name'");
      }
    }
    if (files.size() > 1) {
      ModelGrammar.SECTIONS.forEach(section -> merge(section, files));
    }
  }

  List<Model> all() {
    return List.copyOf(all);
  }

  /** The main file, as if all that the others declare stood in it. */
  Entry whole() {
    return whole;
  }

  private static boolean hasTables(Model model) {
    return !Stream.of(
            model.dimensions(),
            model.facts(),
            model.bridges(),
            model.aggregates(),
            model.controls())
        .allMatch(List::isEmpty);
  }

  private static Model model(String path, Entry file) {
    return new Model(
        file.get("name").text().orElse(path.replaceAll(".*/|\\.[^./]*$", "")),
        file.get("description").text().orElse(""),
        path,
        names(file.get("sources")),
        dimensionsIn(file),
        names(file.get("facts")),
        names(file.get("bridges")),
        names(file.get("aggregates")),
        names(file.get("controls")));
  }

  /** The names of the dimensions that a file declares, itself or in its facts. */
  static List<String> dimensionsIn(Entry file) {
    return Stream.concat(
            Stream.of(file.get("dimensions")),
            file.get("facts").children().stream().map(fact -> fact.get("junk")))
        .flatMap(section -> names(section).stream())
        .toList();
  }

  private static List<String> names(Entry section) {
    return section.children().stream().map(Entry::name).toList();
  }

  private void merge(String section, List<Entry> files) {
    Map<String, Entry> byName = new HashMap<>();
    List<Entry> merged = new ArrayList<>();
    for (Entry file : files) {
      for (Entry entry : file.get(section).children()) {
        Entry first = byName.putIfAbsent(entry.name(), entry);
        if (first == null) {
          merged.add(entry);
        } else {
          problems.add(
              entry.line(),
              "'"
                  + entry.name()
                  + "' is defined twice under '"
                  + section
                  + "', first at "
                  + problems.place(first.line()),
              "remove or rename one of them; every model can use what another declares");
        }
      }
    }
    if (!merged.isEmpty()) {
      whole = whole.with(section, merged);
    }
  }
}
