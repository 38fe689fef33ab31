package io.starwright.routes.files;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Starwright's copies of source files, by checksum. A load reads only copies, so a file cannot
 * change under it, and what it read is still there for a retry, an approval or a replay.
 */
public final class Shelf {

  /**
   * A file changed this shortly before it was read may change again without its stamp showing it.
   */
  private static final Duration STAMP_RESOLUTION = Duration.ofSeconds(2);

  private final Path folder;
  private final Path stampFile;
  private final Properties stamps = new Properties();
  private final Stillness stillness = new Stillness();
  private boolean hasNewStamps;

  private Shelf(Path folder, Path stampFile) {
    this.folder = folder;
    this.stampFile = stampFile;
    try (InputStream saved = Files.newInputStream(stampFile)) {
      stamps.load(saved);
    } catch (IOException | IllegalArgumentException none) {
      // The stamps only save work.
      stamps.clear();
    }
  }

  public static Shelf of(Project project) {
    return of(project, project.stateFolder().resolve("extracts"));
  }

  /** A shelf that knows the checksums which the project's does, and keeps its copies elsewhere. */
  public static Shelf of(Project project, Path folder) {
    return new Shelf(folder, project.stateFolder().resolve("checksums.properties"));
  }

  public Path pathOf(SourceFile file) {
    return folder.resolve(file.checksum());
  }

  public boolean has(SourceFile file) {
    return Files.exists(pathOf(file));
  }

  /**
   * Finds out what a file holds, without reading it if it is untouched; empty if it is still being
   * written.
   */
  public Optional<SourceFile> identify(SourceTable table, String name) {
    Path path = FileFinder.resolve(table, name);
    try {
      Optional<SourceFile> known = known(table, name);
      if (known.isPresent()) {
        return known;
      }
      return stillness.await(path, table.delivery().settle())
          ? copy(table, name)
          : Optional.empty();
    } catch (IOException e) {
      throw new LoadFailure(name + " cannot be read: " + Failures.describe(e), e);
    }
  }

  /**
   * Copies the files of a table that are plainly at rest, so that {@link #identify} finds its work
   * done.
   */
  public void readAhead(SourceTable table) {
    try {
      Instant atRestSince = Instant.now().minus(table.delivery().settle()).minus(STAMP_RESOLUTION);
      for (String name : FileFinder.find(table)) {
        Path path = FileFinder.resolve(table, name);
        if (known(table, name).isEmpty()
            && Files.getLastModifiedTime(path).toInstant().isBefore(atRestSince)
            && !stillness.isOpenForWriting(path)) {
          copy(table, name);
        }
      }
    } catch (IOException | UncheckedIOException | CompletionException e) {
      // The extract step will meet the same failure, and report it as the load's.
    }
  }

  private Optional<SourceFile> known(SourceTable table, String name) throws IOException {
    Path path = FileFinder.resolve(table, name);
    String[] known = stamps.getProperty(path.toString(), "").split(" ", 2);
    return known.length == 2 && known[1].equals(Stillness.stamp(path))
        ? Optional.of(new SourceFile(table.qualifiedName(), name, known[0], Files.size(path)))
        : Optional.empty();
  }

  /** Makes sure that there is a copy of a file. */
  public void keep(SourceTable table, SourceFile file) {
    try {
      if (!has(file) && !copy(table, file.name()).equals(Optional.of(file))) {
        throw new LoadFailure(
            file.name()
                + " has changed since the load found it, and there is no copy of what it was. Start a new load.");
      }
    } catch (IOException e) {
      throw new LoadFailure(file.name() + " cannot be read: " + Failures.describe(e), e);
    }
  }

  private Optional<SourceFile> copy(SourceTable table, String name) throws IOException {
    Path source = FileFinder.resolve(table, name);
    Instant start = Instant.now();
    String stamp = Stillness.stamp(source);
    Path partial = Files.createDirectories(folder).resolve("partial");
    // The system copies on one core while this thread hashes on another. The stamp vouches that
    // both saw the same.
    CompletableFuture<Void> copying =
        CompletableFuture.runAsync(
            () -> Disk.copy(source, partial), task -> new Thread(task, "copy").start());
    String checksum;
    try {
      checksum = checksumOf(source, Long.MAX_VALUE);
    } finally {
      copying.join();
    }
    if (!stamp.equals(Stillness.stamp(source))) {
      return Optional.empty();
    }
    SourceFile file = new SourceFile(table.qualifiedName(), name, checksum, Files.size(partial));
    // An existing copy stays, since a forgotten member may have been erased from it.
    if (has(file)) {
      Files.delete(partial);
    } else {
      Files.move(partial, pathOf(file), StandardCopyOption.ATOMIC_MOVE);
    }
    if (Files.getLastModifiedTime(source).toInstant().plus(STAMP_RESOLUTION).isBefore(start)) {
      stamps.setProperty(source.toString(), file.checksum() + " " + stamp);
      hasNewStamps = true;
    }
    return Optional.of(file);
  }

  /**
   * The XXH3-128 hash of the first bytes of a file. SHA-256 would take a tenth of a whole load's
   * time.
   */
  static String checksumOf(Path file, long bytes) {
    HashStream128 hash = Hashing.xxh3_128().hashStream();
    try (InputStream in = Files.newInputStream(file)) {
      byte[] buffer = new byte[(int) Math.min(64 << 10, Files.size(file) + 1)];
      long left = bytes;
      for (int count = 1; count > 0; left -= count) {
        count = in.readNBytes(buffer, 0, (int) Math.min(buffer.length, left));
        hash.putBytes(buffer, 0, count);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    HashValue128 value = hash.get();
    return HexFormat.of().toHexDigits(value.getMostSignificantBits())
        + HexFormat.of().toHexDigits(value.getLeastSignificantBits());
  }

  public void saveStamps() {
    if (hasNewStamps) {
      stamps.keySet().removeIf(path -> !Files.exists(Path.of(path.toString())));
      Disk.write(
          stampFile,
          out ->
              stamps.store(
                  out,
                  "The checksum that each source file had when it looked like this. Safe to delete."));
    }
  }

  /** Deletes every copy but those with the given checksums. */
  public void retain(Set<String> checksums) {
    Disk.list(folder).stream()
        .filter(copy -> !checksums.contains(copy.getFileName().toString()))
        .forEach(Disk::delete);
  }
}
