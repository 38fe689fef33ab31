package io.starwright.config.model;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names in a piece of a user's SQL. This is no parser: it only tells names from strings and
 * comments, which is enough to see which tables and columns the SQL may read.
 */
public final class SqlWords {

  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n"
              + "]*|/\\*.*?\\*/|'[^']*+'|\"((?:[^\"]++|\"\")*+)\"|([\\p{L}_][\\p{L}\\p{M}\\p{N}_]*+)|\\S",
          Pattern.DOTALL);

  /** A name, quoted or not, with its place in the text. */
  public record Word(String text, int start, int end) {}

  /** Two names joined by a dot. */
  public record Qualified(Word qualifier, Word name) {
    public boolean is(String expectedQualifier, String expectedName) {
      return qualifier.text().equalsIgnoreCase(expectedQualifier)
          && name.text().equalsIgnoreCase(expectedName);
    }
  }

  private final String text;
  private final List<Word> words = new ArrayList<>();
  private final List<Word> tokens = new ArrayList<>();

  public SqlWords(String text) {
    this.text = text;
    Matcher token = TOKEN.matcher(text);
    while (token.find()) {
      String name = token.group(1) != null ? token.group(1).replace("\"\"", "\"") : token.group(2);
      if (name != null) {
        words.add(new Word(name, token.start(), token.end()));
      }
      if (!token.group().startsWith("--") && !token.group().startsWith("/*")) {
        tokens.add(
            new Word(
                token.group(2) == null ? token.group() : token.group().toLowerCase(Locale.ROOT),
                token.start(),
                token.end()));
      }
    }
  }

  List<Word> words() {
    return List.copyOf(words);
  }

  public List<String> all() {
    return words.stream().map(Word::text).toList();
  }

  /** All but its comments and spaces, with unquoted words in lower case. */
  public List<Word> tokens() {
    return List.copyOf(tokens);
  }

  /** Whether another has the same tokens. */
  public boolean spells(SqlWords other) {
    return spelling().equals(other.spelling());
  }

  /** The texts of its tokens. */
  public List<String> spelling() {
    return tokens.stream().map(Word::text).toList();
  }

  /**
   * Whether it surely has no escape, dollar quote or nested comment, which would mislead this
   * class.
   */
  public boolean isPlain() {
    return !text.contains("\\")
        && !spelling().contains("$")
        && TOKEN
            .matcher(text)
            .results()
            .map(MatchResult::group)
            .noneMatch(token ->
                token.startsWith("/*")
                    ? token.indexOf("/*", 2) > 0
                    : token.startsWith("--") && token.strip().contains("\r"));
  }

  /** Its names, with those that dots join in one list. */
  public List<List<Word>> paths() {
    List<List<Word>> paths = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      if (i == 0
          || !text.substring(words.get(i - 1).end(), words.get(i).start()).strip().equals(".")) {
        paths.add(new ArrayList<>());
      }
      paths.get(paths.size() - 1).add(words.get(i));
    }
    return paths;
  }

  /** The paths that may be columns. Functions are left out. */
  public List<String> columns() {
    return paths().stream()
        .filter(
            path -> !text.substring(path.get(path.size() - 1).end()).stripLeading().startsWith("("))
        .map(path -> path.stream().map(Word::text).collect(joining(".")))
        .toList();
  }

  public List<Qualified> qualified() {
    List<Qualified> pairs = new ArrayList<>();
    for (List<Word> path : paths()) {
      for (int i = 1; i < path.size(); i++) {
        pairs.add(new Qualified(path.get(i - 1), path.get(i)));
      }
    }
    return pairs;
  }

  /** The columns that the SQL names through a table's name or alias, or in a {@code using} list. */
  public Set<String> columnsOf(SourceTable table) {
    List<String> handles = new ArrayList<>(List.of(table.name()));
    for (Qualified pair : qualified()) {
      if (pair.is(table.source(), table.name())) {
        words.stream()
            .filter(
                word -> word.start() >= pair.name().end() && !word.text().equalsIgnoreCase("as"))
            .findFirst()
            .ifPresent(alias -> handles.add(alias.text()));
      }
    }
    Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Qualified pair : qualified()) {
      if (handles.stream().anyMatch(pair.qualifier().text()::equalsIgnoreCase)) {
        columns.add(pair.name().text());
      }
    }
    Matcher using = Pattern.compile("(?i)\\busing\\s*\\(([^)]*)\\)").matcher(text);
    while (using.find()) {
      columns.addAll(new SqlWords(using.group(1)).all());
    }
    return columns;
  }
}
