package io.starwright.ops.throwaway;

import static java.util.Objects.requireNonNull;

import io.starwright.routes.files.Disk;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/**
 * What Trino is run from. Nothing here downloads.
 *
 * @param java the program that runs Starwright
 * @param home holds {@code lib} and {@code plugin}
 */
public record TrinoKit(Path java, Path home) {

  private static final String VERSION = "476";
  private static final String NAME = "trino-server-" + VERSION;

  /** The PostgreSQL plugin needs the types of the geospatial one. */
  private static final List<String> PARTS =
      List.of("lib", "plugin/iceberg", "plugin/postgresql", "plugin/geospatial");

  /** Where things are kept between runs. */
  static Path cache() {
    return Optional.ofNullable(System.getenv("XDG_CACHE_HOME"))
        .filter(folder -> !folder.isEmpty())
        .map(Path::of)
        .orElse(inHome(".cache"))
        .resolve("starwright/trino")
        .toAbsolutePath();
  }

  private static Path inHome(String path) {
    return Path.of(System.getProperty("user.home"), path);
  }

  /**
   * Finds Trino, and unpacks it if that has not been done.
   *
   * @throws NotInstalled if it is missing
   */
  public static TrinoKit find(@Nullable Path givenArchive, Consumer<String> progress)
      throws IOException {
    Path home = cache().resolve(NAME);
    // Maven tells its tests where the repository is.
    Path archive =
        givenArchive != null
            ? givenArchive
            : Path.of(System.getProperty("localRepository", inHome(".m2/repository").toString()))
                .resolve("io/trino/trino-server/" + VERSION + "/" + NAME + ".tar.gz");

    if (!Files.isDirectory(home) && !Files.isRegularFile(archive)) {
      throw new NotInstalled(
          "Trino's server (821 MB) is not at "
              + archive
              + ". Name it with --archive, or get it with:\n"
              + "  mvn dependency:get -Dtransitive=false -Dartifact=io.trino:trino-server:"
              + VERSION
              + ":tar.gz");
    }

    try (FileChannel turn =
        FileChannel.open(
            Disk.createPrivateFolder(cache()).resolve("unpacking.lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      turn.lock();
      if (!Files.isDirectory(home)) {
        progress.accept("Unpacking Trino into " + home + ". This happens once.");
        install(archive, home);
      }
    }
    return new TrinoKit(Path.of(System.getProperty("java.home"), "bin", "java"), home);
  }

  private static void install(Path archive, Path home) throws IOException {
    Path scratch = home.resolveSibling("unpacking");
    Disk.delete(scratch);
    try {
      unpack(archive, scratch);
      Path kept = scratch.resolve("kept");
      Disk.createFolder(kept.resolve("plugin"));
      for (String part : PARTS) {
        Path unpacked = scratch.resolve(NAME).resolve(part);
        if (!Files.isDirectory(unpacked)) {
          throw new LoadFailure(
              archive + " is not " + NAME + ".tar.gz: it has no " + NAME + "/" + part + ".");
        }
        Disk.move(unpacked, kept.resolve(part));
      }
      Disk.delete(kept.resolve("plugin/iceberg/hdfs"));
      Disk.move(kept, home);
    } catch (IOException e) {
      throw new LoadFailure(archive + " cannot be unpacked: " + Failures.describe(e), e);
    } finally {
      Disk.delete(scratch);
    }
  }

  /** A jar is stored under the first plugin that has it, and linked to, so none can be skipped. */
  private static void unpack(Path archive, Path folder) throws IOException {
    try (InputStream file = Files.newInputStream(archive);
        TarArchiveInputStream tar = new TarArchiveInputStream(new GZIPInputStream(file, 1 << 16))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        if (entry.getName().endsWith(".jar")) {
          Path jar = entry.resolveIn(folder);
          Files.createDirectories(requireNonNull(jar.getParent()));
          if (entry.isLink()) {
            Files.createLink(jar, new TarArchiveEntry(entry.getLinkName()).resolveIn(folder));
          } else {
            Files.copy(tar, jar);
          }
        }
      }
    }
  }
}
