package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.ops.bench.BenchCommand;
import io.starwright.ops.cli.Cli;
import io.starwright.ops.cli.CompletionCommand;
import io.starwright.ops.cli.Terminal;
import io.starwright.ops.demo.DemoCommand;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The {@code starwright} command. */
public final class Main {

  private Main() {}

  public static void main(String[] arguments) {
    Terminal terminal =
        new Terminal(
            writer(FileDescriptor.out),
            writer(FileDescriptor.err),
            System.getenv(),
            Path.of(""),
            // Java knows only whether input and output are a terminal, so a launcher that can tell
            // of errors does.
            Boolean.parseBoolean(
                System.getProperty(
                    "starwright.terminal", String.valueOf(Terminal.isInteractive()))));
    CompletableFuture<Integer> status = new CompletableFuture<>();
    // On Ctrl-C or a stop request, a load gets to record its end, and its own status is the
    // program's.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              if (!status.isDone() && terminal.interrupt()) {
                Runtime.getRuntime().halt(status.completeOnTimeout(1, 60, TimeUnit.SECONDS).join());
              }
            }));
    status.complete(run(terminal, List.of(arguments)));
    System.exit(status.join());
  }

  /** Runs one command, and returns its exit status. */
  public static int run(Terminal terminal, List<String> arguments) {
    Map<String, Supplier<Object>> commands = Cli.commands(terminal);
    commands.put("demo", () -> new DemoCommand(terminal, nested -> run(terminal, nested)));
    commands.put("bench", () -> new BenchCommand(terminal));
    commands.put("completion", () -> new CompletionCommand(terminal, commands));
    return Cli.execute(terminal, commands, arguments);
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(
        new BufferedWriter(
            new OutputStreamWriter(
                new FileOutputStream(stream),
                // A Windows console has a code page of its own.
                Terminal.isInteractive() ? System.out.charset() : UTF_8)));
  }
}
