package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.DECIMAL;
import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.TEXTS;
import static io.starwright.config.syntax.Shapes.choice;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.required;
import static io.starwright.config.syntax.Shapes.section;
import static io.starwright.config.syntax.Shapes.shortFor;

import io.starwright.config.model.Control;
import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Quantity;
import io.starwright.config.syntax.Shape.Section;
import io.starwright.config.syntax.Shape.Setting;

/** The settings that dimensions and facts share, and those of aggregates and controls. */
final class TableGrammar {

  static final Setting FROM = optional("from", TEXT, "The source table to read, as source.table.");

  static final Setting SQL =
      optional(
          "sql",
          TEXT,
          "A query over source tables, in place of from. It sees columns of trimmed text.");

  static final Setting FORMAT =
      optional(
          "format",
          TEXT,
          "How dates are spelled, as a DateTimeFormatter pattern such as dd/MM/yyyy.");

  static final Setting WAS =
      optional("was", TEXTS, "Earlier names. Stored data moves to the new one.");

  static final Setting TABLE = optional("table", TEXT, "The name of the table in the warehouse.");

  static final Setting DUPLICATES =
      optional(
          "duplicates",
          QualityGrammar.DUPLICATES,
          "What to do with rows of one file that agree in key and time and differ otherwise.");

  static final Setting INDEXES =
      optional(
          "indexes",
          new Shape.ListOf(TEXTS),
          "On PostgreSQL: the indexes to keep, each a column of the table or a list of them.");

  private static final Section LIMIT =
      section(
          "limit",
          optional("rows", new Quantity(Long.MAX_VALUE, 0), "This many rows always pass."),
          optional("percent", new Quantity(100, 6), "This share of the rows always passes."));

  static final Setting MAX_UNREADABLE =
      optional(
          "max_unreadable",
          LIMIT,
          "More unreadable rows fail the load. Default: 10 rows and 5 percent.");

  static final Setting MAX_DELETES =
      optional(
          "max_deletes", LIMIT, "More deletions fail the load. Default: 10 rows and 25 percent.");

  static final Section TIME_COLUMN =
      shortFor(
          "from", section("time column", required("from", TEXTS, "The source column."), FORMAT));

  static final Setting CHANGED_AT =
      optional("changed_at", TIME_COLUMN, "The source column that says when the row changed.");

  static final Section FACT_COLUMN =
      shortFor(
          "type",
          section(
              "fact column",
              required(
                  "type", TEXT, "text, integer, decimal(p,s), double, boolean, date or timestamp."),
              optional(
                  "from",
                  TEXTS,
                  "The source column, or all the names that it has gone by. Default: the column's"
                      + " name."),
              optional(
                  "sql", TEXT, "An expression over the other declared columns, in place of from."),
              optional("lookup", TEXT, "The entry of lookups whose answer has the column."),
              optional(
                  "by",
                  TEXTS,
                  "The declared columns that hold the lookup's key. Default: those with its"
                      + " names."),
              FORMAT,
              DECIMAL,
              QualityGrammar.CLEANSE,
              QualityGrammar.MAP,
              QualityGrammar.DEFAULT,
              Shapes.DESCRIPTION,
              WAS));

  private static final Section MEASURE =
      shortFor(
          "sql",
          section(
              "measure",
              required("sql", TEXT, "An aggregate expression, such as sum(amount)."),
              Shapes.DESCRIPTION));

  static final Section AGGREGATE =
      section(
          "aggregate",
          required("fact", TEXT, "The fact to aggregate."),
          optional("by", TEXTS, "What to group on: a fact column, or reference.column."),
          required("measures", new Named(MEASURE), "Aggregate expressions, by name."),
          Shapes.DESCRIPTION,
          TABLE);

  static final Section CONTROL =
      section(
          "control",
          required("fact", TEXT, "The fact whose totals are checked."),
          required("measure", TEXT, "The total, such as sum(amount)."),
          optional("by", TEXTS, "The groups to compare in: a fact column, or reference.column."),
          required(
              "against",
              section(
                  "control input",
                  FROM,
                  SQL,
                  optional(
                      "by",
                      TEXTS,
                      "The source columns of the groups. Default: named as in an aggregate."),
                  optional("total", TEXT, "The source column to sum. Default: count the rows."),
                  optional(
                      "groups",
                      choice(Control.Coverage.values()),
                      "all: a group of the fact that these rows lack is a difference too. Default:"
                          + " listed."),
                  FORMAT,
                  MAX_UNREADABLE),
              "The rows that give the expected totals."),
          optional(
              "tolerance", new Quantity(Long.MAX_VALUE, 10), "A difference up to this passes."),
          optional(
              "tolerance_percent",
              new Quantity(100, 6),
              "A difference up to this share of the expected total passes."),
          optional(
              "action",
              choice(Control.Action.values()),
              "What a difference leads to. Default: warn."));

  private TableGrammar() {}
}
