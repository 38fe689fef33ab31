package io.starwright.config.reading;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Cleansing;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule;
import io.starwright.config.model.ScreenRule.Drift;
import io.starwright.config.model.ScreenRule.Listed;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the {@code screens} of one dimension, input or fact. */
final class ScreenReader {

  /** The settings that choose a rule, and the others that go with each. */
  private enum Form {
    DRIFT("drift", "column tolerance tolerance_percent loads"),
    REQUIRED("required", "column"),
    RANGE("min max", "column"),
    LENGTH("min_length max_length", "column"),
    ALLOWED("allowed", "column"),
    FORBIDDEN("forbidden", "column"),
    PATTERN("pattern", "column"),
    SPELLING("spelling", "column"),
    UNIQUE("unique", ""),
    HIERARCHY("hierarchy", ""),
    REFERENCE("reference", "by"),
    CHECK("check", "by");

    private final String choosers;
    private final String companions;

    Form(String choosers, String companions) {
      this.choosers = choosers;
      this.companions = companions;
    }

    boolean isChosenIn(Entry screen) {
      return Stream.of(choosers.split(" ", -1)).anyMatch(name -> screen.get(name).isWritten());
    }

    boolean takes(String setting) {
      return (" name action category severity " + choosers + " " + companions + " ")
          .contains(" " + setting + " ");
    }
  }

  private final ScreenSettings settings;
  private final Scope scope;
  private final Problems problems;

  ScreenReader(Path folder, Scope scope, Problems problems) {
    this.settings = new ScreenSettings(folder, scope, problems);
    this.scope = scope;
    this.problems = problems;
  }

  /** The screens that are written, and those that report what a column's map lacks. */
  List<Screen> read(Entry section) {
    List<Screen> screens = new ArrayList<>();
    scope.columns().forEach(column -> unmapped(column, section).ifPresent(screens::add));
    section.children().forEach(entry -> screen(entry).ifPresent(screens::add));
    Set<String> names = new HashSet<>();
    screens.stream()
        .filter(screen -> !names.add(screen.name()))
        .forEach(screen ->
            problems.add(
                screen.line(),
                "two screens are named '" + screen.name() + "'",
                "give one of them another 'name'"));
    return screens.stream().sorted(Comparator.comparing(Screen::kind)).toList();
  }

  private static Optional<Screen> unmapped(Column column, Entry section) {
    Cleansing cleansing = column.origin().cleansing();
    return Optional.ofNullable(cleansing.map())
        .map(map ->
            new Screen(
                column.name() + "_mapped",
                new Listed(
                    column,
                    Listed.Use.MAPPED,
                    Stream.concat(map.values().stream(), Stream.ofNullable(cleansing.fallback()))
                        .distinct()
                        .toList()),
                map.unmapped(),
                Screen.Category.VALIDITY,
                Screen.Severity.MEDIUM,
                section.line()));
  }

  private Optional<Screen> screen(Entry entry) {
    Form form =
        Stream.of(Form.values()).filter(one -> one.isChosenIn(entry)).findFirst().orElse(null);
    if (form == null) {
      problems.add(
          entry.line(),
          "the screen has no rule",
          "add one of: "
              + Stream.of(Form.values())
                  .map(one -> one.choosers.replace(" ", ", "))
                  .collect(joining(", ")));
      return Optional.empty();
    }
    entry.children().stream()
        .filter(setting -> !form.takes(setting.name()))
        .forEach(setting ->
            problems.add(
                setting.line(),
                "'"
                    + setting.name()
                    + "' does not go with '"
                    + form.choosers.replace(" ", "' or '")
                    + "'",
                "a screen has one rule, so give each its own entry"));
    if (form == Form.CHECK && !entry.get("name").isWritten()) {
      problems.add(
          entry.line(), "the check has no name", "add name: and what to call it in reports");
    }
    Screen.Action action = entry.get("action").choiceOr(Screen.Action.TAG);
    return rule(form, entry)
        .filter(rule -> allows(rule, action, entry.get("action").line()))
        .map(rule ->
            new Screen(
                entry.get("name").text().orElseGet(() -> nameOf(form, entry)),
                rule,
                action,
                entry.get("category").choiceOr(categoryOf(form, rule)),
                entry.get("severity").choiceOr(Screen.Severity.MEDIUM),
                entry.line()));
  }

  private boolean allows(ScreenRule rule, Screen.Action action, int line) {
    if (action == Screen.Action.REJECT && rule instanceof Drift) {
      problems.add(
          line, "a drift is no row's fault, so none can be rejected", "use tag, ask or stop");
    } else if (action == Screen.Action.REJECT && rule instanceof ScreenRule.HasMember) {
      problems.add(
          line,
          "a row that this screen rejects would not load when its member comes",
          "give the reference missing: reject");
    } else {
      return true;
    }
    return false;
  }

