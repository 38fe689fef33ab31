package io.starwright.routes.extract;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.files.FileFinder;
import io.starwright.routes.files.Manifest;
import io.starwright.routes.files.Shelf;
import io.starwright.routes.files.SourceFile;
import io.starwright.routes.source.Landing;
import io.starwright.warehouse.StarLoad;
import io.starwright.warehouse.input.InPlace;
import io.starwright.warehouse.ledger.HeldFile;
import io.starwright.warehouse.ledger.Position;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Snapshots;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which files each of a load's source tables has: by looking, by fetching, or from an
 * earlier attempt.
 */
public final class Discovery implements AutoCloseable {
  private static final Duration LOOK_AGAIN = Duration.ofMillis(100);

  private final Project project;
  private final Optional<Snapshots> snapshots;
  private final StarLoad star;
  private final Shelf shelf;
  private final List<HeldFile> held;
  private final Optional<Manifest> kept;
  private final Supplier<Landing> landings;
  private final Runnable requireNotCancelled;
  private final Manifest manifest = new Manifest(new LinkedHashMap<>(), new HashSet<>());
  private final Map<String, CompletableFuture<Map<SourceTable, List<SourceFile>>>> fetches =
      new HashMap<>();
  private @Nullable Landing landing;

  /**
   * Takes what an earlier attempt, or the load that is replayed, found. That stands in for the
   * sources.
   */
  public Discovery(
      Project project,
      Optional<Snapshots> snapshots,
      StarLoad star,
      Shelf shelf,
      List<HeldFile> held,
      Optional<Manifest> kept,
      Supplier<Landing> landings,
      Runnable requireNotCancelled) {
    this.project = project;
    this.snapshots = snapshots;
    this.star = star;
    this.shelf = shelf;
    this.held = held;
    this.kept = kept;
    this.landings = landings;
    this.requireNotCancelled = requireNotCancelled;
  }

  public List<SourceTable> tables() {
    return star.intakes().stream()
        .flatMap(intake -> intake.feed().input().tables().stream())
        .distinct()
        .toList();
  }

  /**
   * How far each feed has read each table with a watermark or a log; empty for a feed that must
   * read it all.
   */
  public static Map<SourceTable, List<Optional<Position>>> positions(StarLoad star) {
    return star.allIntakes().stream()
        .filter(intake -> intake.feed().input().tables().get(0).capture().isPresent())
        .collect(
            groupingBy(
                intake -> intake.feed().input().tables().get(0),
                Collectors.mapping(Intake::position, Collectors.toList())));
  }

  private Optional<List<SourceFile>> earlier(SourceTable table) {
    return kept.map(found -> found.found().get(table.qualifiedName()))
        .or(() ->
            star.load().options().replays() == null
                ? Optional.empty()
                : Optional.of(List.of(SourceFile.leftOut(table, table.file()))));
  }

  /** Starts to fetch what cannot be read where it lies, each source on a thread of its own. */
  public void startFetching() {
    tables().stream()
        .filter(table ->
            !table.isReadInPlace() && !InPlace.isRead(project, table) && earlier(table).isEmpty())
        .collect(groupingBy(SourceTable::source))
        .forEach((source, tables) -> {
          Landing shared = landing();
          fetches.put(
              source,
              CompletableFuture.supplyAsync(
                  () -> shared.fetch(tables),
                  work -> {
                    // A source that hangs must not keep a cancelled command alive.
                    Thread thread = new Thread(work, "fetch-" + source);
                    thread.setDaemon(true);
                    thread.start();
                  }));
        });
  }

  private Landing landing() {
    if (landing == null) {
      landing = landings.get();
    }
    return landing;
  }

  public void findFiles(SourceTable table) {
    manifest.found().put(table.qualifiedName(), earlier(table).orElseGet(() -> look(table)));
  }

  private List<SourceFile> look(SourceTable table) {
    if (InPlace.isRead(project, table)) {
      return List.of(admit(table, landing().snapshot(table, snapshots.orElseThrow())));
    }
    List<SourceFile> files =
        table.isReadInPlace()
            ? FileFinder.find(table).stream()
                .map(name ->
                    shelf.identify(table, name).orElseGet(() -> SourceFile.leftOut(table, name)))
                .toList()
            : requireNonNull(await(requireNonNull(fetches.get(table.source()))).get(table));
    if (files.isEmpty() && !table.optional()) {
      throw new LoadFailure(
          "No file matches "
              + table.file()
              + " in "
              + table.whereabouts()
              + ", which "
              + table.qualifiedName()
              + " reads. If that is normal, set optional: true.");
    }
    return files.stream().map(file -> admit(table, file)).toList();
  }

  private <T> T await(CompletableFuture<T> fetch) {
    while (!fetch
        .handle((result, failure) -> true)
        .completeOnTimeout(false, LOOK_AGAIN.toMillis(), TimeUnit.MILLISECONDS)
        .join()) {
      requireNotCancelled.run();
    }
    return fetch.join();
  }

  private SourceFile admit(SourceTable table, SourceFile file) {
    Optional<HeldFile> hold =
        held.stream()
            .filter(other ->
                other.name().equals(file.name()) && other.checksum().equals(file.checksum()))
            .findFirst();
    if (file.isLeftOut()) {
      star.findings()
          .note(file.name() + " is still being written, so it is left for the next load");
    }
    hold.ifPresent(found ->
        star.findings()
            .note(
                file.name()
                    + " is held since load "
                    + found.loadId()
                    + " was undone; mend it, or run: starwright files release"));
    return hold.isEmpty() ? file : SourceFile.leftOut(table, file.name());
  }

  /**
   * The table that holds a file's rows.
   *
   * @throws LoadFailure if it is gone, or the model has changed so that it cannot be used
   */
  Snapshots.Snapshot snapshotOf(SourceTable table, SourceFile file) {
    return snapshots
        .filter(all -> InPlace.isRead(project, table))
        .flatMap(all -> all.find(file.checksum()))
        .orElseThrow(() ->
            new LoadFailure(
                "The snapshot that Trino took of "
                    + table.qualifiedName()
                    + " is gone, or the model no longer reads that table in place. Start a new"
                    + " load."));
  }

  Optional<List<String>> fetchedColumns(SourceTable table) {
    return Optional.ofNullable(landing).flatMap(fetched -> fetched.columnsOf(table));
  }

  Manifest manifest() {
    return manifest;
  }

  /** Notes what was found, to spare the next load some work. */
  public void remember() {
    shelf.saveStamps();
    if (landing != null) {
      landing.save();
    }
  }

  @Override
  public void close() {
    if (landing != null) {
      landing.close();
    }
  }
}
