package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.DECIMAL;
import static io.starwright.config.syntax.Shapes.PERIOD;
import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.TEXTS;
import static io.starwright.config.syntax.Shapes.choice;
import static io.starwright.config.syntax.Shapes.extend;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.required;
import static io.starwright.config.syntax.Shapes.section;
import static io.starwright.config.syntax.Shapes.shortFor;

import io.starwright.config.model.Delivery;
import io.starwright.config.model.FileFormat;
import io.starwright.config.model.Glossary;
import io.starwright.config.model.Lookup;
import io.starwright.config.model.Place;
import io.starwright.config.syntax.Shape.Choice;
import io.starwright.config.syntax.Shape.Flag;
import io.starwright.config.syntax.Shape.Formatted;
import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Quantity;
import io.starwright.config.syntax.Shape.Section;
import io.starwright.config.syntax.Shape.Setting;
import java.util.List;

/** The settings of sources and their tables. */
final class SourceGrammar {
  private static final Setting OWNER =
      optional("owner", TEXT, "Who decides what its data means. A table's default: its source's.");

  private static final Setting CONTACT =
      optional("contact", TEXT, "Who runs the system. A table's default: its source's.");

  private static final Setting PRIORITY =
      optional(
          "priority",
          choice(Glossary.Priority.values()),
          "How much the business depends on it. A table's default: its source's.");

  private static final Section TABLE =
      shortFor(
          "file",
          section(
              "source table",
              optional(
                  "file",
                  TEXT,
                  "A file name, or a pattern with * ? and **, relative to the source's folder or"
                      + " url."),
              optional(
                  "format",
                  new Choice(List.of("csv", "fixed", "json", "xml", "parquet", "excel")),
                  "Default: what the file's extension says, else csv."),
              optional(
                  "entry",
                  TEXT,
                  "The pattern of the files to read inside a zip archive. Default: all."),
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
                  "The pattern of the time in each file's name, such as yyyy-MM-dd."),
              optional("sheet", TEXT, "The workbook's sheet. Default: the only one."),
              optional(
                  "rows",
                  TEXT,
                  "JSON: the path of the array of rows, such as data.items. XML: the name of a"
                      + " row's element."),
              optional(
                  "fields",
                  new Named(
                      new Formatted(
                          "[1-9][0-9]{0,5}( ?- ?[1-9][0-9]{0,5})?",
                          "positions from 1, such as 7-30")),
                  "Fixed width: where each column is."),
              optional(
                  "skip",
                  new Quantity(10_000, 0),
                  "Fixed width: the lines before the first row. Default: 0."),
              optional(
                  "positions",
                  choice(FileFormat.FixedWidth.Unit.values()),
                  "Fixed width: what the positions count. Default: characters."),
              optional(
                  "route",
                  TEXT,
                  "In place of file: one of the project's own Camel routes, such as"
                      + " direct:orders."),
              optional(
                  "table",
                  TEXT,
                  "The database's table, as its SQL names it. Default: this entry's name."),
              optional("query", TEXT, "In place of table: a query in the database's own SQL."),
              optional(
                  "watermark",
                  TEXT,
                  "A time or id column that rises whenever a row changes, so that only recent rows"
                      + " are read."),
              optional(
                  "log",
                  choice(Place.Log.values()),
                  "PostgreSQL: find the changed rows, and perhaps the deleted ones, in the"
                      + " database's log."),
              optional(
                  "look_back",
                  new Formatted(
                      "[0-9]{1,6} ?[smhd]|[0-9]{1,15}", "a period such as 1h, or a number of ids"),
                  "How far before the last watermark to start, for rows that commit late. Default:"
                      + " 1h, or 1000 ids."),
              optional(
                  "find_deletes_every",
                  PERIOD,
                  "How often the whole table is read in spite of the watermark, to find deleted"
                      + " rows. Default: never."),
              Shapes.DESCRIPTION,
              OWNER,
              CONTACT,
              PRIORITY));

  /** What an environment can change of a source. */
  static final Section CONNECTION =
      section(
          "source connection",
          optional("folder", TEXT, "The folder of the source's files."),
          optional(
              "url",
              TEXT,
              "In place of folder: jdbc:..., sftp://host/folder or https://host/path."),
          optional("user", TEXT, "The account there."),
          optional(
              "password",
              TEXT,
              "Its password, or its private key's. Give it as ${NAME} or ${file:PATH}."),
          optional("private_key", TEXT, "SFTP: the file of the account's private key."),
          optional(
              "host_key",
              TEXT,
              "SFTP: the server's public key, such as ssh-ed25519 AAAA... Default: what known_hosts"
                  + " lists."),
          optional(
              "known_hosts",
              TEXT,
              "SFTP: the file that lists the server's key. Default: ~/.ssh/known_hosts."),
          optional("headers", new Named(TEXT), "HTTP: headers to send, such as Authorization."),
          optional("timeout", PERIOD, "How long the other side may stay silent. Default: 10m."),
          optional(
              "retries",
              new Quantity(10, 0),
              "How often a lost connection is tried again. Default: 2."));

  static final Section SOURCE =
      extend(
          CONNECTION,
          "source",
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
          Shapes.DESCRIPTION,
          OWNER,
          CONTACT,
          PRIORITY,
          required("tables", new Named(TABLE), "The source's tables, by name."));

  static final Section LOOKUP =
      section(
          "lookup",
          required(
              "from",
              TEXT,
              "A database's table or a web service, as source.table. If fuzzy, also a file."),
          required("key", TEXTS, "The columns there that a row is found by."),
          optional(
              "expires", PERIOD, "How long an answer is used without asking again. Default: 1h."),
          optional(
              "stale_for",
              PERIOD,
              "How much longer it is used while the other side is down. Default: 0s."),
          optional(
              "when_down",
              choice(Lookup.WhenDown.values()),
              "What becomes of a row whose key can get no answer. Default: fail."),
          optional("batch", new Quantity(10_000, 1), "The most keys in one request. Default: 500."),
          optional(
              "fuzzy",
              new Flag(),
              "Whether a key finds the row that is most like it. Default: false."),
          optional(
              "threshold",
              new Quantity(1, 9),
              "The least score of a row that a fuzzy lookup finds. Default: 0.75."));

  private SourceGrammar() {}
}
