package io.starwright.warehouse.trino;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes the everyday part of RE2's regular expressions, which DuckDB has, to Java's, which Trino
 * has.
 */
final class Patterns {

  private static final String ESCAPED_SIGN = "\\\\[\\p{Punct}&&[^<>`']]";
  private static final String IN_CLASS = "(?:[^\\[\\]\\\\&]|\\\\[dws]|" + ESCAPED_SIGN + ")";
  private static final Pattern PIECE =
      Pattern.compile(
          String.join(
              "|",
              "\\[\\^?+" + IN_CLASS + "++]",
              "(?:[*+?]|\\{\\d{1,3}(?:,\\d{0,3})?})(?![*+?{])",
              "\\((?:\\?:|(?![?*]))",
              "\\\\[dws]",
              ESCAPED_SIGN,
              "[^\\[\\]\\\\(){}*+?]|\\)"));

  /** In RE2 these have only ASCII's characters. */
  private static final Map<String, String> CLASSES =
      Map.of("\\d", "0-9", "\\w", "0-9A-Za-z_", "\\s", "\\t\\n\\f\\r ");

  private Patterns() {}

  /**
   * The pattern that finds something only in a text which the given one matches whole; empty if
   * that is not sure.
   */
  static Optional<String> wholeMatch(String pattern) {
    List<String> pieces = PIECE.matcher(pattern).results().map(MatchResult::group).toList();
    return String.join("", pieces).equals(pattern)
        ? Optional.of(
            pieces.stream().map(Patterns::translate).collect(joining("", "\\A(?:", ")\\z")))
        : Optional.empty();
  }

  private static String translate(String piece) {
    String spelledOut =
        Pattern.compile("\\\\.")
            .matcher(piece)
            .replaceAll(escape ->
                Matcher.quoteReplacement(CLASSES.getOrDefault(escape.group(), escape.group())));
    return switch (piece) {
      case "." -> "[^\\n]";
      case "^" -> "\\A";
      case "$" -> "\\z";
      default -> CLASSES.containsKey(piece) ? "[" + spelledOut + "]" : spelledOut;
    };
  }
}
