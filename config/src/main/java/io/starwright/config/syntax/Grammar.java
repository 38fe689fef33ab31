package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.PERIOD;
import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.TEXTS;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.required;
import static io.starwright.config.syntax.Shapes.section;

import io.starwright.config.syntax.Shape.Formatted;
import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Quantity;
import io.starwright.config.syntax.Shape.Section;

/**
 * Every setting of {@code starwright.yaml}. The checker and the JSON Schema both come from here.
 */
public final class Grammar {

  private static final Section HOOKS =
      section(
          "hooks",
          optional(
              "before", TEXTS, "Statements to run before a load. If one fails, the load fails."),
          optional("after", TEXTS, "Statements to run after each change to the star."),
          DownstreamGrammar.REFRESH);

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
              "jdbc:duckdb: and a file, jdbc:postgresql://host/database or"
                  + " jdbc:trino://host:port/catalog. Default: warehouse.duckdb in the project"
                  + " folder."),
          optional("user", TEXT, "The database user. A DuckDB file needs none."),
          optional("password", TEXT, "The user's password. Give it as ${NAME}."),
          optional(
              "wait",
              PERIOD,
              "How long to wait for another program to let go of the warehouse. Default: 30s."),
          optional(
              "schema",
              TEXT,
              "The schema of the star's tables. Default: main, or public on PostgreSQL."),
          optional(
              "readers",
              Shapes.TEXTS,
              "On PostgreSQL: the roles that may read the star and the aggregates."),
          optional(
              "foreign_keys",
              new Shape.Flag(),
              "On PostgreSQL: whether each reference is a foreign key. Default: false."),
          optional(
              "workflow_store",
              new Shape.Flag(),
              "Whether the workflow store is in PostgreSQL too. Default: false."),
          optional(
              "ledger",
              section(
                  "ledger",
                  required("url", TEXT, "jdbc:postgresql://host/database."),
                  optional("user", TEXT, "The database user."),
                  optional("password", TEXT, "The user's password. Give it as ${NAME}."),
                  optional(
                      "catalog",
                      TEXT,
                      "Trino's name for this database. Default: that of the Iceberg catalog and"
                          + " _ledger.")),
              "On Trino: the PostgreSQL database that holds the ledger and decides commits."),
          optional(
              "storage",
              section(
                  "storage",
                  optional(
                      "folder", TEXT, "A folder that has the same path on all of Trino's nodes."),
                  optional("url", TEXT, "In place of a folder: s3://bucket/prefix."),
                  optional(
                      "endpoint",
                      TEXT,
                      "The S3 server, as https://host:port. Default: Amazon's, in the region."),
                  optional("region", TEXT, "The bucket's region. Default: us-east-1."),
                  optional("key", TEXT, "The access key."),
                  optional("secret", TEXT, "The secret key. Give it as ${NAME}.")),
              "On Trino: where the tables' files are kept."),
          optional(
              "local_rows",
              new Quantity(1_000_000_000, 0),
              "On Trino: a table with no more rows is copied and worked on here, which is quicker"
                  + " than a statement there. Default: 1000000."),
          optional(
              "keep_snapshots",
              PERIOD,
              "On Trino: how long Iceberg keeps the earlier states of a table. Default: 7d."),
          optional(
              "memory",
              new Formatted("[1-9][0-9]* ?[MG]B", "a size such as 800MB or 4GB"),
              "What DuckDB may hold in memory before it spills to disk. Default: 1600MB."));

  private static final Section ENVIRONMENT =
      section(
          "environment",
          optional(
              "warehouse", WAREHOUSE, "Its warehouse. Default: warehouse-<environment>.duckdb."),
          optional("sources", new Named(SourceGrammar.CONNECTION), "Where its sources are."),
          optional("mail", Shapes.partial(OperationsGrammar.MAIL), "Its mail settings."),
          optional("console", OperationsGrammar.CONSOLE, "Its console."),
          OperationsGrammar.CLUSTER,
          DownstreamGrammar.MARTS,
          optional(
              "hooks",
              section("environment hooks", DownstreamGrammar.REFRESH),
              "Its refresh hooks."),
          DownstreamGrammar.LINEAGE);

  /** The whole file. */
  public static final Section PROJECT =
      section(
          "project",
          required("name", TEXT, "The project's name, as shown in reports and mail."),
          Shapes.DESCRIPTION,
          optional("warehouse", WAREHOUSE, "Where the star lives."),
          optional(
              "timezone",
              TEXT,
              "The zone of calendar keys and, by default, of sources. Default: UTC."),
          FiscalGrammar.CALENDAR,
          optional(
              "mail",
              OperationsGrammar.MAIL,
              "Where to send mail. Without it, messages go to .starwright/outbox."),
          ModelGrammar.MODELS,
          ModelGrammar.MEASURES,
          Shapes.requiredUnless(
              "models",
              "sources",
              new Named(SourceGrammar.SOURCE),
              "Where rows come from, by name."),
          optional("dimensions", new Named(DimensionGrammar.DIMENSION), "The dimensions, by name."),
          optional("facts", new Named(FactGrammar.FACT), "The facts, by name."),
          optional(
              "bridges", new Named(BridgeGrammar.BRIDGE), "The many-to-many bridges, by name."),
          optional("aggregates", new Named(TableGrammar.AGGREGATE), "The aggregates, by name."),
          optional(
              "lookups",
              new Named(SourceGrammar.LOOKUP),
              "Reference tables and web services that columns are looked up in, by name."),
          optional(
              "cleansing",
              new Named(TEXT),
              "SQL expressions with {column} in the place of a source's text, by name."),
          optional("maps", new Named(QualityGrammar.VALUE_MAP), "Value maps, by name."),
          optional(
              "equivalences",
              MatchGrammar.EQUIVALENCES,
              "Spellings that matching does not tell apart."),
          optional("controls", new Named(TableGrammar.CONTROL), "Control totals, by name."),
          optional("hooks", HOOKS, "What to run around each load."),
          DownstreamGrammar.MARTS,
          DownstreamGrammar.LINEAGE,
          optional(
              "schedules",
              new Named(OperationsGrammar.SCHEDULE),
              "When the server starts loads, by name."),
          optional("tasks", OperationsGrammar.TASKS, "When open tasks are chased."),
          optional(
              "console",
              OperationsGrammar.CONSOLE,
              "Where the console listens, and who may sign in."),
          OperationsGrammar.CLUSTER,
          optional(
              "workflow", OperationsGrammar.WORKFLOW, "Your own process and routes for a load."),
          optional(
              "environments",
              new Named(ENVIRONMENT),
              "Connections that --env puts in place of those above, by name."),
          optional("retention", RETENTION, "How long the by-products of loads are kept."));

  private Grammar() {}
}
