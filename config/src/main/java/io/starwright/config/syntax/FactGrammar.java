package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.TEXTS;
import static io.starwright.config.syntax.Shapes.choice;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.required;
import static io.starwright.config.syntax.Shapes.requiredUnless;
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
import static io.starwright.config.syntax.TableGrammar.WAS;

import io.starwright.config.model.Fact;
import io.starwright.config.model.Partitioning;
import io.starwright.config.model.Reference;
import io.starwright.config.model.Snapshot;
import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Section;

/** The part of the {@link Grammar} that describes facts. */
final class FactGrammar {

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

  private static final Section REFERENCE =
      section(
          "reference",
          optional(
              "dimension",
              TEXT,
              "The dimension, or date for the calendar. Default: the reference's name."),
          requiredUnless(
              "dimension", "by", TEXTS, "The source columns that hold the member's key."),
          optional("source", TEXT, "The source of the dimension whose ids by holds."),
          optional("match", TEXTS, "The dimension's columns to compare with. Default: its key."),
          optional(
              "missing",
              choice(Reference.Missing.values()),
              "What becomes of a fact whose member is not there. Default: infer."),
          FORMAT,
          QualityGrammar.CLEANSE,
          QualityGrammar.MAP,
          Shapes.DESCRIPTION,
          WAS);

  private static final Section SNAPSHOT =
      shortFor(
          "day",
          section(
              "snapshot",
              required("day", TEXT, "The reference to date that says which day a row describes."),
              optional("levels", TEXTS, "The columns that must not be summed over time."),
              optional(
                  "every",
                  choice(Snapshot.Rhythm.values()),
                  "How often a snapshot is due. Default: day.")));

  private static final Section JUNK =
      shortFor(
          "columns",
          section(
              "junk dimension",
              required("columns", TEXTS, "The declared columns that move to the dimension."),
              Shapes.DESCRIPTION,
              TABLE));

  static final Section FACT =
      section(
          "fact",
          FROM,
          SQL,
          optional(
              "key",
              TEXTS,
              "The declared columns and references that identify a row. A later row replaces an"
                  + " earlier one."),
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
          optional("snapshot", SNAPSHOT, "Makes it a periodic snapshot."),
          optional(
              "milestones",
              TEXTS,
              "Makes it an accumulating snapshot: the declared columns that rows fill in over"
                  + " time."),
          optional(
              "junk",
              new Named(JUNK),
              "Dimensions of the combinations of some of its columns, by name."),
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
          Shapes.DESCRIPTION,
          INDEXES,
          optional("partition", PARTITION, "On PostgreSQL: how the table is split by date."),
          TABLE,
          WAS);

  private FactGrammar() {}
}
