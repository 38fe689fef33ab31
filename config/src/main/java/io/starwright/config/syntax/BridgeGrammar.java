package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.TEXTS;
import static io.starwright.config.syntax.Shapes.choice;
import static io.starwright.config.syntax.Shapes.extend;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.required;
import static io.starwright.config.syntax.Shapes.section;
import static io.starwright.config.syntax.Shapes.shortFor;
import static io.starwright.config.syntax.TableGrammar.TIME_COLUMN;

import io.starwright.config.model.Bridge;
import io.starwright.config.model.Hierarchy;
import io.starwright.config.model.Outrigger;
import io.starwright.config.model.Reference;
import io.starwright.config.syntax.Shape.Choice;
import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Quantity;
import io.starwright.config.syntax.Shape.Section;
import java.util.List;

/** The part of the {@link Grammar} that describes how members relate to other members. */
final class BridgeGrammar {

  private static final Section POINTER =
      section(
          "pointer",
          optional("dimension", TEXT, "The dimension. Default: the reference's name."),
          required("by", TEXTS, "The columns that hold the member's key."),
          optional("source", TEXT, "The source of the dimension whose ids by holds."),
          optional(
              "missing",
              choice(Reference.Missing.values()),
              "What becomes of a row whose member is not there. Default: infer."),
          Shapes.DESCRIPTION,
          TableGrammar.WAS);

  static final Section OUTRIGGER =
      extend(
          POINTER,
          "reference of a dimension",
          optional("match", TEXTS, "The other's columns to compare with. Default: its key."),
          optional(
              "scd",
              new Quantity(3, 0),
              "The history that is kept of the columns in by, if they are not declared. Default:"
                  + " 1."),
          optional(
              "version",
              choice(Outrigger.Version.values()),
              "Which version of the other member a row points to. Default: at_the_time."));

  static final Section HIERARCHY =
      section(
          "hierarchy",
          required("parent", TEXTS, "The declared columns that hold the parent's key."),
          optional(
              "missing",
              new Choice(List.of("infer", "unknown")),
              "What stands for a parent that is not there. Default: infer."),
          optional(
              "cycles",
              choice(Hierarchy.Cycles.values()),
              "warn: the members of a cycle go under the unknown member. Default: stop."),
          optional(
              "max_rows",
              new Quantity(Long.MAX_VALUE, 0),
              "A load that would work out more rows of the bridge fails. Default: 20000000."),
          Shapes.DESCRIPTION,
          TableGrammar.TABLE);

  static final Section BRIDGE =
      section(
          "bridge",
          TableGrammar.FROM,
          TableGrammar.SQL,
          required(
              "references",
              new Named(
                  extend(
                      POINTER,
                      "reference of a bridge",
                      QualityGrammar.CLEANSE,
                      QualityGrammar.MAP)),
              "The two dimensions that a row pairs, by role."),
          required("per", TEXT, "The reference for each member of which the weights add up to 1."),
          optional(
              "weight",
              shortFor(
                  "from",
                  section("weight", required("from", TEXTS, "The source column."), Shapes.DECIMAL)),
              "The source column of a pair's weight. Default: equal shares."),
          optional(
              "weights",
              choice(Bridge.Weights.values()),
              "check: weights that do not add up to 1 fail the load. Default: normalize."),
          optional("since", TIME_COLUMN, "The source column that says from when a pair holds."),
          optional(
              "until", TIME_COLUMN, "The source column of a pair's end. A date includes its day."),
          optional(
              "before", TIME_COLUMN, "In place of until: an end at which a pair no longer holds."),
          optional(
              "mode",
              new Choice(List.of("replace", "slices", "upsert")),
              "What an extract lists: all pairs (the default), all of the owners that it names, or"
                  + " only new and changed ones."),
          TableGrammar.DUPLICATES,
          TableGrammar.MAX_UNREADABLE,
          TableGrammar.MAX_DELETES,
          Shapes.DESCRIPTION,
          TableGrammar.TABLE,
          TableGrammar.WAS);

  private BridgeGrammar() {}
}
