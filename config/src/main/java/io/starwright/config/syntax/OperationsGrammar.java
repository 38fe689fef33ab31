package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.PERIOD;
import static io.starwright.config.syntax.Shapes.TEXT;
import static io.starwright.config.syntax.Shapes.TEXTS;
import static io.starwright.config.syntax.Shapes.choice;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.required;
import static io.starwright.config.syntax.Shapes.section;
import static io.starwright.config.syntax.Shapes.shortFor;

import io.starwright.config.model.MailSettings;
import io.starwright.config.syntax.Shape.Choice;
import io.starwright.config.syntax.Shape.Formatted;
import io.starwright.config.syntax.Shape.ListOf;
import io.starwright.config.syntax.Shape.Quantity;
import io.starwright.config.syntax.Shape.Section;
import java.util.List;

/** The settings for running a project: mail, schedules, tasks, the console and the workflow. */
final class OperationsGrammar {
  private static final Shape ADDRESS =
      new Formatted(
          "[^<>@\\r\\n]*<[^\\s<>@,;]+@[^\\s<>@,;]+>|[^\\s<>@,;]+@[^\\s<>@,;]+",
          "a mail address such as ops@example.com");
  private static final Shape ADDRESSES = new ListOf(ADDRESS);
  private static final Shape PORT = new Quantity(65535, 0);

  private static final Section AUDIENCES =
      section(
          "audiences",
          optional(
              "failures",
              ADDRESSES,
              "Who hears of loads that fail, wait or miss a deadline. Default: 'to'."),
          optional(
              "findings",
              ADDRESSES,
              "Who gets the lists of missing members and quarantined rows. Default: 'to'."),
          optional("reminders", ADDRESSES, "Who is reminded of open tasks. Default: 'to'."),
          optional(
              "escalations",
              ADDRESSES,
              "Who hears of tasks that have stayed open too long. Default: 'to'."),
          optional(
              "updated", ADDRESSES, "Who hears that the warehouse is updated. Default: nobody."),
          optional("late", ADDRESSES, "Who hears that the data is late. Default: nobody."));

  static final Section MAIL =
      section(
          "mail",
          required("host", new Formatted("[A-Za-z0-9._-]+", "a host name"), "The SMTP server."),
          optional("port", PORT, "The server's port. Default: 25."),
          optional(
              "tls",
              choice(MailSettings.Tls.values()),
              "Default: implicit on port 465, none on this machine, else starttls."),
          optional(
              "certificate",
              TEXT,
              "A PEM file of the certificates to trust. Default: those that Java trusts."),
          optional("user", TEXT, "The account on the server, if it asks for one."),
          optional("password", TEXT, "The account's password. Give it as ${NAME}."),
          required("from", ADDRESS, "The sender."),
          required("to", ADDRESSES, "The operators."),
          optional("audiences", AUDIENCES, "The recipients of each kind of message."));

  static final Section SCHEDULE =
      shortFor(
          "cron",
          section(
              "schedule",
              optional(
                  "cron",
                  TEXT,
                  "When to load, as in a crontab: minute, hour, day, month, weekday."),
              optional(
                  "when",
                  new Choice(List.of("files_arrive")),
                  "In place of cron: load when a file is new or has changed."),
              optional("poll", PERIOD, "How often to look for files. Default: 5s."),
              optional("timezone", TEXT, "The zone of cron and deadline. Default: the project's."),
              optional(
                  "tables",
                  TEXTS,
                  "The dimensions and facts whose sources are read. Default: all."),
              optional(
                  "deadline",
                  new Formatted(
                      "[0-9]{1,6} ?[smhd]|([01]?[0-9]|2[0-3]):[0-5][0-9]",
                      "a time of day such as 07:00, or a period such as 2h"),
                  "By when the load must be published, or a mail says that it is late.")));

  static final Section TASKS =
      section(
          "tasks",
          optional(
              "remind_every",
              PERIOD,
              "How often the server reminds operators of an open task. Default: 1d."),
          optional(
              "escalate_after",
              PERIOD,
              "The age at which an open task is escalated. Default: 3d."));

  private static final Shape URL =
      new Formatted(
          "https?://[A-Za-z0-9._-]+(:[0-9]{1,5})?(/[A-Za-z0-9._~/-]*)?",
          "an address such as https://dw.example.com");

  private static final Section OIDC =
      section(
          "oidc",
          required("issuer", URL, "The provider, as its discovery document names it."),
          required("client_id", TEXT, "The console's id at the provider."),
          required("client_secret", TEXT, "Its secret. Give it as ${NAME}."),
          optional("scopes", TEXTS, "What to ask for beside openid. Default: profile and email."),
          optional(
              "groups_claim",
              TEXT,
              "The claim of the ID token that lists a person's groups. Default: groups."),
          optional("viewer", TEXTS, "The groups and verified mail addresses that may look."),
          optional("operator", TEXTS, "Those that may also start loads and decide."),
          optional("admin", TEXTS, "Those that may also manage accounts."));

  static final Section CONSOLE =
      section(
          "console",
          optional(
              "host",
              new Formatted("[A-Za-z0-9.:_-]+", "a host name or an IP address"),
              "The address to listen on. Default: 127.0.0.1."),
          optional("port", PORT, "The port to listen on. Default: 8477."),
          optional(
              "url",
              URL,
              "The address that people use, such as that of a proxy. Links in mail start with it."),
          optional("oidc", OIDC, "Company sign-in by OpenID Connect."));

  static final Shape.Setting CLUSTER =
      optional(
          "cluster",
          section(
              "cluster",
              required(
                  "members",
                  new ListOf(
                      new Formatted(
                          "[A-Za-z0-9._-]+:[0-9]{1,5}",
                          "a host and a port, such as 10.0.0.11:5701")),
                  "The address and port at which each node's cache listens. An empty list means no"
                      + " cluster."),
              optional(
                  "lease",
                  PERIOD,
                  "How long a node may be silent before the others go on without it. Default:"
                      + " 30s."),
              optional(
                  "attempts",
                  new Quantity(100, 0),
                  "How often a load is begun if its nodes die. Default: 3.")),
          "The servers that share the project.");

  static final Section WORKFLOW =
      section(
          "workflow",
          optional("bpmn", TEXT, "A BPMN file that takes the place of the standard load process."),
          optional("routes", TEXTS, "Files of Camel routes in YAML, for the process to call."));

  private OperationsGrammar() {}
}
