package io.starwright.ops.cli;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.config.reading.ProjectReader;
import io.starwright.config.syntax.Problems;
import io.starwright.routes.Progress;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.SqlInspector;
import io.starwright.warehouse.Warehouse;
import io.starwright.workflows.Flow;
import io.starwright.workflows.Session;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that works on a project. */
@SuppressWarnings("NullAway.Init") // Picocli sets the annotated fields.
abstract class ProjectCommand implements Callable<Integer> {

  final Terminal terminal;
  private final Flow flow;

  @Spec CommandSpec spec;

  @Option(
      names = "--project",
      paramLabel = "DIR",
      description = "The project's folder. Default: the current one.")
  Path folder = Path.of("");

  @Option(
      names = "--debug",
      description = "Show how long each statement takes, and the stack trace of a failure.")
  boolean debug;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  ProjectCommand(Context context) {
    this.terminal = context.terminal();
    this.flow = context.flow();
  }

  /** Does the command's work, and returns its exit status. */
  abstract int call(Project project);

  @Override
  public Integer call() {
    return call(reader().read(folder));
  }

  ProjectReader reader() {
    return new ProjectReader(terminal.environment(), new SqlInspector());
  }

  Progress progress() {
    return terminal.progress(
        debug ? Terminal.Verbosity.STATEMENTS : Terminal.Verbosity.STEPS_IF_WATCHED);
  }

  /** Does some work as the project's owner. An interrupt cancels it. */
  <T> T owning(Project project, Function<Session, T> work) {
    try (Session session = new Session(project, spec.name(), flow, progress())) {
      terminal.onInterrupt(session::cancel);
      return work.apply(session);
    }
  }

  /** Does some work on the warehouse that cannot change it. */
  <T> T reading(Project project, Function<Warehouse, T> work) {
    Path scratch = Path.of(System.getProperty("java.io.tmpdir"), "starwright-" + UUID.randomUUID());
    try (Warehouse warehouse = Warehouse.openToRead(project, scratch, terminal::tell)) {
      return work.apply(warehouse);
    } finally {
      Disk.delete(scratch);
    }
  }

  ParameterException wrongCall(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  ParameterException unknown(String what, String name, List<String> valid) {
    return wrongCall(
        "There is no "
            + what
            + " '"
            + name
            + "'."
            + Problems.nearest(name, valid)
                .map(near -> " Did you mean '" + near + "'?")
                .orElse(""));
  }

  Dimension dimension(Project project, String name) {
    return project.dimensions().stream()
        .filter(dimension -> dimension.name().equals(name) || dimension.table().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                unknown(
                    "dimension",
                    name,
                    project.dimensions().stream().map(Dimension::name).toList()));
  }

  /**
   * The tables that a name stands for: a table's own name, or that of a dimension, fact or
   * aggregate.
   */
  Set<String> tables(Project project, List<String> names) {
    List<List<String>> known =
        Stream.of(
                project.dimensions().stream()
                    .map(dimension -> List.of(dimension.name(), dimension.table())),
                project.facts().stream().map(fact -> List.of(fact.name(), fact.table())),
                project.aggregates().stream()
                    .map(aggregate -> List.of(aggregate.name(), aggregate.table())))
            .flatMap(Function.identity())
            .toList();
    Set<String> tables = new HashSet<>();
    for (String name : names) {
      List<String> found =
          known.stream().filter(pair -> pair.contains(name)).map(pair -> pair.get(1)).toList();
      if (found.isEmpty()) {
        throw unknown("table", name, known.stream().flatMap(List::stream).toList());
      }
      tables.addAll(found);
    }
    return tables;
  }
}
