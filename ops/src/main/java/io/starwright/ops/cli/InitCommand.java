package io.starwright.ops.cli;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Fact;
import io.starwright.config.model.Project;
import io.starwright.config.model.Reference;
import io.starwright.routes.progress.Progress;
import io.starwright.routes.survey.BareSource;
import io.starwright.warehouse.modelling.ModelDraft;
import io.starwright.warehouse.modelling.SourceSketch;
import io.starwright.warehouse.profile.Profile;
import io.starwright.warehouse.profile.Profiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    description = "Draft a starwright.yaml from a profile of a folder, a file or a database.",
    footer = {
      "",
      "Examples:",
      "  starwright init --from data",
      "  starwright init --from sales.csv --set encoding=windows-1252",
      "  starwright init --from jdbc:postgresql://localhost/erp --user dw"
    })
@SuppressWarnings("NullAway.Init") // Picocli sets the annotated fields.
final class InitCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Spec CommandSpec spec;

  @Option(
      names = "--from",
      required = true,
      paramLabel = "SOURCE",
      description = "A folder, a file or a JDBC url.")
  String from;

  @Option(
      names = "--project",
      paramLabel = "DIR",
      description = "Where the model goes. Default: the current folder.")
  Path folder;

  @Mixin BareSourceOptions bare = new BareSourceOptions();

  @Option(
      names = "--debug",
      description = "Show how long each statement takes, and the stack trace of a failure.")
  boolean debug;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  InitCommand(Terminal terminal) {
    this.terminal = terminal;
    this.folder = terminal.directory();
  }

  @Override
  public Integer call() throws IOException {
    Path home = folder.toAbsolutePath().normalize();
    Path file = home.resolve(Project.FILE_NAME);
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new ParameterException(
          spec.commandLine(),
          file + " exists, and is never overwritten. Name another folder with --project.");
    }
    Progress progress =
        terminal.progress(
            debug ? Terminal.Verbosity.STATEMENTS : Terminal.Verbosity.STEPS_IF_WATCHED);
    Surveying surveying = new Surveying(terminal, progress, Profiler.Extent.WHOLE);
    BareSource source = bare.open(from, home, terminal, progress, spec.commandLine());
    Profile profile = surveying.ofSource(source, home);
    SourceSketch sketch = source.sketch().withNullWords(profile);
    if (!sketch.equals(source.sketch())) {
      // Keys and dependencies look different once those words are null.
      profile = surveying.ofSource(source.with(sketch), home);
    }
    ModelDraft draft =
        ModelDraft.of(Objects.toString(home.getFileName(), source.name()), sketch, profile);
    Project project = source.read(home, draft.text());
    Files.createDirectories(home);
    Files.writeString(file, draft.text(), StandardOpenOption.CREATE_NEW);
    terminal.print("Wrote " + file + ".\n");
    terminal.print(outline(project));
    draft.doubts().forEach(doubt -> terminal.print("Check: " + doubt));
    source
        .secrets()
        .forEach(variable ->
            terminal.print("The model holds no password. It reads the variable " + variable + "."));
    terminal.print("Read it, then: starwright run");
    return Cli.DONE;
  }

  private static String outline(Project project) {
    StringBuilder text = new StringBuilder();
    for (Fact fact : project.facts()) {
      text.append("  ").append(fact.table());
      text.append(fact.references().isEmpty() ? "" : " by ");
      text.append(fact.references().stream().map(Reference::name).collect(joining(", ")))
          .append('\n');
    }
    project
        .dimensions()
        .forEach(dimension -> text.append("  ").append(dimension.table()).append('\n'));
    return text.toString();
  }
}
