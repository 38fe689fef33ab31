package io.starwright.ops.cli;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.config.reading.ProjectReader;
import io.starwright.config.syntax.Problems;
import io.starwright.config.syntax.Variables;
import io.starwright.routes.progress.Progress;
import io.starwright.warehouse.SqlInspector;
import io.starwright.warehouse.Warehouse;
import io.starwright.workflows.Office;
import io.starwright.workflows.Session;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that works on a project. */
@SuppressWarnings("NullAway.Init") // Picocli sets the annotated fields.
abstract class ProjectCommand implements Callable<Integer> {

  final Terminal terminal;
  private final Host host;

  @Spec CommandSpec spec;

  @Option(
      names = "--project",
      paramLabel = "DIR",
      description = "The project's folder. Default: the current one.")
  Path folder;

  @Option(
      names = "--env",
      paramLabel = "NAME",
      description = "One of the model's environments. Default: $STARWRIGHT_ENV, or none.")
  @Nullable String environment;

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
    this.host = context.host();
    this.folder = terminal.directory();
  }

  /** Does the command's work, and returns its exit status. */
  abstract int call(Project project);

  @Override
  public Integer call() {
    OptionalInt forwarded =
        goesToServer() && host instanceof Host.Alone
            ? Forwarding.attempt(
                Project.stateFolderOf(folder, Variables.environmentIn(variables())),
                terminal,
                spec.root().commandLine().getParseResult().originalArgs())
            : OptionalInt.empty();
    if (forwarded.isPresent()) {
      return forwarded.getAsInt();
    }
    if (opensWarehouse() && host instanceof Host.Alone) {
      Warehouse.expectOpening();
    }
    return call(reader().read(folder));
  }

  boolean opensWarehouse() {
    return true;
  }

  /**
   * Whether it needs what a running server owns. One that only reads the warehouse is just another
   * reader.
   */
  boolean goesToServer() {
    return true;
  }

  static String user() {
    return System.getProperty("user.name");
  }

  ProjectReader reader() {
    return new ProjectReader(variables(), new SqlInspector());
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>(terminal.environment());
    Optional.ofNullable(environment).ifPresent(name -> variables.put(Variables.ENVIRONMENT, name));
    return variables;
  }

  Progress progress() {
    return terminal.progress(
        debug ? Terminal.Verbosity.STATEMENTS : Terminal.Verbosity.STEPS_IF_WATCHED);
  }

  /** Does some work as the project's owner. An interrupt cancels it. */
  <T> T owning(Project project, Function<Session, T> work) {
    return host.owning(request(project), spec.name(), terminal, work);
  }

  /** Does some work on the warehouse that cannot change it. */
  <T> T reading(Project project, Function<Warehouse, T> work) {
    return host.reading(project, terminal, work);
  }

  <T> T deciding(Project project, Function<Session, T> work) {
    return host.deciding(request(project), spec.name(), terminal, work);
  }

  <T> T visiting(Project project, Function<Office, T> work) {
    return host.visiting(request(project), spec.name(), work);
  }

  private Session.Request request(Project project) {
    return new Session.Request(project, reader(), user(), progress());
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
        .orElseThrow(() ->
            unknown(
                "dimension", name, project.dimensions().stream().map(Dimension::name).toList()));
  }

  /**
   * The tables that a name stands for: a table's own name, or that of a dimension, fact or
   * aggregate.
   */
  Set<String> tables(Project project, List<String> names) {

    Set<String> tables = new HashSet<>();
    for (String name : names) {
      List<String> found = project.tablesCalled(name);
      if (found.isEmpty()) {
        throw unknown(
            "table", name, project.namesAndTables().stream().flatMap(List::stream).toList());
      }
      tables.addAll(found);
    }
    return tables;
  }
}
