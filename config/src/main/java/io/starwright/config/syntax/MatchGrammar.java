package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.TEXTS;
import static io.starwright.config.syntax.Shapes.choice;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.required;
import static io.starwright.config.syntax.Shapes.section;

import io.starwright.config.model.Survival;
import io.starwright.config.syntax.Shape.ListOf;
import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Quantity;
import io.starwright.config.syntax.Shape.Section;
import io.starwright.config.syntax.Shape.Setting;

/** The part of the {@link Grammar} that says how several records become one member. */
final class MatchGrammar {

  private static final Quantity SCORE = new Quantity(1, 9);

  static final Setting MATCH =
      optional(
          "match",
          new ListOf(
              section(
                  "match rule",
                  optional("exact", TEXTS, "Columns that are all equal, once standardized."),
                  optional("fuzzy", TEXTS, "Columns that are all alike."),
                  optional(
                      "probabilistic",
                      TEXTS,
                      "Columns whose evidence is weighed as the data suggests."),
                  optional("threshold", SCORE, "The score from which two records are one member."),
                  optional("review", SCORE, "The score from which an operator is asked."))),
          "The rules by which records with different keys are one member, in order.");

  static final Setting SURVIVE =
      optional(
          "survive",
          new ListOf(
              section(
                  "survival rule",
                  required("columns", TEXTS, "Columns that are taken from one record."),
                  optional(
                      "pick",
                      choice(Survival.Pick.values()),
                      "Which record that is. Default: trusted."),
                  optional(
                      "order_by",
                      TEXT,
                      "The column that says which record is later. Default: when the values"
                          + " changed."),
                  optional(
                      "trust",
                      TEXTS,
                      "The sources, most trusted first. Default: as they are listed."))),
          "Which of a member's records gives it each value.");

  static final Section EQUIVALENCES =
      section(
          "equivalences",
          optional("words", new Named(TEXTS), "Each word, with the words that stand for it."),
          optional(
              "letters", new Named(TEXTS), "Letters, with others that sound alike within a word."));

  private MatchGrammar() {}
}
