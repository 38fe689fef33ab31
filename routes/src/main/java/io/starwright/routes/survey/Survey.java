package io.starwright.routes.survey;

import static java.util.stream.Collectors.groupingBy;

import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.Routes;
import io.starwright.routes.csv.CsvFile;
import io.starwright.routes.extract.WholeTable;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.Failures;
import io.starwright.routes.files.FileFinder;
import io.starwright.routes.files.Shelf;
import io.starwright.routes.files.SourceFile;
import io.starwright.routes.format.Appetite;
import io.starwright.routes.progress.Progress;
import io.starwright.routes.source.Landing;
import io.starwright.warehouse.profile.Declarations;
import io.starwright.warehouse.profile.Profile;
import io.starwright.warehouse.profile.Profiler;
import io.starwright.warehouse.profile.TableText;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One profiling of some source tables. It fetches them as a load would, into a scratch folder, and
 * neither opens the warehouse nor notes what it has read.
 */
public final class Survey implements AutoCloseable {
  private final Project project;
  private final Map<String, String> ownRoutes;
  private final Progress progress;
  private final Path scratch;
  private final Shelf shelf;
  private final Profiler profiler;
  private final List<Profile.Unread> unread = new ArrayList<>();
  private volatile boolean isCancelled;

  /**
   * Prepares it.
   *
   * @param ownRoutes the text of each of the project's own route files, by its name
   * @param scratch an empty folder, which is deleted at the end
   */
  public Survey(
      Project project,
      Map<String, String> ownRoutes,
      Profiler.Extent extent,
      Path scratch,
      Progress progress) {
    this.project = project;
    this.ownRoutes = ownRoutes;
    this.progress = progress;
    this.scratch = scratch;
    this.shelf = Shelf.of(project, scratch.resolve("landed"));
    this.profiler =
        new Profiler(
            extent, project.warehouse().memory(), scratch.resolve("spill"), progress::statement);
  }

  /** A table that cannot be read is listed with its reason, and the others are profiled. */
  public Profile profile(
      String subject, List<SourceTable> tables, Map<String, Declarations> declared) {
    List<SourceTable> whole = tables.stream().map(SourceTable::withoutCapture).toList();
    Map<SourceTable, List<SourceFile>> landed =
        fetch(whole.stream().filter(table -> !table.isReadInPlace()).toList());
    for (SourceTable table : tables) {
      if (table.isReadInPlace() || landed.containsKey(table.withoutCapture())) {
        attempt(
            List.of(table),
            () -> {
              progress.step("profile " + table.qualifiedName());
              read(table, landed.getOrDefault(table.withoutCapture(), List.of()))
                  .ifPresent(text ->
                      profiler.add(
                          text, declared.getOrDefault(table.qualifiedName(), Declarations.NONE)));
            });
      }
    }
    progress.step("compare the tables");
    return profiler.finish(subject, unread);
  }

  private void attempt(List<SourceTable> tables, Runnable work) {
    try {
      work.run();
    } catch (LoadFailure | UncheckedIOException e) {
      requireNotCancelled();
      unread.add(
          new Profile.Unread(
              tables.size() == 1 ? tables.get(0).qualifiedName() : tables.get(0).source(),
              Failures.describe(e)));
    }
  }

  /**
   * A database's tables come from one snapshot, or rows that are written meanwhile would be
   * orphans.
   */
  private Map<SourceTable, List<SourceFile>> fetch(List<SourceTable> tables) {
    Map<SourceTable, List<SourceFile>> landed = new HashMap<>();
    if (tables.isEmpty()) {
      return landed;
    }
    boolean callsRoutes = tables.stream().anyMatch(table -> table.place() instanceof Place.Route);
    try (Routes routes = callsRoutes ? Routes.forLoads(ownRoutes) : Routes.forFetching();
        Landing landing =
            routes.landing(project, shelf, scratch, progress, this::requireNotCancelled)) {
      tables.stream()
          .collect(
              groupingBy(
                  table ->
                      table.place() instanceof Place.Database
                          ? table.source()
                          : table.qualifiedName(),
                  LinkedHashMap::new,
                  Collectors.toList()))
          .forEach((name, together) ->
              attempt(
                  together,
                  () -> {
                    progress.step("fetch " + name);
                    Map<SourceTable, List<SourceFile>> found = landing.fetch(together);
                    found.forEach((table, files) ->
                        files.stream()
                            .filter(file -> !file.isLeftOut())
                            .forEach(file -> shelf.keep(table, file)));
                    landed.putAll(found);
                  }));
    }
    return landed;
  }

  /** Empty for an optional table that has no file. */
  private Optional<TableText> read(SourceTable table, List<SourceFile> landed) {
    List<CsvFile> files =
        table.isReadInPlace()
            ? FileFinder.find(table).stream()
                .map(name -> new CsvFile(table, name, FileFinder.resolve(table, name)))
                .toList()
            : landed.stream()
                .filter(file -> !file.isLeftOut())
                .map(file -> new CsvFile(table, file.name(), shelf.pathOf(file)))
                .toList();
    List<String> notes =
        landed.stream()
            .filter(SourceFile::isLeftOut)
            .map(file -> file.name() + " is still being written, so it is left out.")
            .toList();
    if (files.isEmpty() && !table.optional()) {
      throw new LoadFailure(
          notes.isEmpty()
              ? "No file matches " + table.file() + " in " + table.whereabouts() + "."
              : String.join(" ", notes));
    }
    return files.isEmpty()
        ? Optional.empty()
        : Optional.of(
            WholeTable.read(
                table,
                files,
                Appetite.of(project, table).words(),
                scratch.resolve("decoded.csv"),
                notes));
  }

  /** Ends the work from another thread. */
  public void cancel() {
    isCancelled = true;
    profiler.cancel();
  }

  private void requireNotCancelled() {
    if (isCancelled) {
      throw new LoadFailure("The profile was cancelled.");
    }
  }

  @Override
  public void close() {
    try {
      profiler.close();
    } finally {
      Disk.delete(scratch);
    }
  }
}