  private static String nameOf(Form form, Entry entry) {
    return Stream.of(
            entry.get("column").text().stream(),
            entry.get("unique").texts().stream(),
            entry.get("hierarchy").texts().stream(),
            entry.get("by").texts().stream(),
            entry.get("reference").text().filter(name -> !entry.get("by").isWritten()).stream(),
            entry.get("drift").text().stream(),
            Stream.of(Screen.word(form)))
        .flatMap(Function.identity())
        .collect(joining("_"));
  }

  private static Screen.Category categoryOf(Form form, ScreenRule rule) {
    return switch (form) {
      case REQUIRED -> Screen.Category.COMPLETENESS;
      case RANGE, LENGTH, ALLOWED, FORBIDDEN, PATTERN, SPELLING -> Screen.Category.VALIDITY;
      case UNIQUE -> Screen.Category.UNIQUENESS;
      case HIERARCHY, REFERENCE -> Screen.Category.CONSISTENCY;
      case DRIFT -> Screen.Category.PLAUSIBILITY;
      case CHECK ->
          rule.kind() == Screen.Kind.ROW ? Screen.Category.VALIDITY : Screen.Category.PLAUSIBILITY;
    };
  }

  private Optional<? extends ScreenRule> rule(Form form, Entry entry) {
    Predicate<ColumnType> isText = ColumnType.TEXT::equals;
    return switch (form) {
      case DRIFT ->
          entry
              .get("drift")
              .choice(Drift.Measure.class)
              .flatMap(measure -> settings.drift(measure, entry));
      case REQUIRED ->
          settings
              .column(entry)
              .filter(column -> entry.get("required").isTrue())
              .map(ScreenRule.Required::new);
      case RANGE ->
          settings
              .column(
                  entry, type -> type.isNumber() || type.isTime(), "a number, date or timestamp")
              .map(column -> settings.range(column, entry));
      case LENGTH ->
          settings.column(entry, isText, "a text").map(column -> settings.length(column, entry));
      case ALLOWED ->
          settings.column(entry).map(column -> settings.listed(column, Listed.Use.ALLOWED, entry));
      case FORBIDDEN ->
          settings
              .column(entry)
              .map(column -> settings.listed(column, Listed.Use.FORBIDDEN, entry));
      case SPELLING ->
          settings
              .column(entry, isText, "a text")
              .map(column -> settings.listed(column, Listed.Use.SPELLING, entry));
      case PATTERN ->
          settings
              .column(entry, isText, "a text")
              .flatMap(column ->
                  entry.get("pattern").text().map(text -> new ScreenRule.Matches(column, text)));
      case UNIQUE -> scope.names(entry.get("unique"), 1).map(ScreenRule.Unique::new);
      case HIERARCHY -> scope.names(entry.get("hierarchy"), 2).map(ScreenRule.Hierarchy::new);
      case REFERENCE -> entry.get("reference").text().flatMap(name -> reference(name, entry));
      case CHECK ->
          entry
              .get("check")
              .snippet()
              .<ScreenRule>flatMap(check ->
                  entry.get("by").isWritten()
                      ? scope
                          .names(entry.get("by"), 0)
                          .map(by -> new ScreenRule.GroupCheck(by, check))
                      : Optional.of(new ScreenRule.Check(check)));
    };
  }

  private Optional<ScreenRule> reference(String name, Entry screen) {
    if (screen.get("by").isWritten()) {
      return scope.columns(screen.get("by")).map(by -> new ScreenRule.NamesMember(name, by));
    }
    if (scope.roles().isEmpty()) {
      problems.add(
          screen.line(),
          "the screen lacks 'by'",
          "add by: and the columns that hold the key of " + name);
    } else if (!scope.roles().contains(name)) {
      problems.unknown(screen.line(), "reference to a declared dimension", name, scope.roles());
    } else {
      return Optional.of(new ScreenRule.HasMember(name));
    }
    return Optional.empty();
  }

  /** A screen may name any dimension, so this waits until all have been read. */
  static void checkDimensions(
      List<Screen> screens, Catalog<Dimension> dimensions, Problems problems) {
    for (Screen screen : screens) {
      if (screen.rule() instanceof ScreenRule.NamesMember rule) {
        dimensions
            .find(rule.dimension(), screen.line())
            .filter(dimension -> dimension.key().size() != rule.by().size())
            .ifPresent(dimension ->
                problems.add(
                    screen.line(),
                    "'by' does not fit the key of " + dimension.name(),
                    "give a column for each of: "
                        + dimension.key().stream().map(Column::name).collect(joining(", "))));
      }
    }
  }
}
