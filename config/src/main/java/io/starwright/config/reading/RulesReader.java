package io.starwright.config.reading;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DuplicateRules;
import io.starwright.config.model.Limit;
import io.starwright.config.model.Origin;
import io.starwright.config.model.RowRules;
import io.starwright.config.model.Screen;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads what is asked of a table's incoming rows. */
final class RulesReader {

  private final Path folder;
  private final Problems problems;
  private final List<Screen> allScreens = new ArrayList<>();

  RulesReader(Path folder, Problems problems) {
    this.folder = folder;
    this.problems = problems;
  }

  /** For rows that have no declared columns. */
  RowRules read(Entry section) {
    return read(section, Scope.ofColumns(List.of(), true, problems));
  }

  RowRules read(Entry section, Scope scope) {
    List<Screen> screens = new ScreenReader(folder, scope, problems).read(section.get("screens"));
    allScreens.addAll(screens);
    return new RowRules(
        screens,
        duplicates(section.get("duplicates"), scope),
        limit(section.get("max_unreadable"), 5),
        section.get("new_members").choiceOr(RowRules.NewMembers.LOAD));
  }

  Limit deleteLimit(Entry section) {
    return limit(section.get("max_deletes"), 25);
  }

  void checkDimensions(Catalog<Dimension> dimensions) {
    ScreenReader.checkDimensions(allScreens, dimensions, problems);
  }

  private static Limit limit(Entry entry, double defaultPercent) {
    return new Limit(
        entry.get("rows").text().map(Long::parseLong).orElse(10L),
        entry.get("percent").text().map(Double::parseDouble).orElse(defaultPercent));
  }

  private DuplicateRules duplicates(Entry entry, Scope scope) {
    Map<String, DuplicateRules.Pick> picks = new TreeMap<>();
    for (Entry rule : entry.get("columns").children()) {
      if (Column.find(scope.columns(), rule.name())
          .filter(column -> !(column.origin() instanceof Origin.Source))
          .isPresent()) {
        problems.add(
            rule.line(),
            "'" + rule.name() + "' is worked out from the values that are picked",
            "give the rule to the columns that it reads");
      } else if (scope.has(rule.name(), rule.line())) {
        rule.choice(DuplicateRules.Pick.class).ifPresent(pick -> picks.put(rule.name(), pick));
      }
    }
    DuplicateRules rules =
        new DuplicateRules(
            entry.get("pick").choiceOr(DuplicateRules.Pick.QUARANTINE),
            picks,
            scope.column(entry.get("order_by")).orElse(null),
            entry.get("alternate_keys").children().stream()
                .flatMap(key -> scope.columns(key).stream())
                .toList());
    if (!rules.alternateKeys().isEmpty()
        && (rules.usual() == DuplicateRules.Pick.QUARANTINE
            || picks.containsValue(DuplicateRules.Pick.QUARANTINE))) {
      problems.add(
          entry.get("alternate_keys").line(),
          "'alternate_keys' needs a rule for every column",
          "add pick: latest; or, to have an operator choose, use a screen with 'unique' and action:"
              + " reject");
    }
    return rules;
  }
}
