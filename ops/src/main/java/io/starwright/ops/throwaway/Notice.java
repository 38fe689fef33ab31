package io.starwright.ops.throwaway;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.starwright.config.reading.InvalidProjectException;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * Lets the user's other processes find a throwaway Trino by name. A notice counts only while its
 * lock is held, so that no secret is sent to whoever has the port after a kill.
 */
public final class Notice implements AutoCloseable {

  private final Path file;
  private final FileChannel lock;

  /** Takes a name, which no running throwaway may have. */
  public Notice(String name) throws IOException {
    file = fileOf(name);
    lock = openLock(file);
    if (isHeldByAnother(lock)) {
      lock.close();
      throw new LoadFailure(
          "A throwaway Trino named '"
              + name
              + "' is running. Use it with 'starwright trino new', or start another with --name.");
    }
    Disk.delete(file);
  }

  public void post(TrinoAccess access) {
    Disk.writeSecret(
        file,
        Stream.of(
                access.port(),
                access.token(),
                access.ledgerPort(),
                access.ledgerPassword(),
                access.folder())
            .map(String::valueOf)
            .collect(joining("\n")));
  }

  /** The throwaway that runs under a name. */
  public static TrinoAccess read(String name) throws IOException {
    Path file = fileOf(name);
    if (Files.exists(file)) {
      try (FileChannel lock = openLock(file)) {
        if (isHeldByAnother(lock)) {
          List<String> lines = Disk.lines(file);
          return new TrinoAccess(
              Integer.parseInt(lines.get(0)),
              lines.get(1),
              Integer.parseInt(lines.get(2)),
              lines.get(3),
              Path.of(lines.get(4)));
        }
        Disk.delete(file);
      }
    }
    throw new LoadFailure(
        "No throwaway Trino named '"
            + name
            + "' is ready. Start one with: starwright trino start --name "
            + name);
  }

  private static Path fileOf(String name) {
    if (!name.matches("[\\w-]{1,40}")) {
      throw new InvalidProjectException(
          "A throwaway's name is up to 40 letters, digits and hyphens.");
    }
    return TrinoKit.cache().resolve("running").resolve(name);
  }

  private static FileChannel openLock(Path file) throws IOException {
    Disk.createPrivateFolder(requireNonNull(file.getParent()));
    return FileChannel.open(lockOf(file), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  private static Path lockOf(Path file) {
    return file.resolveSibling(file.getFileName() + ".lock");
  }

  private static boolean isHeldByAnother(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() == null;
    } catch (OverlappingFileLockException inThisProcess) {
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      Disk.delete(file);
      Disk.delete(lockOf(file));
    }
  }
}
