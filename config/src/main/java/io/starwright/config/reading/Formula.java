package io.starwright.config.reading;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A measure's SQL, less its spacing, comments, quotes around names and letter case. Strings stay as
 * they are.
 *
 * @param computed the SQL of each computed column of its fact, by name in lower case
 */
record Formula(List<String> tokens, Map<String, String> computed) {

  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n]*|/\\*.*?\\*/|'[^']*+'|\"[^\"]*+\"|[\\p{L}\\p{M}\\p{N}_]++|\\S", Pattern.DOTALL);

  static Formula of(String sql, Map<String, String> computed) {
    return new Formula(
        withoutOuterBrackets(
            TOKEN
                .matcher(sql)
                .results()
                .map(MatchResult::group)
                .filter(token -> !token.startsWith("--") && !token.startsWith("/*"))
                .map(token ->
                    token.startsWith("'")
                        ? token
                        : token.replace("\"", "").toLowerCase(Locale.ROOT))
                .toList()),
        computed);
  }

  /**
   * Whether both say the same: in full, or word for word. A column that only one of the facts
   * computes is taken on trust, since nothing says how the other's source arrives at it.
   */
  boolean agreesWith(Formula other) {
    return inFull().equals(other.inFull())
        || (tokens.equals(other.tokens)
            && tokens.stream()
                .filter(name -> computed.containsKey(name) && other.computed.containsKey(name))
                .allMatch(name -> column(name).agreesWith(other.column(name))));
  }

  /** The computed columns that it reads, itself or through others. */
  Set<String> computedColumns() {
    Set<String> names = new LinkedHashSet<>();
    for (String token : tokens) {
      if (computed.containsKey(token)) {
        names.add(token);
        names.addAll(column(token).computedColumns());
      }
    }
    return names;
  }

  /** A column's formula does not see the column, so one that reads itself comes to an end. */
  private Formula column(String name) {
    Map<String, String> others = new HashMap<>(computed);
    return of(requireNonNull(others.remove(name)), others);
  }

  /** With each computed column's formula in its place. */
  private List<String> inFull() {
    List<String> full = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      String before = i == 0 ? "(" : tokens.get(i - 1);
      String after = i == tokens.size() - 1 ? ")" : tokens.get(i + 1);
      if (!computed.containsKey(tokens.get(i)) || before.equals(".") || after.matches("[.(]")) {
        full.add(tokens.get(i));
        continue;
      }
      List<String> formula = column(tokens.get(i)).inFull();
      if (formula.size() == 1 || (before.equals("(") && after.equals(")"))) {
        full.addAll(formula);
      } else {
        full.add("(");
        full.addAll(formula);
        full.add(")");
      }
    }
    return full;
  }

  private static List<String> withoutOuterBrackets(List<String> tokens) {
    int depth = 0;
    for (int i = 0; i < tokens.size() - 1; i++) {
      depth += tokens.get(i).equals("(") ? 1 : tokens.get(i).equals(")") ? -1 : 0;
      if (depth == 0) {
        return tokens;
      }
    }
    return tokens.size() > 2 ? withoutOuterBrackets(tokens.subList(1, tokens.size() - 1)) : tokens;
  }
}
