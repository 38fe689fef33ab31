package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.TEXTS;
import static io.starwright.config.syntax.Shapes.choice;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.section;
import static io.starwright.config.syntax.Shapes.shortFor;

import io.starwright.config.model.DuplicateRules;
import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule;
import io.starwright.config.syntax.Shape.ListOf;
import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Quantity;
import io.starwright.config.syntax.Shape.Section;
import io.starwright.config.syntax.Shape.Setting;

/** The part of the {@link Grammar} that describes cleansing, screens and duplicates. */
final class QualityGrammar {

  private static final Quantity COUNT = new Quantity(Integer.MAX_VALUE, 0);

  private static final Section LIST =
      shortFor(
          "values",
          section(
              "list",
              optional("values", TEXTS, "The values."),
              optional("file", TEXT, "A UTF-8 file with a value on each line.")));

  private static final Section SCREEN =
      section(
          "screen",
          optional("name", TEXT, "The name under which it is reported. A check must have one."),
          optional("column", TEXT, "The declared column that a column or drift screen looks at."),
          optional("required", new Shape.Flag(), "The column has a value."),
          optional("min", TEXT, "The lowest value that passes."),
          optional("max", TEXT, "The highest value that passes."),
          optional("min_length", COUNT, "The fewest characters that pass."),
          optional("max_length", COUNT, "The most characters that pass."),
          optional("allowed", LIST, "The only values that pass."),
          optional("forbidden", LIST, "The values that fail."),
          optional("pattern", TEXT, "A regular expression that the whole value matches."),
          optional("spelling", LIST, "The right spellings, in any letter case."),
          optional("unique", TEXTS, "Columns or references in which no two rows are equal."),
          optional(
              "reference",
              TEXT,
              "A reference that finds its member or, with by, a dimension that has the key."),
          optional("hierarchy", TEXTS, "Levels, lowest first. Each value has one of the next."),
          optional(
              "check",
              TEXT,
              "SQL over the declared columns that is true of a good row or, with by, of a good"
                  + " group. Null passes."),
          optional("by", TEXTS, "The groups of a check, or the columns that hold a member's key."),
          optional(
              "drift",
              choice(ScreenRule.Drift.Measure.values()),
              "The figure of a batch that must be as in earlier loads."),
          optional("tolerance", new Quantity(Long.MAX_VALUE, 10), "A drift up to this passes."),
          optional(
              "tolerance_percent",
              new Quantity(100_000, 6),
              "A drift up to this share of the earlier figure passes."),
          optional("loads", new Quantity(1000, 0), "How many earlier loads count. Default: 14."),
          optional(
              "action", choice(Screen.Action.values()), "What a failure leads to. Default: tag."),
          optional(
              "category",
              choice(Screen.Category.values()),
              "What is wrong with data that fails. The default goes by the rule."),
          optional(
              "severity",
              choice(Screen.Severity.values()),
              "How much a failure takes off a fact's quality score. Default: medium."));

  static final Setting SCREENS =
      optional("screens", new ListOf(SCREEN), "Rules that good data meets.");

  private static final Shape PICK = choice(DuplicateRules.Pick.values());

  static final Section DUPLICATES =
      shortFor(
          "pick",
          section(
              "duplicates",
              optional("pick", PICK, "Whose values load. Default: quarantine."),
              optional("columns", new Named(PICK), "Rules for single columns or references."),
              optional("order_by", TEXT, "The declared column that says which row is earlier."),
              optional(
                  "alternate_keys",
                  new ListOf(TEXTS),
                  "Columns, or lists of them, that make rows with different keys one.")));

  static final Setting CLEANSE =
      optional("cleanse", TEXTS, "Entries of cleansing to apply to the source's text, in order.");

  static final Setting MAP =
      optional("map", TEXT, "The entry of maps that gives the value for each spelling.");

  static final Setting DEFAULT = optional("default", TEXT, "The value that stands for null.");

  static final Section VALUE_MAP =
      section(
          "map",
          optional("values", new Named(TEXTS), "Each value, with the spellings that mean it."),
          optional(
              "sources",
              new Named(new Named(TEXTS)),
              "The same for single sources, by name. These come first."),
          optional(
              "unmapped",
              choice(Screen.Action.values()),
              "What a value with no mapping leads to. Default: tag."));

  private QualityGrammar() {}
}
