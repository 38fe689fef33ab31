package io.starwright.routes.files;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Delivery;
import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.input.InPlace;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.ledger.Load;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Looks after the copies of source files: which are still needed, and which undone loads depend on
 * them.
 */
public final class KeptFiles {

  private final Project project;
  private final Warehouse warehouse;

  public KeptFiles(Project project, Warehouse warehouse) {
    this.project = project;
    this.warehouse = warehouse;
  }

  /**
   * The files that an undone load read, which are not loaded now and which their source no longer
   * has.
   */
  public List<SourceFile> onlyCopiesOf(int loadId) {
    Shelf shelf = Shelf.of(project);
    // Only a load can tell what has to be fetched, so the source is taken to have it until one has
    // looked.
    boolean isLookedFor = isFollowed(loadId);
    return unloaded(loadId).stream()
        .filter(file ->
            project.tables().stream()
                .filter(table -> table.qualifiedName().equals(file.sourceTable()))
                .noneMatch(table ->
                    !table.isReadInPlace()
                        ? !isLookedFor
                        : Files.isRegularFile(FileFinder.resolve(table, file.name()))
                            && shelf.identify(table, file.name()).equals(Optional.of(file))))
        .toList();
  }

  private boolean isFollowed(int loadId) {
    return warehouse
        .loads()
        .newestPublished()
        .filter(load -> load.id() > loadId && load.kind() == Load.Kind.RUN)
        .isPresent();
  }

  /**
   * A database gives its rows as they now are, so once it is read again an older extract could only
   * set them back.
   */
  private List<SourceFile> unloaded(int loadId) {
    Set<String> overtaken =
        project.tables().stream()
            .filter(table -> table.place() instanceof Place.Database && isFollowed(loadId))
            .map(SourceTable::qualifiedName)
            .collect(toSet());
    List<SourceFile> read = Manifest.of(project, loadId).map(Manifest::readFiles).orElse(List.of());
    Set<String> loaded =
        read.isEmpty()
            ? Set.of()
            : warehouse.upkeep().loadedAmong(read.stream().map(SourceFile::checksum).toList());
    return read.stream()
        .filter(
            file -> !loaded.contains(file.checksum()) && !overtaken.contains(file.sourceTable()))
        .toList();
  }

  /** A sentence for each undone load with an extract that only Starwright still has. */
  public List<String> reminders() {
    List<String> reminders = new ArrayList<>();
    for (Load undone : warehouse.loads().with(Load.Status.UNDONE)) {
      List<SourceFile> files = onlyCopiesOf(undone.id());
      if (!files.isEmpty()) {
        reminders.add(
            "The undone load "
                + undone.id()
                + " read "
                + files.stream().map(SourceFile::name).limit(5).collect(joining(", "))
                + (files.size() > 5 ? ", ..." : "")
                + " with content that the source no longer has. Load the kept copy with: starwright"
                + " run --replay "
                + undone.id()
                + ". Or give it up with: starwright files discard "
                + undone.id());
      }
    }
    return reminders;
  }

  public void discard(int loadId) {
    Disk.delete(Manifest.folderOf(project, loadId));
    prune();
  }

  /** Copies what a published load read from persistent sources to the archive, with checksums. */
  public void archive(int loadId) {
    Shelf shelf = Shelf.of(project);
    Path folder = archiveFolder(project).resolve(String.valueOf(loadId));
    StringBuilder checksums = new StringBuilder();
    for (SourceFile file :
        Manifest.of(project, loadId).map(Manifest::readFiles).orElse(List.of())) {
      Optional<SourceTable> persistent =
          project.tables().stream()
              .filter(table ->
                  table.qualifiedName().equals(file.sourceTable())
                      && table.delivery().staging() == Delivery.Staging.PERSISTENT)
              .findFirst();
      if (persistent.isPresent()) {
        String name =
            file.sourceTable().replace('/', '_')
                + "/"
                + // Windows allows none of these in a name.
                file.name()
                    .replaceAll("[<>:\"|?*\\\\]", "_")
                    .replace("../", "__/")
                    .replaceFirst("^/", "")
                + (persistent.get().isReadInPlace() ? "" : ".csv");
        Disk.write(folder.resolve(name), out -> Files.copy(shelf.pathOf(file), out));
        checksums.append(Checksums.of(folder.resolve(name))).append("  ").append(name).append('\n');
      }
    }
    if (!checksums.isEmpty()) {
      Disk.write(folder.resolve(CHECKSUMS), checksums.toString());
    }
  }

  /** The file in each load's archive folder that {@code sha256sum --check} reads. */
  public static final String CHECKSUMS = "SHA256SUMS";

  public static Path archiveFolder(Project project) {
    return project.stateFolder().resolve("archive");
  }

  /**
   * Deletes what no undo, approval, retry or replay can need any more, and archives past their
   * time.
   */
  public void prune() {
    Set<Integer> needed = new HashSet<>();
    warehouse.loads().undoable().forEach(load -> needed.add(load.id()));
    warehouse
        .loads()
        .newest()
        .filter(load -> load.status() != Load.Status.PUBLISHED)
        .ifPresent(load -> needed.add(load.id()));
    List<Integer> kept = Manifest.loadIds(project);
    warehouse.loads().with(Load.Status.UNDONE).stream()
        .filter(load -> kept.contains(load.id()) && !unloaded(load.id()).isEmpty())
        .forEach(load -> needed.add(load.id()));
    boolean mayHaveSnapshots =
        project.tables().stream().anyMatch(table -> InPlace.isBesideWarehouse(project, table))
            || kept.stream()
                .flatMap(loadId -> Manifest.of(project, loadId).stream())
                .anyMatch(
                    manifest -> manifest.readFiles().stream().anyMatch(SourceFile::isSnapshot));
    Set<String> checksums = new HashSet<>();
    for (int loadId : kept) {
      if (needed.contains(loadId)) {
        Manifest.of(project, loadId).ifPresent(manifest -> checksums.addAll(manifest.read()));
      } else {
        Disk.delete(Manifest.folderOf(project, loadId));
      }
    }
    Shelf.of(project).retain(checksums);
    warehouse
        .snapshots()
        .filter(snapshots -> mayHaveSnapshots)
        .ifPresent(snapshots -> snapshots.retain(checksums));
    long oldest = Instant.now().minus(project.retention().archive()).toEpochMilli();
    Disk.list(archiveFolder(project)).stream()
        .filter(folder -> folder.toFile().lastModified() < oldest)
        .forEach(Disk::delete);
  }
}
