package io.starwright.routes.files;

import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.camel.util.AntPathMatcher;

/**
 * A name with {@code *}, {@code ?} and {@code **}. Letter case is ignored, as it is where most
 * files are made.
 *
 * @param prefix the folders before the first wildcard
 */
public record FilePattern(String prefix, String rest) {
  /** What editors, downloads, uploads and archivers leave beside the real files. */
  private static final Pattern SCRATCH =
      Pattern.compile("(?i)(.*/)?(\\.|~\\$).*|.*(~|\\.(tmp|part|partial|filepart|crdownload))");

  public static FilePattern of(String pattern) {
    int wildcard =
        IntStream.range(0, pattern.length())
            .filter(i -> "*?".indexOf(pattern.charAt(i)) >= 0)
            .findFirst()
            .orElse(pattern.length());
    String prefix = pattern.substring(0, pattern.lastIndexOf('/', wildcard) + 1);
    return new FilePattern(prefix, pattern.substring(prefix.length()));
  }

  /** How many folders deep a match can lie below the prefix, itself included. */
  public int depth() {
    return rest.contains("**")
        ? Integer.MAX_VALUE
        : (int) rest.chars().filter(c -> c == '/').count() + 1;
  }

  /** Takes a name below the prefix. */
  public boolean matches(String name) {
    return AntPathMatcher.INSTANCE.match(rest, name, false)
        && (!SCRATCH.matcher(name).matches() || SCRATCH.matcher(rest).matches());
  }
}
