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
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.util.AntPathMatcher;

/** Lists the files that a source table's pattern matches. */
public final class FileFinder {

  /** What editors, downloads and uploads leave beside the real files. */
  private static final Pattern SCRATCH =
      Pattern.compile("(?i)(.*/)?(\\.|~\\$).*|.*(~|\\.(tmp|part|partial|filepart|crdownload))");

  private FileFinder() {}

  /**
   * The names of the files, in order. Letter case is ignored, as it is where most of them are made.
   */
  public static List<String> find(SourceTable table) {
    String pattern = table.file();
    if (Files.isRegularFile(resolve(table, pattern))) {
      return List.of(pattern);
    }
    int wildcard =
        IntStream.range(0, pattern.length())
            .filter(i -> "*?".indexOf(pattern.charAt(i)) >= 0)
            .findFirst()
            .orElse(pattern.length());
    String prefix = pattern.substring(0, pattern.lastIndexOf('/', wildcard) + 1);
    String rest = pattern.substring(prefix.length());
    Path base = resolve(table, prefix);
    if (!Files.isDirectory(base)) {
      return List.of();
    }
    int depth =
        rest.contains("**")
            ? Integer.MAX_VALUE
            : (int) rest.chars().filter(c -> c == '/').count() + 1;
    try (Stream<Path> files =
        Files.find(
            base,
            depth,
            (path, attributes) -> attributes.isRegularFile(),
            FileVisitOption.FOLLOW_LINKS)) {
      return files
          .map(path -> base.relativize(path).toString().replace(File.separatorChar, '/'))
          .filter(
              name ->
                  AntPathMatcher.INSTANCE.match(rest, name, false)
                      && (!SCRATCH.matcher(name).matches() || SCRATCH.matcher(rest).matches()))
          .map(name -> prefix + name)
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
