package io.starwright.ops.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.ClusterSettings;
import io.starwright.config.model.ConsoleSettings;
import io.starwright.config.model.Project;
import io.starwright.ops.access.Accounts;
import io.starwright.ops.console.Console;
import io.starwright.routes.files.Failures;
import io.starwright.routes.mail.ConsoleLink;
import io.starwright.workflows.Flow;
import io.starwright.workflows.server.Node;
import io.starwright.workflows.server.Station;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Follow the schedules and serve the console, until stopped.",
    footer = {
      "",
      "Examples:",
      "  starwright serve",
      "  starwright serve --port 9000 --project /srv/retail",
      "  starwright serve --node 10.0.0.11:5701"
    })
final class ServeCommand extends ProjectCommand {
  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The console's port; 0 for any that is free. Default: console.port, or 8477.")
  @Nullable Integer port;

  @Option(
      names = "--node",
      paramLabel = "HOST:PORT",
      description = "Which of cluster.members this is. Default: the one on this machine.")
  @Nullable String node;

  private static final Duration REJOIN_EVERY = Duration.ofSeconds(2);

  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();

  ServeCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return false;
  }

  @Override
  int call(Project project) {
    if (port != null && (port < 0 || port > 65535)) {
      throw wrongCall("--port must be between 0 and 65535.");
    }
    ClusterSettings.Member self = self(project);
    Flow.of(project).check();
    terminal.onInterrupt(() -> stopped.complete(true));
    int served =
        serve(
            project,
            self,
            requireNonNullElse(port, project.operations().console().port()),
            console -> welcome(project, console));
    String obstacle = "";
    while (!stopped.isDone()) {
      try {
        serve(
            project, self, served, console -> tell(project, "This node is in the cluster again."));
        obstacle = "";
      } catch (RuntimeException e) {
        if (!Failures.describe(e).equals(obstacle)) {
          obstacle = Failures.describe(e);
          tell(project, "This node cannot join yet: " + obstacle);
        }
        stopped
            .copy()
            .completeOnTimeout(false, REJOIN_EVERY.toMillis(), TimeUnit.MILLISECONDS)
            .join();
      }
    }
    return Cli.DONE;
  }

  private ClusterSettings.@Nullable Member self(Project project) {
    ClusterSettings cluster = project.operations().cluster();
    if (cluster == null && node != null) {
      throw wrongCall("--node names a member of a cluster, and this model has none.");
    }
    return cluster == null
        ? null
        : NodeChoice.among(cluster.members(), node)
            .orElseThrow(() ->
                wrongCall(
                    "Say with --node which of these this server is: "
                        + cluster.members().stream().map(Object::toString).collect(joining(", "))));
  }

  /**
   * Serves until it is told to stop or, in a cluster, has lost its place. All that it had begun
   * ends with it. Returns the console's port.
   */
  @SuppressWarnings("try") // The command port works by being open.
  private int serve(
      Project project,
      ClusterSettings.@Nullable Member self,
      int consolePort,
      Consumer<Console> ready) {
    try (Station station = Station.open(project, self, reader(), notice -> tell(project, notice));
        Console console = new Console(station, new Accounts(project), consolePort);
        // In a cluster, each command works in its own process.
        CommandPort commands = self == null ? new CommandPort(station) : null) {
      ConsoleLink.remember(project, console.address());
      station.start();
      ready.accept(console);
      CompletableFuture.anyOf(
              stopped, station.node().<CompletableFuture<?>>map(Node::whenCutOff).orElse(stopped))
          .join();
      if (stopped.isDone()) {
        terminal.tell("Stopping.");
      } else {
        tell(
            project,
            "This node has lost its place in the cluster. It drops its work, and joins again.");
      }
      return console.port();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void tell(Project project, String notice) {
    terminal.tell(project.format(Instant.now()) + "  " + notice);
  }

  private void welcome(Project project, Console console) {
    terminal.print(
        "The console of "
            + project.name()
            + " is at "
            + console.address()
            + ". Stop it with Ctrl-C.");
    ConsoleSettings.Oidc oidc = project.operations().console().oidc();
    if (oidc == null
        || oidc.members().getOrDefault(ConsoleSettings.Role.ADMIN, List.of()).isEmpty()) {
      new Accounts(project)
          .inviteFirstAdmin()
          .ifPresent(secret ->
              terminal.print(
                  "Make the first account with this link, which works once:\n  "
                      + console.address()
                      + Accounts.welcomePath(secret)));
    }
  }
}
