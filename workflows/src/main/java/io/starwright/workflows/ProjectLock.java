package io.starwright.workflows;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes one process the owner of a project's files. The system releases it when the process dies.
 */
final class ProjectLock implements Tenure {

  /** The version of the files in the state folder, the workflow store among them. */
  private static final int FORMAT = 1;

  /**
   * Closing any channel to a file drops the whole process's lock on it, so a second one must never
   * be opened.
   */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path stateFolder;
  private final Path folder;
  private final FileChannel channel;

  /**
   * Takes the lock.
   *
   * @throws LoadInTheWay if another command has it
   */
  ProjectLock(Project project, String command) {
    stateFolder = project.stateFolder();
    try {
      // The folder holds copies of source data, which other users of the machine may have no right
      // to.
      folder = Disk.createPrivateFolder(project.stateFolder()).toRealPath();
      if (!HELD.add(folder)) {
        throw inTheWay();
      }
      channel = lock();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try {
      announce(command);
      establishFormat(folder);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private FileChannel lock() throws IOException {
    boolean locked = false;
    try {
      FileChannel opened =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      locked = opened.tryLock() != null;
      if (!locked) {
        opened.close();
        throw inTheWay();
      }
      return opened;
    } finally {
      if (!locked) {
        HELD.remove(folder);
      }
    }
  }

  private LoadInTheWay inTheWay() {
    return LoadInTheWay.running(
        Disk.lines(folder.resolve("owner")).stream().findFirst().orElse("another command"));
  }

  /** Marks a state folder that is new, and refuses one that a later release has written. */
  static void establishFormat(Path folder) {
    if (!Files.exists(folder.resolve("format"))) {
      Disk.write(folder.resolve(".gitignore"), "*\n");
      Disk.write(folder.resolve("format"), FORMAT + "\n");
    }
    requireKnownFormat(folder, folder.toString());
  }

  static void requireKnownFormat(Path stateFolder, String label) {
    String stored = String.join("", Disk.lines(stateFolder.resolve("format")));
    if (!stored.equals(String.valueOf(FORMAT))) {
      throw new LoadFailure(
          label
              + " has stored format "
              + stored
              + ", and this Starwright knows formats up to "
              + FORMAT
              + ". Upgrade Starwright.");
    }
  }

  @Override
  public Path ownFolder() {
    return stateFolder;
  }

  @Override
  public void announce(Load load) {
    announce("load " + load.id());
  }

  /** Says what the owner is doing, for the commands that it turns away. */
  private void announce(String activity) {
    Disk.write(
        folder.resolve("owner"), activity + " (process " + ProcessHandle.current().pid() + ")\n");
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD.remove(folder);
    }
  }
}
