package io.starwright.routes.files;

import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.commons.io.IOUtils;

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

  /** Keeps copies in a folder, and remembers in a file which checksum each source file had. */
  public Shelf(Path folder, Path stampFile) {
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
    return new Shelf(
        project.stateFolder().resolve("extracts"),
        project.stateFolder().resolve("checksums.properties"));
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
      String[] known = stamps.getProperty(path.toString(), "").split(" ", 2);
      if (known.length == 2 && known[1].equals(Stillness.stamp(path))) {
        return Optional.of(new SourceFile(table.qualifiedName(), name, known[0], Files.size(path)));
      }
      return stillness.await(path, table.delivery().settle())
          ? copy(table, name)
          : Optional.empty();
    } catch (IOException e) {
      throw new LoadFailure(name + " cannot be read: " + Failures.describe(e), e);
    }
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
    MessageDigest digest = Checksums.digest();
    long bytes = 0;
    try (InputStream in = Files.newInputStream(source);
        OutputStream out = Files.newOutputStream(partial)) {
      byte[] buffer = new byte[64 << 10];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        digest.update(buffer, 0, count);
        out.write(buffer, 0, count);
        bytes += count;
      }
    }
    if (!stamp.equals(Stillness.stamp(source))) {
      return Optional.empty();
    }
    SourceFile file = new SourceFile(table.qualifiedName(), name, Checksums.finish(digest), bytes);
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

  /** The checksum of the first bytes of a file. */
  public static String checksumOf(Path file, long bytes) {
    MessageDigest digest = Checksums.digest();
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      IOUtils.copyLarge(in, OutputStream.nullOutputStream(), 0, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Checksums.finish(digest);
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
