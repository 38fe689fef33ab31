package io.starwright.workflows;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Project;
import io.starwright.routes.downstream.Occasion;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.change.TableVersions;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.WarehouseInUse;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * Saves and restores the warehouse together with the workflow store and the kept files, as one zip
 * file.
 */
public final class Backups {

  private static final String WAREHOUSE = "warehouse.duckdb";
  private static final String STATE = "state/";
  private static final List<String> FOLDERS = List.of(WorkflowStore.FOLDER, "loads", "extracts");

  private final Session session;
  private final Project project;

  public Backups(Session session) {
    this.session = session;
    this.project = session.project();
  }

  public void backup(Path file) {
    if (!Warehouse.homeOf(project).exists()) {
      throw new LoadFailure("There is no warehouse to back up yet.");
    }
    Path copy = session.scratch().resolve(WAREHOUSE);
    session.warehouse().copyTo(copy);
    session.ownership().withoutEngines(() -> pack(file, copy));
  }

  private void pack(Path file, Path copy) {
    Disk.write(
        file,
        out -> {
          try (ZipOutputStream zip = new ZipOutputStream(out)) {
            zip.setLevel(Deflater.BEST_SPEED);
            add(zip, WAREHOUSE, copy);
            for (String name :
                Stream.concat(FOLDERS.stream(), Stream.of("format", "forgotten")).toList()) {
              add(zip, STATE + name, project.stateFolder().resolve(name));
            }
          }
        });
  }

  private static void add(ZipOutputStream zip, String name, Path path) throws IOException {
    for (Path child : Disk.list(path)) {
      add(zip, name + "/" + child.getFileName(), child);
    }
    if (Files.isRegularFile(path)) {
      zip.putNextEntry(new ZipEntry(name));
      Files.copy(path, zip);
    }
  }

  /**
   * Puts a backup in place of the warehouse and its state, and returns what the user should know.
   */
  public List<String> restore(Path file) {
    Path unpacked = session.scratch().resolve("restore");
    unpack(file, unpacked);
    Path state = unpacked.resolve(STATE);
    if (!Files.exists(unpacked.resolve(WAREHOUSE)) || !Files.exists(state.resolve("format"))) {
      throw new LoadFailure(file + " is not a Starwright backup.");
    }
    ProjectLock.requireKnownFormat(state, file.toString());
    Warehouse.requireSound(unpacked.resolve(WAREHOUSE));
    List<Load> before = beforeRestore(warehouse -> warehouse.loads().all());
    List<TableVersions.Kept> versions = beforeRestore(warehouse -> warehouse.versions().newest());
    Path forgotten = Forgetting.journalOf(project);
    Disk.write(
        forgotten,
        Stream.concat(
                Disk.lines(state.resolve("forgotten")).stream(), Disk.lines(forgotten).stream())
            .distinct()
            .map(line -> line + "\n")
            .collect(joining()));
    session.closeWarehouse();
    // The warehouse goes first. If the rest is cut short, the next command finds at worst a load
    // that waits with no task, and fails it.
    Warehouse.restore(project, unpacked.resolve(WAREHOUSE), session.scratch());
    session.ownership().withoutEngines(() -> moveIn(state));
    session.warehouse().upkeep().recordLost(before);
    session.warehouse().versions().noteRestore(versions);
    List<String> remarks = new ArrayList<>(new Forgetting(session).repeat());
    remarks.addAll(Publisher.afterChange(session, Occasion.of(Occasion.Event.RESTORE)).remarks());
    return remarks;
  }

  private void moveIn(Path state) {
    for (String folder : FOLDERS) {
      Disk.delete(project.stateFolder().resolve(folder));
      if (Files.exists(state.resolve(folder))) {
        Disk.move(state.resolve(folder), project.stateFolder().resolve(folder));
      }
    }
  }

  /**
   * A warehouse that is too damaged to open is just what a restore is for; one that is in use is
   * not.
   */
  private <T> List<T> beforeRestore(Function<Warehouse, List<T>> question) {
    try {
      return question.apply(session.warehouse());
    } catch (WarehouseInUse e) {
      throw e;
    } catch (LoadFailure damaged) {
      return List.of();
    }
  }

  private static void unpack(Path file, Path folder) {
    try (ZipInputStream zip =
        new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path target = folder.resolve(entry.getName()).normalize();
        if (!target.startsWith(folder) || entry.isDirectory()) {
          throw new LoadFailure(file + " is not a Starwright backup.");
        }
        Disk.write(target, zip::transferTo);
      }
      // Reading the entries checks their content; only the directory at the end shows that none is
      // missing.
      new ZipFile(file.toFile()).close();
    } catch (IOException | UncheckedIOException e) {
      throw new LoadFailure(file + " cannot be read as a backup: " + Failures.describe(e), e);
    }
  }
}
