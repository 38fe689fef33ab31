package io.starwright.ops.cli;

import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.ConsoleSettings;
import io.starwright.config.model.Project;
import io.starwright.ops.access.Accounts;
import io.starwright.ops.console.Console;
import io.starwright.routes.mail.ConsoleLink;
import io.starwright.workflows.Flow;
import io.starwright.workflows.server.Station;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Follow the schedules and serve the console, until stopped.",
    footer = {
      "",
      "Examples:",
      "  starwright serve",
      "  starwright serve --port 9000 --project /srv/retail"
    })
final class ServeCommand extends ProjectCommand {
  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The console's port; 0 for any that is free. Default: console.port, or 8477.")
  @Nullable Integer port;

  ServeCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return false;
  }

  @Override
  @SuppressWarnings("try") // The command port works by being open.
  int call(Project project) {
    if (port != null && (port < 0 || port > 65535)) {
      throw wrongCall("--port must be between 0 and 65535.");
    }
    Flow.of(project).check();
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    terminal.onInterrupt(() -> stopped.complete(true));
    Accounts accounts = new Accounts(project);
    try (Station station =
            Station.open(
                project,
                reader(),
                notice -> terminal.tell(project.format(Instant.now()) + "  " + notice));
        Console console =
            new Console(
                station,
                accounts,
                requireNonNullElse(port, project.operations().console().port()));
        CommandPort commands = new CommandPort(station)) {
      ConsoleLink.remember(project, console.address());
      station.start();
      terminal.print(
          "The console of "
              + project.name()
              + " is at "
              + console.address()
              + ". Stop it with Ctrl-C.");
      ConsoleSettings.Oidc oidc = project.operations().console().oidc();
      if (oidc == null
          || oidc.members().getOrDefault(ConsoleSettings.Role.ADMIN, List.of()).isEmpty()) {
        accounts
            .inviteFirstAdmin()
            .ifPresent(
                secret ->
                    terminal.print(
                        "Make the first account with this link, which works once:\n  "
                            + console.address()
                            + Accounts.welcomePath(secret)));
      }
      stopped.join();
      terminal.tell("Stopping.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Cli.DONE;
  }
}
