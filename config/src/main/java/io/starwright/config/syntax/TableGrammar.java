package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.DECIMAL;
import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.TEXTS;
import static io.starwright.config.syntax.Shapes.choice;
import static io.starwright.config.syntax.Shapes.extend;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.required;
import static io.starwright.config.syntax.Shapes.section;
import static io.starwright.config.syntax.Shapes.shortFor;

import io.starwright.config.model.Control;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Partitioning;
import io.starwright.config.model.Reference;
import io.starwright.config.model.RowRules;
import io.starwright.config.syntax.Shape.ListOf;
import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Quantity;
import io.starwright.config.syntax.Shape.Section;
import io.starwright.config.syntax.Shape.Setting;

/** The part of the {@link Grammar} that describes dimensions, facts, aggregates and controls. */
final class TableGrammar {

  private static final Setting FROM =
      optional("from", TEXT, "The source table to read, as source.table.");

  private static final Setting SQL =
      optional(
          "sql",
          TEXT,
          "A query over source tables, in place of from. It sees columns of trimmed text.");

  private static final Setting FORMAT =
      optional(
          "format",
          TEXT,
          "How dates are spelled, as a DateTimeFormatter pattern such as dd/MM/yyyy.");

  private static final Setting WAS =
      optional("was", TEXTS, "Earlier names. Stored data moves to the new one.");

  private static final Setting TABLE =
      optional("table", TEXT, "The name of the table in the warehouse.");

  private static final Setting DUPLICATES =
      optional(
          "duplicates",
          QualityGrammar.DUPLICATES,
          "What to do with rows of one file that agree in key and time and differ otherwise.");

  private static final Setting INDEXES =
      optional(
          "indexes",
          new Shape.ListOf(TEXTS),
          "On PostgreSQL: the indexes to keep, each a column of the table or a list of them.");

  private static final Section PARTITION =
      shortFor(
          "by",
          section(
              "partition",
              required("by", TEXT, "The reference to date whose key picks the partition."),
              optional(
                  "every",
                  choice(Partitioning.Period.values()),
                  "What one partition covers. Default: month.")));

  private static final Section LIMIT =
      section(
          "limit",
          optional("rows", new Quantity(Long.MAX_VALUE, 0), "This many rows always pass."),
          optional("percent", new Quantity(100, 6), "This share of the rows always passes."));

  private static final Setting MAX_UNREADABLE =
      optional(
          "max_unreadable",
          LIMIT,
          "More unreadable rows fail the load. Default: 10 rows and 5 percent.");

  private static final Setting MAX_DELETES =
      optional(
          "max_deletes", LIMIT, "More deletions fail the load. Default: 10 rows and 25 percent.");

  private static final Section TIME_COLUMN =
      shortFor(
          "from", section("time column", required("from", TEXTS, "The source column."), FORMAT));

  private static final Setting CHANGED_AT =
      optional("changed_at", TIME_COLUMN, "The source column that says when the row changed.");

