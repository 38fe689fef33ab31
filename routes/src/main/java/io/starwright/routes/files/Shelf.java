package io.starwright.routes.files;

import static java.util.Objects.requireNonNull;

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
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Starwright's copies of source files, by checksum, so that what a load read is still there for a
 * retry, an approval or a replay.
 */
public final class Shelf {

  /** A source file as it looked when its content was identified. */
  private record Sighting(Path path, String stamp) {
    boolean isCurrent() {
      try {
        return stamp.equals(Stillness.stamp(path));
      } catch (IOException gone) {
        return false;
      }
    }
  }

  private final Path folder;
  private final Path stampFile;
  private final Properties stamps = new Properties();
  private final Stillness stillness = new Stillness();
  private final Map<SourceFile, Sighting> sightings = new HashMap<>();
  private final Map<SourceFile, Path> landed = new ConcurrentHashMap<>();
  private final Map<SourceFile, Runnable> landings = new ConcurrentHashMap<>();
  private final Map<SourceFile, Sighting> copying = new LinkedHashMap<>();

  /** One thread, which ends by itself when there is nothing to copy. */
  private final Executor copier =
      new ThreadPoolExecutor(0, 1, 100, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>());

  private CompletableFuture<Void> copies = CompletableFuture.completedFuture(null);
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
   * Where a kept file's content is to be read: in its source while it is still being copied, or
   * else in its copy.
   */
  public Path readablePathOf(SourceFile file) {
    Sighting source = copying.get(file);
    return source != null ? source.path() : pathOf(file);
  }

  /**
   * Finds out what a file holds, without reading it if it is untouched; empty if it is still being
   * written.
   */
  public Optional<SourceFile> identify(SourceTable table, String name) {
    try {
      Optional<SourceFile> known = known(table, name);
      if (known.isPresent()) {
        return known;
      }
      return stillness.await(FileFinder.resolve(table, name), table.delivery().settle())
          ? hash(table, name)
          : Optional.empty();
    } catch (IOException | UncheckedIOException e) {
      throw new LoadFailure(name + " cannot be read: " + Failures.describe(e), e);
    }
  }

  private Optional<SourceFile> known(SourceTable table, String name) throws IOException {
    Path path = FileFinder.resolve(table, name);
    String[] known = stamps.getProperty(path.toString(), "").split(" ", 2);
    return known.length == 2 && known[1].equals(Stillness.stamp(path))
        ? Optional.of(sight(table, name, known[0], known[1]))
        : Optional.empty();
  }

  private Optional<SourceFile> hash(SourceTable table, String name) throws IOException {
    Path path = FileFinder.resolve(table, name);
    boolean isLasting = Stillness.isStampLasting(path);
    String stamp = Stillness.stamp(path);
    String checksum = checksumOf(path, Long.MAX_VALUE);
    if (!stamp.equals(Stillness.stamp(path))) {
      return Optional.empty();
    }
    if (isLasting) {
      stamps.setProperty(path.toString(), checksum + " " + stamp);
      hasNewStamps = true;
    }
    return Optional.of(sight(table, name, checksum, stamp));
  }

  private SourceFile sight(SourceTable table, String name, String checksum, String stamp)
      throws IOException {
    Path path = FileFinder.resolve(table, name);
    SourceFile file = new SourceFile(table.qualifiedName(), name, checksum, Files.size(path), null);
    sightings.put(file, new Sighting(path, stamp));
    return file;
  }

  /** Says where a file has landed, from where it is taken if it is to be kept. */
  public void expect(SourceFile file, Path content) {
    landed.put(file, content);
  }

  /** Says how a file can be made to land, should it be needed after all. */
  public void expectLater(SourceFile file, Runnable landing) {
    landings.put(file, landing);
  }

  /**
   * Has a file copied in the background, unless there is a copy. That one stays as it is, since a
   * forgotten member may have been erased from it.
   */
  public void keep(SourceTable table, SourceFile file) {
    if (has(file) || copying.containsKey(file)) {
      return;
    }
    if (!landed.containsKey(file) && landings.containsKey(file)) {
      landings.remove(file).run();
    }
    if (landed.containsKey(file)) {
      Disk.move(landed.remove(file), Disk.createFolder(folder).resolve(file.checksum()));
      return;
    }
    if (!table.isReadInPlace()
        || (!sightings.containsKey(file)
            && !identify(table, file.name()).equals(Optional.of(file)))) {
      throw new LoadFailure(
          file.name()
              + " has changed since the load found it, and there is no copy of what it was. Start a"
              + " new load.");
    }
    Sighting source = requireNonNull(sightings.get(file));
    copying.put(file, source);
    copies =
        copies.thenRunAsync(
            () -> {
              Path partial = Disk.createFolder(folder).resolve("partial");
              Disk.copy(source.path(), partial);
              if (source.isCurrent()) {
                Disk.move(partial, pathOf(file));
              }
            },
            copier);
  }

  /**
   * Waits for the copies, once the files have been read.
   *
   * @throws LoadFailure if a file changed meanwhile, so that what was read cannot be trusted
   */
  public void finishCopies() {
    Map<SourceFile, Sighting> read = new LinkedHashMap<>(copying);
    copying.clear();
    copies.exceptionally(failure -> null).join();
    read.forEach((file, source) -> {
      if (!source.isCurrent()) {
        throw new LoadFailure(
            file.name() + " changed while it was being read. Run the load again.");
      }
    });
    copies.join();
  }

  /**
   * The XXH3-128 hash of the first bytes of a file. SHA-256 would take a tenth of a whole load's
   * time.
   */
  public static String checksumOf(Path file, long bytes) {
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
                  "The checksum that each source file had when it looked like this. Safe to"
                      + " delete."));
    }
  }

  /** Deletes every copy but those with the given checksums. */
  public void retain(Set<String> checksums) {
    Disk.list(folder).stream()
        .filter(copy -> !checksums.contains(copy.getFileName().toString()))
        .forEach(Disk::delete);
  }
}
