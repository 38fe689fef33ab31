package io.starwright.config.syntax;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills in what a value reads from outside the model: {@code ${NAME}}, {@code ${NAME:-default}} and
 * {@code ${file:PATH}}.
 */
public record Variables(Map<String, String> values, Path folder) {
  /** The variable that names the environment in force. */
  public static final String ENVIRONMENT = "STARWRIGHT_ENV";

  static final String SYNTAX = "\\$\\{(?:([A-Za-z_][A-Za-z0-9_]*)(?::-([^}]*))?|file:([^}]+))\\}";
  private static final Pattern REFERENCE = Pattern.compile(SYNTAX);

  /** The environment in force; empty for the model as it is written. */
  public static String environmentIn(Map<String, String> values) {
    return values.getOrDefault(ENVIRONMENT, "");
  }

  static boolean occurIn(String text) {
    return REFERENCE.matcher(text).find();
  }

  /** What stands in an expanded text where it was written with references. */
  static List<String> valuesIn(String expanded, String written) {
    Matcher values =
        Pattern.compile(
                Stream.of(REFERENCE.split(written, -1))
                    .map(Pattern::quote)
                    .collect(joining("(.*)")),
                Pattern.DOTALL)
            .matcher(expanded);
    return values.matches()
        ? IntStream.rangeClosed(1, values.groupCount()).mapToObj(values::group).toList()
        : List.of(expanded);
  }

  /** The text with its references filled in; empty if one cannot be, which is reported. */
  Optional<String> expand(String text, int line, Problems problems) {
    List<Optional<String>> found = new ArrayList<>();
    String expanded =
        REFERENCE
            .matcher(text)
            .replaceAll(reference -> {
              Optional<String> value =
                  reference.group(3) != null
                      ? fromFile(reference.group(3), line, problems)
                      : fromEnvironment(reference.group(1), reference.group(2), line, problems);
              found.add(value);
              return Matcher.quoteReplacement(value.orElse(""));
            });
    return Optional.of(expanded).filter(all -> found.stream().allMatch(Optional::isPresent));
  }

  private Optional<String> fromEnvironment(
      String name, @Nullable String fallback, int line, Problems problems) {
    String value = values.get(name);
    if (value == null && fallback == null) {
      problems.add(
          line,
          "the environment variable " + name + " is not set",
          "set it, or write ${" + name + ":-default}");
    }
    return Optional.ofNullable(
        (value == null || value.isEmpty()) && fallback != null ? fallback : value);
  }

  /**
   * Editors end a file with a line break, and some start it with a byte-order mark. Neither is part
   * of a secret.
   */
  private Optional<String> fromFile(String path, int line, Problems problems) {
    try {
      return Optional.of(
          Files.readString(folder.resolve(path)).replaceAll("^\uFEFF|[\\r\\n]+\\z", ""));
    } catch (IOException | InvalidPathException e) {
      problems.add(
          line,
          "the file " + path + " cannot be read as UTF-8 text",
          "make it readable, or name another");
      return Optional.empty();
    }
  }
}
