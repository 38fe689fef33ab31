package io.starwright.ops.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.starwright.config.reading.InvalidProjectException;
import io.starwright.routes.files.Failures;
import io.starwright.workflows.LoadInTheWay;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Parses the command line, and turns failures into messages and exit statuses. */
@Command(
    name = "starwright",
    mixinStandardHelpOptions = true,
    versionProvider = Cli.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    description = "Loads the star schema that starwright.yaml describes, and keeps it right.",
    footer = {
      "",
      "Examples:",
      "  starwright demo                          try it on a small shop",
      "  starwright profile data                  see what a folder's files hold",
      "  starwright init --from data              draft a model of them",
      "  starwright check                         find the mistakes in a model",
      "  starwright doctor                        try connections, rights, mail and disk",
      "  starwright run                           load what is new",
      "  starwright run --as-of 2024-03-01        load a snapshot of that day",
      "  starwright serve                         follow schedules, open the console",
      "  starwright query \"from etl.missing_members\"",
      "  starwright run --help                    see a command's options",
      "",
      "Exit status: 0 done; 1 failed, nothing published; 2 wrong call or invalid",
      "project; 3 the load waits for an operator."
    })
public final class Cli {

  static final int DONE = 0;
  static final int FAILED = 1;
  static final int WRONG_CALL = 2;
  static final int WAITING = 3;

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      try (InputStream in = requireNonNull(Cli.class.getResourceAsStream("version.txt"))) {
        return new String[] {"starwright " + new String(in.readAllBytes(), UTF_8).strip()};
      }
    }
  }

  Cli() {}

  /** The commands that work on a project, by name, in the order of the help. */
  public static Map<String, Supplier<Object>> commands(Terminal terminal) {
    return commands(new Context(terminal, new Host.Alone()));
  }

  static Map<String, Supplier<Object>> commands(Context context) {
    Terminal terminal = context.terminal();
    Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
    commands.put("profile", () -> new ProfileCommand(context));
    commands.put("init", () -> new InitCommand(terminal));
    commands.put("check", () -> new CheckCommand(context));
    commands.put("doctor", () -> new DoctorCommand(context));
    commands.put("plan", () -> new PlanCommand(context));
    commands.put("run", () -> new RunCommand(context));
    commands.put("serve", () -> new ServeCommand(context));
    commands.put("status", () -> new StatusCommand(context));
    commands.put("tasks", () -> new TasksCommand(context));
    commands.put("missing", () -> new MissingCommand(context));
    commands.put("quarantine", () -> new QuarantineCommand(context));
    commands.put("matches", () -> new MatchesCommand(context));
    commands.put("decisions", () -> new DecisionsCommand(context));
    commands.put("retry", () -> new RetryCommand(context));
    commands.put("undo", () -> new UndoCommand(context));
    commands.put("publish", () -> new PublishCommand(context));
    commands.put("export", () -> new ExportCommand(context));
    commands.put("query", () -> new QueryCommand(context));
    commands.put("explain", () -> new ExplainCommand(context));
    commands.put("docs", () -> new DocsCommand(context));
    commands.put("files", () -> new FilesCommand(context));
    commands.put("rebuild", () -> new RebuildCommand(context));
    commands.put("adopt", () -> new AdoptCommand(context));
    commands.put("forget", () -> new ForgetCommand(context));
    commands.put("backup", () -> new BackupCommand(context));
    commands.put("restore", () -> new RestoreCommand(context));
    commands.put("users", () -> new UsersCommand(context));
    commands.put("workflow", () -> new WorkflowCommand(terminal));
    commands.put("schema", () -> new SchemaCommand(terminal));
    commands.put("trino", () -> new TrinoCommand(terminal));
    return commands;
  }

  public static int execute(
      Terminal terminal, Map<String, Supplier<Object>> commands, List<String> arguments) {
    CommandLine line = new CommandLine(new Cli());
    // Describing a command takes reflection, so the others are left out when one is named.
    String named = arguments.isEmpty() ? "" : arguments.get(0);
    commands.forEach((name, command) -> {
      if (name.equals(named) || !commands.containsKey(named)) {
        line.addSubcommand(name, command.get());
      }
    });
    line.setOut(terminal.out())
        .setErr(terminal.err())
        .registerConverter(Path.class, terminal.directory()::resolve)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
        .setParameterExceptionHandler((mistake, ignored) -> {
          terminal.tell(String.valueOf(mistake.getMessage()));
          CommandLine.UnmatchedArgumentException.printSuggestions(mistake, terminal.err());
          terminal.tell(
              "See: " + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help");
          return WRONG_CALL;
        })
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> report(terminal, failure, arguments.contains("--debug")));
    if (named.equals("query")) {
      // SQL may start with a comment.
      line.setUnmatchedOptionsArePositionalParams(true);
    }
    try {
      if (arguments.isEmpty()) {
        line.usage(terminal.err());
        return WRONG_CALL;
      }
      return line.execute(arguments.toArray(String[]::new));
    } catch (OutOfMemoryError | StackOverflowError exhausted) {
      return report(terminal, exhausted, arguments.contains("--debug"));
    } finally {
      terminal.out().flush();
      terminal.err().flush();
    }
  }

  private static int report(Terminal terminal, Throwable failure, boolean debug) {
    if (debug) {
      failure.printStackTrace(terminal.err());
    }
    if (failure instanceof InvalidProjectException) {
      terminal.tell(String.valueOf(failure.getMessage()));
      return WRONG_CALL;
    }
    terminal.tell(Failures.describe(failure));
    return failure instanceof LoadInTheWay other && other.isWaiting() ? WAITING : FAILED;
  }
}
