package io.starwright.config.reading;

import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Bridge;
import io.starwright.config.model.Control;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Hooks;
import io.starwright.config.model.ModelText;
import io.starwright.config.model.Project;
import io.starwright.config.model.Retention;
import io.starwright.config.model.Snippet;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import io.starwright.config.syntax.Variables;
import io.starwright.config.syntax.YamlReader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads a project's model file. */
public final class ProjectReader {

  /** Finds mistakes that take more than the file to see, such as those inside SQL. */
  @FunctionalInterface
  public interface Inspector {
    /** The project holds only the tables that could be read; others have been reported. */
    void inspect(Project project, Problems problems);

    /** Adds warnings about a model that has no mistake. */
    default void advise(Project project, Entry root, Problems problems) {}
  }

  private final Map<String, String> environment;
  private final Inspector inspector;

  public ProjectReader(Map<String, String> environment, Inspector inspector) {
    this.environment = environment;
    this.inspector = inspector;
  }

  /**
   * Reads {@code starwright.yaml} in a folder, and the files that it names.
   *
   * @throws InvalidProjectException with every mistake that was found
   */
  public Project read(Path folder) {
    return read(folder, textIn(folder));
  }

  /** A project's files as they now stand. */
  public ModelText textIn(Path folder) {
    return ModelFiles.read(folder.toAbsolutePath().normalize(), environment);
  }

  /**
   * Reads the joined text of a model, such as an earlier one, as if it lay in a project's folder.
   */
  public Project read(Path projectFolder, String text) {
    return read(projectFolder, ModelText.split(text));
  }

  private Project read(Path projectFolder, ModelText text) {
    Path folder = projectFolder.toAbsolutePath().normalize();
    Problems problems = new Problems(text);
    List<Entry> files = new YamlReader(text, new Variables(environment, folder), problems).read();
    if (files.isEmpty()) {
      throw new InvalidProjectException(problems.inFileOrder());
    }
    Models models = new Models(text, files, problems);
    Entry root = models.whole();
    ConformedMeasures.check(root, problems);
    ZoneId zone = Sources.zone(root.get("timezone"), ZoneOffset.UTC, problems);
    Sources sources = new Sources(root.get("sources"), folder, zone, problems);
    RulesReader rules = new RulesReader(folder, problems);
    TableReader tables =
        new TableReader(
            sources,
            new Catalog<>(
                "lookup", root.get("lookups"), problems, new LookupReader(sources, problems)::read),
            new CleansingReader(root, problems),
            rules,
            problems);
    Catalog<Dimension> dimensions =
        new Catalog<>(
            "dimension",
            root.get("dimensions"),
            problems,
            new DimensionReader(tables, problems)::read);
    Catalog<Fact> facts =
        new Catalog<>(
            "fact",
            root.get("facts"),
            problems,
            new FactReader(tables, dimensions, problems)::read);
    Catalog<Bridge> bridges =
        new Catalog<>(
            "bridge",
            root.get("bridges"),
            problems,
            new BridgeReader(tables, dimensions, problems)::read);
    Catalog<Aggregate> aggregates =
        new Catalog<>(
            "aggregate",
            root.get("aggregates"),
            problems,
            new AggregateReader(tables, facts, problems)::read);
    Catalog<Control> controls =
        new Catalog<>(
            "control",
            root.get("controls"),
            problems,
            new ControlReader(tables, facts, problems)::read);
    OperationsReader operations = new OperationsReader(folder, zone, problems);
    WarehouseReader warehouse = new WarehouseReader(root.get("warehouse"), problems);
    WarehouseSettings home = warehouse.read(folder, Variables.environmentIn(environment));
    List<String> warnings = new ArrayList<>();
    Project project =
        new Project(
            root.get("name").text().orElse(""),
            folder,
            Variables.environmentIn(environment),
            text,
            models.all(),
            Collections.unmodifiableList(warnings),
            home,
            zone,
            FiscalReader.read(root.get("fiscal_calendar"), tables),
            operations.mail(root.get("mail")),
            sources.tables(),
            dimensions.all(),
            facts.all(),
            bridges.all(),
            aggregates.all(),
            controls.all(),
            new MatchReader(problems).equivalences(root.get("equivalences")),
            hooks(root.get("hooks")),
            new DownstreamReader(root, folder, problems).read(home),
            retention(root.get("retention")),
            operations.read(
                root, home, dimensions.all(), Project.withPairs(facts.all(), bridges.all())),
            GlossaryReader.read(root));
    rules.checkDimensions(dimensions);
    warehouse.checkNames(root, project);
    checkEnvironments(root, project, problems);
    CaptureRules.check(root, project, problems);
    inspector.inspect(project, problems);
    if (!problems.inFileOrder().isEmpty()) {
      throw new InvalidProjectException(problems.inFileOrder());
    }
    inspector.advise(project, root, problems);
    warnings.addAll(problems.warnings());
    return project;
  }

  /** Each environment has a state folder of its own, and so must not share a warehouse. */
  private static void checkEnvironments(Entry root, Project project, Problems problems) {
    Set<String> sources = project.tables().stream().map(SourceTable::source).collect(toSet());
    Set<String> warehouses = new HashSet<>();
    if (project.environment().isEmpty()) {
      warehouses.add(
          root.get("warehouse")
              .get("url")
              .text()
              .orElse(WarehouseReader.DUCKDB + "warehouse.duckdb"));
    }
    Names.requireDistinct(root.get("environments").children(), problems);
    for (Entry other : root.get("environments").children()) {
      if (!other.name().matches(Project.ENVIRONMENT_NAME)) {
        problems.add(
            other.line(),
            "'" + other.name() + "' cannot name an environment",
            "use letters, digits, - and _");
      }
      other.get("sources").children().stream()
          .filter(source -> !sources.contains(source.name()))
          .forEach(source -> problems.unknown(source.line(), "source", source.name(), sources));
      Optional<String> url = other.get("warehouse").get("url").text();
      boolean inherits =
          url.isEmpty()
              && root.get("warehouse").get("url").isWritten()
              && (project.environment().isEmpty() || project.environment().equals(other.name()));
      if (inherits
          || url.filter(text -> !text.contains("${") && !warehouses.add(text)).isPresent()) {
        problems.add(
            other.line(),
            "the environment '" + other.name() + "' would share its warehouse",
            "give it a warehouse url of its own");
      }
    }
  }

  private static Hooks hooks(Entry entry) {
    Function<String, List<Snippet>> statements =
        when ->
            entry.get(when).children().stream()
                .flatMap(statement -> statement.snippet().stream())
                .toList();
    return new Hooks(statements.apply("before"), statements.apply("after"));
  }

  private static Retention retention(Entry entry) {
    Function<String, Duration> period =
        setting -> entry.get(setting).duration().orElse(Duration.ofDays(90));
    return new Retention(
        entry.get("undo_loads").text().map(Integer::parseInt).orElse(30),
        period.apply("archive"),
        period.apply("quarantine"),
        period.apply("workflow_history"));
  }
}
