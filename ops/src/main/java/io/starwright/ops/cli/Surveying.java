package io.starwright.ops.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.config.reading.InvalidProjectException;
import io.starwright.routes.progress.Progress;
import io.starwright.routes.survey.BareSource;
import io.starwright.routes.survey.SavedProfile;
import io.starwright.routes.survey.Survey;
import io.starwright.warehouse.modelling.SourceSketch;
import io.starwright.warehouse.profile.Profile;
import io.starwright.warehouse.profile.Profiler;
import io.starwright.workflows.Flow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a command's surveys, such that an interrupt leaves no copy of the sources behind. */
record Surveying(Terminal terminal, Progress progress, Profiler.Extent extent) {

  Profile ofProject(Project project, String subject, List<SourceTable> tables) {
    boolean callsRoutes = tables.stream().anyMatch(table -> table.place() instanceof Place.Route);
    return run(
        project,
        callsRoutes ? Flow.of(project).routes() : Map.of(),
        new SavedProfile(project).createFolder(),
        survey -> survey.profile(subject, tables, Map.of()));
  }

  /** Takes the folder where the source's relative paths start. Nothing is written there. */
  Profile ofSource(BareSource source, Path projectFolder) {
    Map<String, String> connection = new LinkedHashMap<>(source.sketch().connection());
    // A file that somebody has just named is meant as it is, however new.
    connection.put("settle", "0s");
    Project project;
    try {
      project =
          source.read(
              projectFolder,
              new SourceSketch(source.sketch().name(), connection, source.sketch().tables())
                  .asModel("profile"));
    } catch (InvalidProjectException e) {
      throw new InvalidProjectException(
          String.valueOf(e.getMessage())
              .lines()
              .map(problem -> problem.replaceFirst("^" + Project.FILE_NAME + ":\\d+: ", "--set: "))
              .filter(problem -> !problem.contains(Project.FILE_NAME))
              .distinct()
              .collect(joining("\n")));
    }
    Profile profile =
        run(
            project,
            Map.of(),
            Path.of(System.getProperty("java.io.tmpdir")),
            survey ->
                survey.profile(source.name(), project.tables(), source.sketch().declarations()));
    return new Profile(
        profile.subject(),
        profile.takenAt(),
        profile.tables(),
        profile.inclusions(),
        profile.unread().stream().map(Surveying::withAdvice).toList());
  }

  /** The readers' advice is about a model, and here there is none. */
  private static Profile.Unread withAdvice(Profile.Unread table) {
    Matcher setting = Pattern.compile("(encoding): |under '(rows)'").matcher(table.reason());
    return setting.find()
        ? new Profile.Unread(
            table.table(),
            table.reason()
                + " With no model, add --set "
                + requireNonNullElse(setting.group(1), setting.group(2))
                + "=VALUE.")
        : table;
  }

  private Profile run(
      Project project, Map<String, String> routes, Path parent, Function<Survey, Profile> work) {
    try (Survey survey =
        new Survey(
            project,
            routes,
            extent,
            Files.createTempDirectory(parent, "starwright-profile"),
            progress)) {
      terminal.onInterrupt(survey::cancel);
      return work.apply(survey);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      terminal.onInterrupt(null);
    }
  }
}
