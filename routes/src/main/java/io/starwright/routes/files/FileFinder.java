package io.starwright.routes.files;

import io.starwright.config.model.SourceTable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lists the files that a source table's pattern matches. */
public final class FileFinder {

  private FileFinder() {}

  /** The names of the files, in order. */
  public static List<String> find(SourceTable table) {
    String pattern = table.file();
    if (Files.isRegularFile(resolve(table, pattern))) {
      return List.of(pattern);
    }
    FilePattern wanted = FilePattern.of(pattern);
    Path base = resolve(table, wanted.prefix());
    if (!Files.isDirectory(base)) {
      return List.of();
    }

    try (Stream<Path> files =
        Files.find(
            base,
            wanted.depth(),
            (path, attributes) -> attributes.isRegularFile(),
            FileVisitOption.FOLLOW_LINKS)) {
      return files
          .map(path -> base.relativize(path).toString().replace(File.separatorChar, '/'))
          .filter(wanted::matches)
          .map(name -> wanted.prefix() + name)
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path resolve(SourceTable table, String name) {
    try {
      return table.folder().resolve(name);
    } catch (InvalidPathException patternOnWindows) {
      return table.folder();
    }
  }
}
