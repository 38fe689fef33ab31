package io.starwright.config.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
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

  public SqlWords(String text) {
    this.text = text;
    Matcher token = TOKEN.matcher(text);
    while (token.find()) {
      String name = token.group(1) != null ? token.group(1).replace("\"\"", "\"") : token.group(2);
      if (name != null) {
        words.add(new Word(name, token.start(), token.end()));
      }
    }
  }

  List<Word> words() {
    return List.copyOf(words);
  }

  public List<String> all() {
    return words.stream().map(Word::text).toList();
  }

  /** The names that may be columns, with dots joining those of a path. Functions are left out. */
  public List<String> columns() {
    List<String> paths = new ArrayList<>();
    String path = "";
    for (Word word : words) {
      path += word.text();
      String rest = text.substring(word.end()).stripLeading();
      if (rest.startsWith(".")) {
        path += ".";
      } else {
        if (!rest.startsWith("(")) {
          paths.add(path);
        }
        path = "";
      }
    }
    return paths;
  }

  public List<Qualified> qualified() {
    List<Qualified> pairs = new ArrayList<>();
    for (int i = 1; i < words.size(); i++) {
      if (text.substring(words.get(i - 1).end(), words.get(i).start()).strip().equals(".")) {
        pairs.add(new Qualified(words.get(i - 1), words.get(i)));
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
