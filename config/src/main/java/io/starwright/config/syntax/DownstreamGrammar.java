package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.PERIOD;
import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.TEXTS;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.required;
import static io.starwright.config.syntax.Shapes.section;

import io.starwright.config.syntax.Shape.Named;
import io.starwright.config.syntax.Shape.Setting;
import java.util.List;

/** The settings of what follows the star: marts, refresh hooks and lineage events. */
final class DownstreamGrammar {

  private static final Setting HEADERS =
      optional("headers", new Named(TEXT), "Headers to send, such as Authorization.");

  static final Setting MARTS =
      optional(
          "marts",
          new Named(
              Shapes.shortFor(
                  "url",
                  section(
                      "mart",
                      required(
                          "url",
                          TEXT,
                          "jdbc:duckdb: and a file, or jdbc:postgresql://host/database."),
                      optional("user", TEXT, "The database user. A DuckDB file needs none."),
                      optional("password", TEXT, "The user's password. Give it as ${NAME}."),
                      optional(
                          "schema",
                          TEXT,
                          "The schema of the copies. Default: main, or public on PostgreSQL."),
                      optional(
                          "wait",
                          PERIOD,
                          "How long to wait for another program to let go of the mart. Default:"
                              + " 10s."),
                      optional(
                          "dimensions", TEXTS, "The dimensions that it gets. Default: all.")))),
          "Other warehouses that the dimensions are published to, by name.");

  static final Setting REFRESH =
      optional(
          "refresh",
          new Named(
              section(
                  "hook",
                  optional("export", TEXT, "A folder to write the star to, as Parquet."),
                  optional("url", TEXT, "An HTTP address to call."),
                  optional(
                      "method",
                      new Shape.Choice(List.of("POST", "PUT", "PATCH", "GET", "DELETE")),
                      "That of the request. Default: POST."),
                  HEADERS,
                  optional(
                      "body",
                      TEXT,
                      "That of the request. Default: a JSON object that says what has changed."),
                  optional(
                      "command",
                      TEXTS,
                      "A program and its arguments, a word each. No shell reads them."),
                  optional(
                      "env", new Named(TEXT), "Further environment variables for the command."),
                  optional(
                      "timeout",
                      PERIOD,
                      "How long it may take. Default: 30s for a request, 10m for a command."))),
          "Exports, requests and commands that follow each change to the star, by name.");

  static final Setting LINEAGE =
      optional(
          "lineage",
          section(
              "lineage",
              optional("file", TEXT, "A file that gets each event as a line of JSON."),
              optional(
                  "url",
                  TEXT,
                  "The endpoint that gets each event, such as"
                      + " https://marquez.example.com/api/v1/lineage."),
              HEADERS,
              optional("timeout", PERIOD, "How long the endpoint may take. Default: 5s."),
              optional("namespace", TEXT, "The namespace of the job. Default: starwright.")),
          "Where loads send OpenLineage events. Default: nowhere.");

  private DownstreamGrammar() {}
}