  private static final Section FACT_COLUMN =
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
              WAS));

  private static final Section DIMENSION_COLUMN =
      extend(
          FACT_COLUMN,
          "dimension column",
          optional(
              "scd",
              new Quantity(3, 0),
              "0 keeps the first value, 1 (default) the latest, 2 every value as a version, 3 the"
                  + " latest and the one before."),
          optional("input", TEXT, "The entry of inputs that supplies the column."));

  private static final Section OBSERVATIONS =
      section(
          "observations",
          FROM,
          SQL,
          CHANGED_AT,
          optional(
              "until",
              TIME_COLUMN,
              "The source column that says when a row's values stop being true."),
          optional(
              "history",
              choice(DimensionInput.History.values()),
              "complete: an extract holds all of a member's observations, so those that it lacks"
                  + " are withdrawn."),
          DUPLICATES,
          MAX_UNREADABLE,
          QualityGrammar.SCREENS);

  private static final Setting DELETES =
      optional(
          "deletes",
          choice(Dimension.Deletes.values()),
          "track: an extract is the complete list, and members absent from it are marked deleted.");

  private static final Section SYSTEM =
      section(
          "source of a dimension",
          FROM,
          SQL,
          required("key", TEXTS, "The source columns that identify a record in this system."),
          QualityGrammar.CLEANSE,
          optional(
              "id",
              new Quantity(1L << 62, 0),
              "Its bit in a member's mask. Default: the lowest that is free."),
          optional(
              "columns",
              new Named(
                  shortFor(
                      "from",
                      section(
                          "column of a source",
                          optional(
                              "from", TEXTS, "The source column. Default: as in the dimension."),
                          FORMAT,
                          DECIMAL,
                          QualityGrammar.CLEANSE,
                          QualityGrammar.MAP,
                          QualityGrammar.DEFAULT))),
              "The dimension's columns that it has. Default: all, as the dimension reads them."),
          CHANGED_AT,
          DELETES,
          DUPLICATES,
          MAX_UNREADABLE,
          QualityGrammar.SCREENS);

  static final Section DIMENSION =
      extend(
          OBSERVATIONS,
          "dimension",
          Shapes.requiredUnless(
              "sources", "key", TEXTS, "The declared columns that identify a member."),
          optional(
              "sources",
              new Named(SYSTEM),
              "In place of from and key: the systems that know its members, by code."),
          MatchGrammar.MATCH,
          MatchGrammar.SURVIVE,
          required("columns", new Named(DIMENSION_COLUMN), "The columns, by name."),
          DELETES,
          MAX_DELETES,
          optional(
              "inputs",
              new Named(
                  extend(
                      OBSERVATIONS,
                      "dimension input",
                      optional(
                          "key",
                          TEXTS,
                          "The source columns that hold the dimension's key. Default: as in the"
                              + " dimension."))),
              "Further inputs, each with its own times, that supply some of the columns."),
          optional(
              "track",
              choice(Dimension.Tracking.values()),
              "after_first_fact: changes overwrite until a member's first fact, and start versions"
                  + " from then on."),
          optional(
              "grace",
              Shapes.PERIOD,
              "How long a member may be missing before anyone is told. Default: 0s."),
          optional(
              "new_members",
              choice(RowRules.NewMembers.values()),
              "approve: a row with a new key waits in quarantine for an operator. Default: load."),
          optional(
              "key_ignores",
              new ListOf(choice(Dimension.KeyDifference.values())),
              "Differences that do not tell two keys apart."),
          optional(
              "members",
              new ListOf(new Named(TEXT)),
              "Members that no source has, as column: value."),
          optional(
              "aliases",
              new ListOf(
                  section(
                      "alias",
                      required("key", TEXTS, "The old key."),
                      required("member", TEXTS, "The key of the member that it stands for."))),
              "Old natural keys that stand for another member."),
          optional(
              "alias_table",
              section(
                  "alias table",
                  FROM,
                  SQL,
                  required("key", TEXTS, "The source columns of the old key."),
                  required("member", TEXTS, "The source columns of the member's key."),
                  DUPLICATES,
                  MAX_UNREADABLE),
              "Aliases that a source table holds."),
          INDEXES,
          TABLE,
          WAS);

  private static final Section REFERENCE =
      section(
          "reference",
          optional(
              "dimension",
              TEXT,
              "The dimension, or date for the calendar. Default: the reference's name."),
          required("by", TEXTS, "The source columns that hold the member's key."),
          optional("source", TEXT, "The source of the dimension whose ids by holds."),
          optional("match", TEXTS, "The dimension's columns to compare with. Default: its key."),
          optional(
              "missing",
              choice(Reference.Missing.values()),
              "What becomes of a fact whose member is not there. Default: infer."),
          FORMAT,
          QualityGrammar.CLEANSE,
          QualityGrammar.MAP,
          WAS);

  static final Section FACT =
      section(
          "fact",
          FROM,
          SQL,
          optional(
              "key",
              TEXTS,
              "The declared columns that identify a row. A later row replaces an earlier one."),
          optional(
              "mode",
              choice(Fact.Mode.values()),
              "How an extract meets the stored rows. Default with a key: upsert."),
          optional(
              "slice", TEXTS, "With mode slices: the declared columns whose values name a slice."),
          optional(
              "resent",
              choice(Fact.Resent.values()),
              "With mode append: what to do with a rewritten or repeated file."),
          CHANGED_AT,
          optional(
              "at", TEXT, "The declared column whose time picks a member's version, or as_of."),
          optional(
              "date_means",
              choice(Fact.DateMeans.values()),
              "Which moment of its day a date in at stands for."),
          optional(
              "references",
              new Named(REFERENCE),
              "The dimensions that the fact points to, by role."),
          optional("columns", new Named(FACT_COLUMN), "The columns, by name."),
          optional(
              "amount",
              TEXT,
              "The numeric column that says how much a missing member matters. Default: amount,"
                  + " else the last decimal column."),
          optional(
              "delete_when",
              TEXT,
              "SQL over the declared columns. A row for which it is true deletes the fact with its"
                  + " key."),
          DUPLICATES,
          MAX_UNREADABLE,
          MAX_DELETES,
          QualityGrammar.SCREENS,
          INDEXES,
          optional("partition", PARTITION, "On PostgreSQL: how the table is split by date."),
          TABLE,
          WAS);

  static final Section AGGREGATE =
      section(
          "aggregate",
          required("fact", TEXT, "The fact to aggregate."),
          optional("by", TEXTS, "What to group on: a fact column, or reference.column."),
          required("measures", new Named(TEXT), "Aggregate expressions, by name."),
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
