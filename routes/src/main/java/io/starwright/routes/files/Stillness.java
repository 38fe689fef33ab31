package io.starwright.routes.files;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a finished file from one that is still being written. */
public final class Stillness {
  /**
   * A file changed this shortly before it was read may change again without its stamp showing it.
   */
  private static final Duration STAMP_RESOLUTION = Duration.ofSeconds(2);

  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration LOOK_AGAIN = Duration.ofMillis(100);

  /**
   * A writer that has been silent for longer is taken to have left the file open, not to be at
   * work.
   */
  private static final Duration LONGEST_STALL = Duration.ofHours(1);

  private Set<Path> openForWriting = Set.of();
  private @Nullable Instant surveyed;

  /**
   * What changes whenever a file's content does. A change time cannot be set back, as a
   * modification time can.
   */
  public static String stamp(Path file) throws IOException {
    boolean unix = hasChangeTime(file);
    return new TreeMap<>(
            Files.readAttributes(
                file,
                unix
                    ? "unix:size,lastModifiedTime,ctime,ino"
                    : "size,lastModifiedTime,creationTime"))
        .values()
        .toString();
  }

  private static boolean hasChangeTime(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  /**
   * Whether any later change will show in a file's stamp. With no change time, a copy that keeps
   * its size and time would not.
   */
  static boolean isStampLasting(Path file) throws IOException {
    return hasChangeTime(file) && isOlderThan(file, Duration.ZERO);
  }

  /** A file's stamp, if that {@linkplain #isStampLasting lasts}. */
  public static Optional<String> lastingStamp(Path file) throws IOException {
    String stamp = stamp(file);
    return isStampLasting(file) ? Optional.of(stamp) : Optional.empty();
  }

  static boolean isOlderThan(Path file, Duration age) throws IOException {
    return Files.getLastModifiedTime(file)
        .toInstant()
        .plus(age)
        .plus(STAMP_RESOLUTION)
        .isBefore(Instant.now());
  }

  /** Waits a little for a file to be left alone, and says whether it has been. */
  public boolean await(Path file, Duration settle) throws IOException {
    Instant deadline = Instant.now().plus(PATIENCE);
    String stamp = stamp(file);
    Instant modified = Files.getLastModifiedTime(file).toInstant();
    // A file server's clock may run ahead, so a time in the future counts from now.
    Instant quietSince = modified.isAfter(Instant.now()) ? Instant.now() : modified;
    while (!settle.isZero()
        && (Instant.now().isBefore(quietSince.plus(settle)) || isOpenForWriting(file))) {
      if (Instant.now().isAfter(deadline) || quietSince.plus(settle).isAfter(deadline)) {
        return false;
      }
      LockSupport.parkNanos(LOOK_AGAIN.toNanos());
      if (!stamp.equals(stamp(file))) {
        stamp = stamp(file);
        quietSince = Instant.now();
      }
    }
    return true;
  }

  /**
   * Only Windows and Linux tell, the latter only of processes on this machine that the user may
   * look at.
   */
  boolean isOpenForWriting(Path file) throws IOException {
    Instant quietSince = Files.getLastModifiedTime(file).toInstant();
    if (quietSince.plus(LONGEST_STALL).isBefore(Instant.now())) {
      return false;
    }
    if (Windows.IS_HERE) {
      return Windows.hasWriter(file);
    }
    Path real = file.toRealPath();
    if (surveyed == null || surveyed.isBefore(quietSince) || openForWriting.contains(real)) {
      surveyed = Instant.now();
      openForWriting =
          entries(Path.of("/proc")).stream()
              .filter(process -> Character.isDigit(process.getFileName().toString().charAt(0)))
              .flatMap(process -> entries(process.resolve("fd")).stream())
              .flatMap(descriptor -> writtenThrough(descriptor).stream())
              .collect(toSet());
    }
    return openForWriting.contains(real);
  }

  private static List<Path> entries(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    } catch (IOException | UncheckedIOException endedOrNotOurs) {
      return List.of();
    }
  }

  private static Optional<Path> writtenThrough(Path descriptor) {
    try {
      return Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
              .contains(PosixFilePermission.OWNER_WRITE)
          ? Optional.of(Files.readSymbolicLink(descriptor))
          : Optional.empty();
    } catch (IOException closedMeanwhile) {
      return Optional.empty();
    }
  }
}
