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
import static io.starwright.config.syntax.TableGrammar.CHANGED_AT;
import static io.starwright.config.syntax.TableGrammar.DUPLICATES;
import static io.starwright.config.syntax.TableGrammar.FACT_COLUMN;
import static io.starwright.config.syntax.TableGrammar.FORMAT;
import static io.starwright.config.syntax.TableGrammar.FROM;
import static io.starwright.config.syntax.TableGrammar.INDEXES;
import static io.starwright.config.syntax.TableGrammar.MAX_DELETES;
import static io.starwright.config.syntax.TableGrammar.MAX_UNREADABLE;
import static io.starwright.config.syntax.TableGrammar.SQL;
import static io.starwright.config.syntax.TableGrammar.TABLE;
import static io.starwright.config.syntax.TableGrammar.TIME_COLUMN;
import static io.starwright.config.syntax.TableGrammar.WAS;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.RowRules;
import io.starwright.config.syntax.Shape.ListOf;
import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Quantity;
import io.starwright.config.syntax.Shape.Section;
import io.starwright.config.syntax.Shape.Setting;

/** The part of the {@link Grammar} that describes dimensions. */
final class DimensionGrammar {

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
          optional(
              "references",
              new Named(BridgeGrammar.OUTRIGGER),
              "The other dimensions that it points to, by role."),
          optional(
              "hierarchies",
              new Named(BridgeGrammar.HIERARCHY),
              "The parent-child trees of its members, each with a bridge, by name."),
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
          Shapes.DESCRIPTION,
          INDEXES,
          TABLE,
          WAS);

  private DimensionGrammar() {}
}
