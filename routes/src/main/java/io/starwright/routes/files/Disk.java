package io.starwright.routes.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * File operations that leave nothing half done, keep to any {@link Fence}, and throw {@link
 * UncheckedIOException}.
 */
public final class Disk {

  /** Writes a file's content. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private static final String PARTIAL = ".partial";
  private static final int CHUNK = 4 << 20;
  private static final int ALIGNMENT = 64 << 10;

  private Disk() {}

  /**
   * Copies a file. A large copy goes past the system's cache where it can: it is seldom read again,
   * and would crowd out what is.
   */
  static void copy(Path from, Path to) {
    Path copy = Fence.passageFor(to).orElse(to);
    try {
      if (Files.size(from) < 4L * CHUNK || !copyPastCache(from, copy)) {
        Files.copy(from, copy, StandardCopyOption.REPLACE_EXISTING);
        if (Windows.IS_HERE) {
          // A copy of a read-only file is read-only too, and could not be deleted.
          Files.setAttribute(copy, "dos:readonly", false);
        }
      }
      if (!copy.equals(to)) {
        Files.move(copy, to, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean copyPastCache(Path from, Path to) throws IOException {
    Files.deleteIfExists(to);
    try (FileChannel in = FileChannel.open(from);
        FileChannel out =
            FileChannel.open(
                to,
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE,
                extendedOption("DIRECT"))) {
      ByteBuffer chunk = ByteBuffer.allocateDirect(CHUNK + ALIGNMENT).alignedSlice(ALIGNMENT);
      long size = in.size();
      for (long position = 0; position < size; position += CHUNK) {
        // Such writes must be of whole blocks, so the last is padded and then cut back.
        if (in.read(chunk.clear().limit(CHUNK), position) != Math.min(CHUNK, size - position)
            || out.write(chunk.clear().limit(CHUNK), position) != CHUNK) {
          return false;
        }
      }
      out.truncate(size);
      return true;
    } catch (IOException | UnsupportedOperationException notOnThisFileSystem) {
      return false;
    }
  }

  /** Java supports these, but the compiler warns of any mention of them. */
  static OpenOption extendedOption(String name) {
    try {
      return (OpenOption)
          Class.forName("com.sun.nio.file.ExtendedOpenOption").getField(name).get(null);
    } catch (ReflectiveOperationException e) {
      throw new UnsupportedOperationException(e);
    }
  }

  public static void move(Path from, Path to) {
    Optional<Path> passage = Fence.passageFor(to).or(() -> Fence.passageFor(from));
    try {
      replace(
          passage.isEmpty()
              ? from
              : Files.move(from, passage.get(), StandardCopyOption.ATOMIC_MOVE),
          to);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void replace(Path from, Path to) throws IOException {
    Windows.patiently(() -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
  }

  /** Writes a file under another name first, so that a kill leaves the old content or the new. */
  public static void write(Path file, Content content) {
    write(file, partialOf(file), content);
  }

  private static Path partialOf(Path file) {
    return Fence.passageFor(file).orElse(file.resolveSibling("." + file.getFileName() + PARTIAL));
  }

  private static void write(Path file, Path partial, Content content) {
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(partial))) {
        content.writeTo(out);
      }
      replace(partial, file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      delete(partial);
    }
  }

  public static void write(Path file, String text) {
    write(file, out -> out.write(text.getBytes(UTF_8)));
  }

  /**
   * Writes a file that only its owner can read. On Windows that is so of all in a private folder.
   */
  public static void writeSecret(Path file, String text) {
    Path partial = partialOf(file);
    write(
        file,
        partial,
        out -> {
          if (partial.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(partial, PosixFilePermissions.fromString("rw-------"));
          }
          out.write(text.getBytes(UTF_8));
        });
  }

  /** Makes a folder, if there is none, that other users of the machine cannot enter. */
  public static Path createPrivateFolder(Path folder) {
    try {
      if (!Files.exists(folder)
          && folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      }
      if (!Files.exists(folder) && Windows.IS_HERE) {
        Windows.keepToItself(Files.createDirectories(folder));
      }
      return Files.createDirectories(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a resource that lies beside a class to a file. */
  public static void copyResource(Class<?> neighbour, String name, Path file) {
    write(
        file,
        out -> {
          try (InputStream in = requireNonNull(neighbour.getResourceAsStream(name), name)) {
            in.transferTo(out);
          }
        });
  }

  /** Makes a file look as if it had been written a while ago. */
  public static void backdate(Path file, Duration age) {
    try {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The lines of a file; none if there is no file. */
  public static List<String> lines(Path file) {
    try {
      return Files.exists(file) ? Files.readAllLines(file) : List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The entries of a folder, in order; none if there is no folder. */
  public static List<Path> list(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path createFolder(Path folder) {
    try {
      return Files.createDirectories(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes what interrupted writes have left in a folder. */
  public static void deletePartialFiles(Path folder) {
    list(folder).stream()
        .filter(file -> file.getFileName().toString().endsWith(PARTIAL))
        .forEach(Disk::delete);
  }

  /** Deletes a file, or a folder with all that it holds, if it exists. */
  public static void delete(Path path) {
    try {
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
        Optional<Path> passage = Fence.passageFor(path);
        Path doomed =
            passage.isEmpty()
                ? path
                : Files.move(path, passage.get(), StandardCopyOption.ATOMIC_MOVE);
        Windows.patiently(() -> PathUtils.delete(doomed));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
