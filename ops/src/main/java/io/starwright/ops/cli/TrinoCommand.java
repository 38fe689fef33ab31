package io.starwright.ops.cli;

import io.starwright.ops.throwaway.Notice;
import io.starwright.ops.throwaway.ThrowawayTrino;
import io.starwright.ops.throwaway.TrinoKit;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Run a throwaway Trino on this machine, to try it or to test on it.",
    mixinStandardHelpOptions = true,
    footer = {
      "",
      "Examples:",
      "  starwright trino start",
      "  starwright trino start --archive trino-server-476.tar.gz",
      "  starwright trino new"
    })
final class TrinoCommand implements Callable<Integer> {
  enum Verb {
    START,
    NEW
  }

  private final Terminal terminal;

  @Parameters(
      paramLabel = "start|new",
      description =
          "start a coordinator, a worker and PostgreSQL, until stopped; or make a new, empty"
              + " warehouse on them and print its URL.")
  Verb verb = Verb.START;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Which throwaway, if you run several.")
  String name = "default";

  @Option(
      names = "--tuning",
      paramLabel = "loads|tests",
      description = "For millions of rows (default), or for many loads of a few.")
  ThrowawayTrino.Tuning tuning = ThrowawayTrino.Tuning.LOADS;

  @Option(
      names = "--archive",
      paramLabel = "FILE",
      description = "trino-server-476.tar.gz. Default: that in the local Maven repository.")
  @Nullable Path archive;

  TrinoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    switch (verb) {
      case START -> start();
      case NEW -> terminal.print(Notice.read(name).newWarehouse().url());
    }
    return Cli.DONE;
  }

  private void start() throws IOException {
    try (Notice notice = new Notice(name)) {
      TrinoKit kit = TrinoKit.find(archive, terminal::tell);
      terminal.tell("Starting PostgreSQL, a coordinator and a worker.");
      try (ThrowawayTrino trino = new ThrowawayTrino(kit, tuning)) {
        // Ctrl-C reaches PostgreSQL too, which may end before this process has heard of it.
        CompletableFuture<Optional<LoadFailure>> end =
            trino
                .onBreakdown()
                .thenApplyAsync(
                    Optional::of, CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS));
        terminal.onInterrupt(() -> end.complete(Optional.empty()));
        String url = trino.access().newWarehouse().url();
        notice.post(trino.access());
        terminal.tell(
            "Trino is at "
                + trino.access()
                + ". Ctrl-C stops it and deletes its data. Put this in starwright.yaml:\n");
        terminal.print("warehouse:\n  url: \"" + url + "\"");
        Optional<LoadFailure> breakdown = end.join();
        if (breakdown.isPresent()) {
          throw breakdown.get();
        }
        terminal.tell("Stopping.");
      }
    }
  }
}
