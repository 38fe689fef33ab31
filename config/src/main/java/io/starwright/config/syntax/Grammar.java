package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.DECIMAL;
import static io.starwright.config.syntax.Shapes.PERIOD;
import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.TEXTS;
import static io.starwright.config.syntax.Shapes.choice;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.required;
import static io.starwright.config.syntax.Shapes.section;
import static io.starwright.config.syntax.Shapes.shortFor;

import io.starwright.config.model.Delivery;
import io.starwright.config.syntax.Shape.Flag;
import io.starwright.config.syntax.Shape.Formatted;
import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Quantity;
import io.starwright.config.syntax.Shape.Section;

/**
 * Every setting of {@code starwright.yaml}. The checker and the JSON Schema both come from here.
 */
public final class Grammar {

  private static final Section SOURCE_TABLE =
      shortFor(
          "file",
          section(
              "source table",
              required(
                  "file",
                  TEXT,
                  "A file name, or a pattern with * ? and **, relative to the source's folder."),
              optional(
                  "encoding", TEXT, "The character set, such as windows-1250. Default: UTF-8."),
              optional("nulls", TEXTS, "Words that mean no value."),
              optional("optional", new Flag(), "Whether a load may go on when no file matches."),
              optional(
                  "separator",
                  new Formatted("[^\"\\r\\n]|tab", "one character, or tab"),
                  "The field separator. Default: the one of , ; | and tab that the header uses."),
              DECIMAL,
              optional(
                  "file_time",
                  TEXT,
                  "The pattern of the time in each file's name, such as yyyy-MM-dd.")));

  private static final Section SOURCE =
      section(
          "source",
          required("folder", TEXT, "The folder of the source's files."),
          optional(
              "timezone",
              TEXT,
              "The zone of timestamps without an offset. Default: the project's."),
          optional(
              "settle",
              PERIOD,
              "How long a file must have been left alone before it is read. Default: 1s. 0s reads"
                  + " it at once."),
          optional(
              "stale_after",
              PERIOD,
              "How long the source may bring nothing new before a load warns of it."),
          optional(
              "staging",
              choice(Delivery.Staging.values()),
              "persistent: keep the rows last read in stg_<source>_<table>, and archive the"
                  + " files."),
          required("tables", new Named(SOURCE_TABLE), "The source's tables, by name."));

  private static final Section HOOKS =
      section(
          "hooks",
          optional(
              "before", TEXTS, "Statements to run before a load. If one fails, the load fails."),
          optional("after", TEXTS, "Statements to run once a load is published."));

  private static final Section RETENTION =
      section(
          "retention",
          optional(
              "undo_loads", new Quantity(100_000, 0), "How many loads can be undone. Default: 30."),
          optional("archive", PERIOD, "How long archived files stay. Default: 90d."),
          optional(
              "quarantine",
              PERIOD,
              "How long resolved quarantine entries and screen events stay. Default: 90d."),
          optional(
              "workflow_history",
              PERIOD,
              "How long the workflow store remembers ended loads. Default: 90d."));

  private static final Section WAREHOUSE =
      section(
          "warehouse",
          optional(
              "url",
              TEXT,
              "jdbc:duckdb: and a file. Default: warehouse.duckdb in the project folder."),
          optional("user", TEXT, "The database user. A DuckDB file needs none."),
          optional("password", TEXT, "The user's password. Give it as ${NAME}."),
          optional(
              "wait",
              PERIOD,
              "How long to wait for another program to let go of the file. Default: 30s."),
          optional("schema", TEXT, "The schema of the star's tables. Default: main."),
          optional(
              "memory",
              new Formatted("[1-9][0-9]* ?[MG]B", "a size such as 800MB or 4GB"),
              "What DuckDB may hold in memory before it spills to disk. Default: 1600MB."));

  /** The whole file. */
  public static final Section PROJECT =
      section(
          "project",
          required("name", TEXT, "The project's name, as shown in reports and mail."),
          optional("warehouse", WAREHOUSE, "Where the star lives."),
          optional(
              "timezone",
              TEXT,
              "The zone of calendar keys and, by default, of sources. Default: UTC."),
          optional(
              "mail",
              OperationsGrammar.MAIL,
              "Where to send mail. Without it, messages go to .starwright/outbox."),
          required("sources", new Named(SOURCE), "Where rows come from, by name."),
          optional("dimensions", new Named(TableGrammar.DIMENSION), "The dimensions, by name."),
          optional("facts", new Named(TableGrammar.FACT), "The facts, by name."),
          optional("aggregates", new Named(TableGrammar.AGGREGATE), "The aggregates, by name."),
          optional("controls", new Named(TableGrammar.CONTROL), "Control totals, by name."),
          optional("hooks", HOOKS, "SQL to run on the warehouse around each load."),
          optional(
              "schedules",
              new Named(OperationsGrammar.SCHEDULE),
              "When the server starts loads, by name."),
          optional("tasks", OperationsGrammar.TASKS, "When open tasks are chased."),
          optional(
              "console",
              OperationsGrammar.CONSOLE,
              "Where the console listens, and who may sign in."),
          optional(
              "workflow", OperationsGrammar.WORKFLOW, "Your own process and routes for a load."),
          optional("retention", RETENTION, "How long the by-products of loads are kept."));

  private Grammar() {}
}
