package io.starwright.warehouse.modelling;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.text.WordUtils;
import tools.jackson.databind.json.JsonMapper;

/** Builds YAML with comments, which no library writes where a person would put them. */
final class Yaml {
  private static final int WIDTH = 110;
  private static final JsonMapper JSON = new JsonMapper();
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:null|true|false)$)\\p{L}([\\p{L}\\p{N}_./ -]*[\\p{L}\\p{N}_])?");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF]");

  private final StringBuilder text = new StringBuilder();

  /** A user's text as a value. A model has no escape for what looks like a variable, but this. */
  static String scalar(String value) {
    return withVariables(inert(value));
  }

  static String inert(String value) {
    return value.replace("${", "${STARWRIGHT_DOLLAR:-$}{");
  }

  /** A value whose variables are meant. */
  static String withVariables(String value) {
    if (value.contains("\"") && !UNPRINTABLE.matcher(value).find()) {
      return "'" + value.replace("'", "''") + "'";
    }
    return PLAIN.matcher(value).matches()
        ? value
        : UNPRINTABLE
            .matcher(JSON.writeValueAsString(value))
            .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  static String list(Collection<String> values) {
    return values.stream().map(Yaml::scalar).collect(joining(", ", "[", "]"));
  }

  /** Takes values that are YAML already. */
  static String mapping(Map<String, String> settings) {
    return settings.entrySet().stream()
        .map(setting -> scalar(setting.getKey()) + ": " + setting.getValue())
        .collect(joining(", ", "{ ", " }"));
  }

  Yaml line(int depth, String line) {
    text.append(line.isEmpty() ? "" : "  ".repeat(depth)).append(line).append('\n');
    return this;
  }

  Yaml comment(int depth, String comment) {
    WordUtils.wrap(UNPRINTABLE.matcher(comment).replaceAll(" "), WIDTH - 2 * depth, "\n", false)
        .lines()
        .forEach(part -> line(depth, "# " + part));
    return this;
  }

  /** A setting with several lines, as a block unless they hold what a block cannot. */
  Yaml block(int depth, String name, List<String> lines) {
    if (lines.stream().anyMatch(UNPRINTABLE.asPredicate())) {
      return line(depth, name + ": " + scalar(String.join("\n", lines)));
    }
    line(depth, name + ": |");
    lines.forEach(part -> line(depth + 1, inert(part)));
    return this;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
