package io.starwright.config.syntax;

import io.starwright.config.model.Control;
import io.starwright.config.model.DecimalMark;
import io.starwright.config.model.Delivery;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Reference;
import io.starwright.config.model.RowRules;
import io.starwright.config.model.Screen;
import io.starwright.config.syntax.Shape.Choice;
import io.starwright.config.syntax.Shape.Flag;
import io.starwright.config.syntax.Shape.Formatted;
import io.starwright.config.syntax.Shape.ListOf;
import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Quantity;
import io.starwright.config.syntax.Shape.Section;
import io.starwright.config.syntax.Shape.Setting;
import io.starwright.config.syntax.Shape.Text;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Every setting of {@code starwright.yaml}. The checker and the JSON Schema both come from here.
 */
public final class Grammar {

  private static final Shape TEXT = new Text();
  private static final Shape TEXTS = new ListOf(TEXT);
  private static final Shape PERIOD =
      new Formatted("[0-9]{1,6} ?[smhd]", "a number and a unit, such as 30s, 5m, 26h or 90d");
  private static final Shape DECIMAL_MARK = choice(DecimalMark.values());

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
  private static final Setting DECIMAL =
      optional(
          "decimal", DECIMAL_MARK, "The decimal mark, where the values alone cannot settle it.");
  private static final Setting WAS =
      optional("was", TEXTS, "Earlier names. Stored data moves to the new one.");
  private static final Setting TABLE =
      optional("table", TEXT, "The name of the table in the warehouse.");
  private static final Setting DUPLICATES =
      optional(
          "duplicates",
          choice(RowRules.Duplicates.values()),
          "What to do with rows of one file that agree in key and time and differ otherwise.");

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

  private static final Setting SCREENS =
      optional(
          "screens",
          new ListOf(
              section(
                  "screen",
                  required("name", TEXT, "The name under which the screen is reported."),
                  required(
                      "check",
                      TEXT,
                      "SQL over the declared columns that is true of a good row. Null passes."),
                  optional(
                      "action",
                      choice(Screen.Action.values()),
                      "What a failing row leads to. Default: tag."))),
          "Rules that every good row meets.");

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
              "How long a file must have been left alone before it is read. Default: 1s. 0s reads it at once."),
          optional(
              "stale_after",
              PERIOD,
              "How long the source may bring nothing new before a load warns of it."),
          optional(
              "staging",
              choice(Delivery.Staging.values()),
              "persistent: keep the rows last read in stg_<source>_<table>, and archive the files."),
          required("tables", new Named(SOURCE_TABLE), "The source's tables, by name."));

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
                  "The source column, or all the names that it has gone by. Default: the column's name."),
              optional(
                  "sql", TEXT, "An expression over the other declared columns, in place of from."),
              FORMAT,
              DECIMAL,
              WAS));

  private static final Section DIMENSION_COLUMN =
      extend(
          FACT_COLUMN,
          "dimension column",
          optional(
              "scd",
              new Quantity(3, 0),
              "0 keeps the first value, 1 (default) the latest, 2 every value as a version, 3 the latest and the one before."),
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
              "complete: an extract holds all of a member's observations, so those that it lacks are withdrawn."),
          DUPLICATES,
          MAX_UNREADABLE,
          SCREENS);

  private static final Section DIMENSION =
      extend(
          OBSERVATIONS,
          "dimension",
          required("key", TEXTS, "The declared columns that identify a member."),
          required("columns", new Named(DIMENSION_COLUMN), "The columns, by name."),
          optional(
              "deletes",
              choice(Dimension.Deletes.values()),
              "track: an extract is the complete list, and members absent from it are marked deleted."),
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
                          "The source columns that hold the dimension's key. Default: as in the dimension."))),
              "Further inputs, each with its own times, that supply some of the columns."),
          optional(
              "track",
              choice(Dimension.Tracking.values()),
              "after_first_fact: changes overwrite until a member's first fact, and start versions from then on."),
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
          optional("match", TEXTS, "The dimension's columns to compare with. Default: its key."),
          optional(
              "missing",
              choice(Reference.Missing.values()),
              "What becomes of a fact whose member is not there. Default: infer."),
          FORMAT,
          WAS);

  private static final Section FACT =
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
              "delete_when",
              TEXT,
              "SQL over the declared columns. A row for which it is true deletes the fact with its key."),
          DUPLICATES,
          MAX_UNREADABLE,
          MAX_DELETES,
          SCREENS,
          TABLE,
          WAS);

  private static final Section AGGREGATE =
      section(
          "aggregate",
          required("fact", TEXT, "The fact to aggregate."),
          optional("by", TEXTS, "What to group on: a fact column, or reference.column."),
          required("measures", new Named(TEXT), "Aggregate expressions, by name."),
          TABLE);

  private static final Section CONTROL =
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
                      "all: a group of the fact that these rows lack is a difference too. Default: listed."),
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

  private static final Shape ADDRESS =
      new Formatted(
          "[^<>@\\r\\n]*<[^\\s<>@,;]+@[^\\s<>@,;]+>|[^\\s<>@,;]+@[^\\s<>@,;]+",
          "a mail address such as ops@example.com");

  private static final Section MAIL =
      section(
          "mail",
          required("host", new Formatted("[A-Za-z0-9._-]+", "a host name"), "The SMTP server."),
          optional("port", new Quantity(65535, 0), "The server's port. Default: 25."),
          required("from", ADDRESS, "The sender."),
          required("to", new ListOf(ADDRESS), "The recipients."));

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
              "mail", MAIL, "Where to send mail. Without it, messages go to .starwright/outbox."),
          required("sources", new Named(SOURCE), "Where rows come from, by name."),
          optional("dimensions", new Named(DIMENSION), "The dimensions, by name."),
          optional("facts", new Named(FACT), "The facts, by name."),
          optional("aggregates", new Named(AGGREGATE), "The aggregates, by name."),
          optional("controls", new Named(CONTROL), "Control totals, by name."),
          optional("hooks", HOOKS, "SQL to run on the warehouse around each load."),
          optional("retention", RETENTION, "How long the by-products of loads are kept."));

  private Grammar() {}

  private static Setting required(String name, Shape shape, String description) {
    return new Setting(name, shape, true, description);
  }

  private static Setting optional(String name, Shape shape, String description) {
    return new Setting(name, shape, false, description);
  }

  private static Section section(String title, Setting... settings) {
    return new Section(title, null, List.of(settings));
  }

  private static Section shortFor(String setting, Section section) {
    return new Section(section.title(), setting, section.settings());
  }

  private static Section extend(Section base, String title, Setting... more) {
    return new Section(
        title, base.shortFor(), Stream.concat(base.settings().stream(), Stream.of(more)).toList());
  }

  private static Choice choice(Enum<?>[] values) {
    return new Choice(
        Stream.of(values).map(value -> value.name().toLowerCase(Locale.ROOT)).toList());
  }
}
