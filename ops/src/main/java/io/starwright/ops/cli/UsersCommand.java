package io.starwright.ops.cli;

import io.starwright.config.model.ConsoleSettings;
import io.starwright.config.model.Project;
import io.starwright.ops.access.Accounts;
import io.starwright.ops.report.TextTable;
import io.starwright.routes.mail.ConsoleLink;
import io.starwright.warehouse.sql.Listing;
import io.starwright.workflows.Membership;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List or change the console's accounts and API tokens.",
    footer = {
      "",
      "Examples:",
      "  starwright users add anna --role operator",
      "  starwright users reset anna",
      "  starwright users role anna --role admin",
      "  starwright users token monitoring --role viewer",
      "  starwright users remove anna"
    })
final class UsersCommand extends ProjectCommand {
  enum Verb {
    ADD,
    RESET,
    ROLE,
    TOKEN,
    REMOVE
  }

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description =
          "add an account; reset its password; change its role; make a token; remove either."
              + " Default: list.")
  @Nullable Verb verb;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "NAME",
      description = "The account or the token.")
  String name = "";

  @Option(
      names = "--role",
      paramLabel = "viewer|operator|admin",
      description = "What it may do. Default: viewer.")
  ConsoleSettings.Role role = ConsoleSettings.Role.VIEWER;

  UsersCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return false;
  }

  @Override
  int call(Project project) {
    Accounts accounts = new Accounts(project);
    if (verb == null) {
      List<List<@Nullable String>> rows =
          accounts.all().stream()
              .map(account ->
                  Arrays.<@Nullable String>asList(
                      account.name(), account.role().word(), account.state()))
              .toList();
      terminal.print(
          rows.isEmpty()
              ? "There is no account yet."
              : TextTable.of(new Listing(List.of("name", "role", "kind"), rows)));
    } else if (name.isBlank()) {
      throw wrongCall("Name the account or the token.");
    } else {
      String base =
          ConsoleLink.to(project, "")
              .orElse("http://127.0.0.1:" + project.operations().console().port());
      Accounts.Changed changed;
      Optional<Membership> membership = Membership.of(project, null);
      try {
        changed = accounts.change(verb.name().toLowerCase(Locale.ROOT), name, role, base);
      } finally {
        membership.ifPresent(Membership::close);
      }
      // Only the secret goes to standard output, so that a script can take it.
      terminal.tell(changed.message());
      changed.secret().ifPresent(terminal::print);
    }
    return Cli.DONE;
  }
}
