package io.starwright.config.reading;

import io.starwright.config.model.Column;
import io.starwright.config.model.DuplicateRules;
import io.starwright.config.model.Equivalences;
import io.starwright.config.model.MatchRule;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Screen;
import io.starwright.config.model.Survival;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads how a dimension's records become members. */
record MatchReader(Problems problems) {

  List<MatchRule> rules(Entry match, Scope scope) {
    List<MatchRule> rules = new ArrayList<>();
    for (Entry rule : match.children()) {
      List<MatchRule.Kind> kinds =
          Stream.of(MatchRule.Kind.values())
              .filter(kind -> rule.get(Screen.word(kind)).isWritten())
              .toList();
      if (kinds.size() != 1) {
        problems.add(
            rule.line(),
            "a match rule is of one kind",
            "give each entry one of: exact, fuzzy, probabilistic");
        continue;
      }
      MatchRule.Kind kind = kinds.get(0);
      Double threshold = rule.get("threshold").text().map(Double::valueOf).orElse(null);
      Double review = rule.get("review").text().map(Double::valueOf).orElse(null);
      if (kind == MatchRule.Kind.EXACT && (threshold != null || review != null)) {
        problems.add(rule.line(), "an exact rule has no score", "remove 'threshold' and 'review'");
      } else if (threshold != null && review != null && review > threshold) {
        problems.add(
            rule.line(),
            "'review' is above 'threshold'",
            "operators are asked about the scores between them, so lower it");
      }
      scope
          .columns(rule.get(Screen.word(kind)))
          .ifPresent(columns -> rules.add(new MatchRule(kind, columns, threshold, review)));
    }
    return List.copyOf(rules);
  }

  /** Takes the columns that can be picked, and the codes of the dimension's sources. */
  List<Survival> survival(Entry survive, Scope scope, List<String> codes) {
    List<Survival> rules = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Entry rule : survive.children()) {
      Entry trust = rule.get("trust");
      trust.texts().stream()
          .filter(code -> !codes.contains(code))
          .forEach(code -> problems.unknown(trust.line(), "source of this dimension", code, codes));
      scope
          .names(rule.get("columns"), 1)
          .ifPresent(columns -> {
            columns.stream()
                .filter(column -> !taken.add(column))
                .forEach(column ->
                    problems.add(
                        rule.line(),
                        "'" + column + "' has two survival rules",
                        "remove it from one"));
            rules.add(
                new Survival(
                    columns,
                    rule.get("pick").choiceOr(Survival.Pick.TRUSTED),
                    trust.texts(),
                    scope.column(rule.get("order_by")).map(Column::name).orElse(null)));
          });
    }
    return List.copyOf(rules);
  }

  /** In a dimension, an alternate key is a match rule, and the picks are its rules of survival. */
  static List<MatchRule> rulesOf(DuplicateRules duplicates) {
    return duplicates.alternateKeys().stream()
        .map(key -> new MatchRule(MatchRule.Kind.EXACT, key, null, null))
        .toList();
  }

  /** Adds a rule for each of some columns that has none. */
  static List<Survival> withPicks(
      List<Survival> written, DuplicateRules duplicates, List<Column> columns) {
    Stream<Survival> picked =
        columns.stream()
            .filter(column ->
                !duplicates.alternateKeys().isEmpty() && column.origin() instanceof Origin.Source)
            .map(Column::name)
            .filter(name -> written.stream().noneMatch(rule -> rule.columns().contains(name)))
            .map(name ->
                new Survival(
                    List.of(name),
                    switch (duplicates.picks().getOrDefault(name, duplicates.usual())) {
                      case FIRST, EARLIEST -> Survival.Pick.EARLIEST;
                      case QUARANTINE, LAST, LATEST -> Survival.Pick.LATEST;
                      case MOST_FREQUENT -> Survival.Pick.MOST_FREQUENT;
                      case LEAST_FREQUENT -> Survival.Pick.LEAST_FREQUENT;
                    },
                    List.of(),
                    duplicates.order() == null ? null : duplicates.order().name()));
    return Stream.concat(written.stream(), picked).toList();
  }

  Equivalences equivalences(Entry section) {
    return new Equivalences(standIns(section.get("words")), standIns(section.get("letters")));
  }

  private Map<String, String> standIns(Entry section) {
    Map<String, String> meanings = new TreeMap<>();
    for (Entry meaning : section.children()) {
      for (String spelling : meaning.texts()) {
        if (spelling.codePoints().noneMatch(Character::isLetterOrDigit)) {
          problems.add(
              meaning.line(),
              "'" + spelling + "' has no letter or digit, and matching sees nothing else",
              "remove it");
        } else if (meanings.put(spelling, meaning.name()) != null) {
          problems.add(meaning.line(), "'" + spelling + "' is listed twice", "remove one of them");
        }
      }
    }
    return Collections.unmodifiableMap(meanings);
  }
}
