package io.starwright.ops.docs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.FileFinder;
import io.starwright.routes.files.FilePattern;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A folder that a site is written to. It may hold other files too, so a list names those that are
 * the site's, each with a checksum. No other file is ever replaced or removed.
 */
public record SiteFolder(Path folder) {

  private static final String LIST = ".starwright-docs";

  /**
   * Writes a site's files, and removes those that only an earlier site had.
   *
   * @throws LoadFailure before it has written anything, if a file is in the way or a source would
   *     read one
   */
  public void write(Map<String, String> files, List<SourceTable> sources) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new LoadFailure(folder + " is a file. Name a folder with --out.");
    }
    sources.forEach(source -> requireUnread(source, files.keySet()));
    Path list = folder.resolve(LIST);
    Set<String> earlier = new TreeSet<>(Disk.lines(list));
    List<String> inTheWay =
        files.keySet().stream()
            .filter(name -> Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS))
            .filter(name -> !isListed(folder.resolve(name), earlier))
            .toList();
    if (!inTheWay.isEmpty()) {
      throw new LoadFailure(
          "Nothing was written. "
              + folder
              + " has files that Starwright did not write, or that were changed since: "
              + String.join(", ", inTheWay)
              + ". Move them away, or name another folder with --out.");
    }
    List<String> present =
        files.entrySet().stream().map(file -> entry(file.getKey(), file.getValue())).toList();
    // Both sites are listed meanwhile, so that a kill leaves no file that looks like a stranger's.
    Disk.write(list, String.join("\n", Stream.concat(earlier.stream(), present.stream()).toList()));
    files.forEach((name, text) -> Disk.write(folder.resolve(name), text));
    Disk.list(folder).stream()
        .filter(file -> !files.containsKey(file.getFileName().toString()))
        .filter(file -> isListed(file, earlier))
        .forEach(Disk::delete);
    Disk.write(list, String.join("\n", present));
  }

  private void requireUnread(SourceTable source, Set<String> names) {
    for (String name : names) {
      if (source.place() instanceof Place.Folder && wouldRead(source, folder.resolve(name))) {
        throw new LoadFailure(
            "Nothing was written. The next load would read "
                + folder.resolve(name)
                + " as a file of "
                + source.qualifiedName()
                + ". Name another folder with --out.");
      }
    }
  }

  private static boolean wouldRead(SourceTable source, Path file) {
    FilePattern pattern = FilePattern.of(source.file());
    Path base = FileFinder.resolve(source, pattern.prefix()).normalize();
    Path place = file.toAbsolutePath().normalize();
    return place.startsWith(base)
        && pattern.matches(base.relativize(place).toString().replace(File.separatorChar, '/'));
  }

  private static boolean isListed(Path file, Set<String> entries) {
    String name = file.getFileName().toString();
    try {
      return entries.stream().anyMatch(entry -> entry.startsWith(name + " "))
          && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          && entries.contains(entry(name, new String(Files.readAllBytes(file), UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Git may change the ends of lines, which is nobody's work. */
  private static String entry(String name, String text) {
    return name + " " + Checksums.of(text.replace("\r", ""));
  }
}
