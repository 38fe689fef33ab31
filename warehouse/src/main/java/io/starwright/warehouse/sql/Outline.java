package io.starwright.warehouse.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The tables that a generated statement names, and the relations in parentheses that they lie in.
 * That is enough to tell where each part can run, so this is no parser.
 */
public final class Outline {

  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n"
              + "]*+|/\\*.*?\\*/|\\$\\$.*?\\$\\$|(?:'[^']*+')++|(?:\"[^\"]*+\")++|[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*+|\\S",
          Pattern.DOTALL);
  private static final Set<String> BEFORE_TABLES =
      Set.of("from", "join", "into", "update", "table", "exists");

  /** A stretch of the statement that stands for rows. */
  public sealed interface Part {
    int start();

    int end();
  }

  /** A work table, by its quoted name. */
  public record Work(String name, int start, int end) implements Part {}

  /** A table of the warehouse, by its name with both parts quoted. */
  public record Stored(String name, int start, int end) implements Part {}

  /**
   * A query that follows {@code from} or {@code join}, or the whole statement.
   *
   * @param standsAlone whether it needs no parameter and no {@code with} query from outside
   */
  public record Relation(List<Part> parts, boolean standsAlone, int start, int end)
      implements Part {

    private Stream<Part> tables() {
      return parts.stream()
          .flatMap(part -> part instanceof Relation inner ? inner.tables() : Stream.of(part));
    }

    public List<String> work() {
      return tables()
          .filter(Work.class::isInstance)
          .map(part -> ((Work) part).name())
          .distinct()
          .toList();
    }

    public List<String> stored() {
      return tables()
          .filter(Stored.class::isInstance)
          .map(part -> ((Stored) part).name())
          .distinct()
          .toList();
    }
  }

  private final String text;
  private final List<MatchResult> tokens;
  private final List<String> words;
  private final Set<String> withQueries = new HashSet<>();
  private final Relation whole;
  private int next;

  public Outline(String text) {
    this.text = text;
    this.tokens = tokensOf(text);
    this.words = tokens.stream().map(MatchResult::group).toList();
    List<Part> parts = new ArrayList<>();
    Set<String> needs = new HashSet<>();
    while (next < words.size()) {
      read(parts, needs);
    }
    this.whole = new Relation(parts, needs.isEmpty(), 0, text.length());
  }

  /** Words, quoted names, literals, comments and single signs. */
  public static List<MatchResult> tokensOf(String text) {
    return TOKEN.matcher(text).results().toList();
  }

  public Relation whole() {
    return whole;
  }

  public String textOf(Part part) {
    return text.substring(part.start(), part.end());
  }

  /**
   * The statement with other text for some of its parts. Within a relation that is given none, its
   * own parts are asked about.
   */
  public String rewrite(Function<Part, Optional<String>> replacement) {
    return rewrite(whole, replacement);
  }

  private String rewrite(Relation relation, Function<Part, Optional<String>> replacement) {
    StringBuilder result = new StringBuilder();
    int copied = relation.start();
    for (Part part : relation.parts()) {
      result
          .append(text, copied, part.start())
          .append(
              replacement
                  .apply(part)
                  .orElseGet(() ->
                      part instanceof Relation inner ? rewrite(inner, replacement) : textOf(part)));
      copied = part.end();
    }
    return result.append(text, copied, relation.end()).toString();
  }

  private String word(int index) {
    return index >= 0 && index < words.size() ? words.get(index) : "";
  }

  /**
   * Reads up to the parenthesis that closes the present one, and notes what that stretch needs from
   * outside.
   */
  private void read(List<Part> parts, Set<String> needs) {
    Set<String> defined = new HashSet<>();
    while (next < words.size()) {
      int at = next++;
      String word = word(at);
      boolean isTable =
          BEFORE_TABLES.contains(word(at - 1))
              && !(word(at - 2).equals("distinct") && word(at - 3).matches("is|not"));
      if (word.equals(")")) {
        break;
      } else if (word.equals("(")) {
        boolean isRelation = isTable && !word(at - 1).equals("exists");
        List<Part> inner = isRelation ? new ArrayList<>() : parts;
        Set<String> innerNeeds = new HashSet<>();
        read(inner, innerNeeds);
        if (isRelation) {
          parts.add(
              new Relation(
                  inner, innerNeeds.isEmpty(), tokens.get(at).start(), tokens.get(next - 1).end()));
        }
        needs.addAll(innerNeeds);
      } else if (isTable && word.startsWith('"' + DuckDbDatabase.WORK_MARK)) {
        parts.add(new Work(word, tokens.get(at).start(), tokens.get(at).end()));
      } else if (isTable
          && word(at + 1).equals(".")
          && (word.startsWith("\"") || word.equals("etl"))) {
        parts.add(
            new Stored(
                quoted(word) + "." + quoted(word(at + 2)),
                tokens.get(at).start(),
                tokens.get(at + 2).end()));
      } else if (word(at + 1).equals("as")
          && (word(at + 2).equals("materialized") || word(at + 2).equals("("))) {
        withQueries.add(word);
        defined.add(word);
      } else if (word.equals("?") || (isTable && withQueries.contains(word))) {
        needs.add(word);
      }
    }
    needs.removeAll(defined);
  }

  private static String quoted(String name) {
    return name.startsWith("\"") ? name : Sql.quote(name);
  }
}
