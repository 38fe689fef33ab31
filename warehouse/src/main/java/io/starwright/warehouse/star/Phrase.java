package io.starwright.warehouse.star;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.SqlWords;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * SQL that is understood whole: it has only known syntax, functions that depend on nothing but
 * their arguments, and the pieces named here. Its pieces keep their order and parentheses, so it is
 * the database that decides what binds to what.
 */
public record Phrase(List<Piece> pieces) {

  public static final Phrase EMPTY = new Phrase(List.of());

  /** What makes a call a window function. */
  public static final Outside OVER = new Outside("over");

  /** A stretch of SQL. */
  public sealed interface Piece {
    String sql();
  }

  /** A keyword, an operator or a literal. */
  public record Syntax(String sql) implements Piece {}

  /** The same for one that reads the clock, or other rows than those of its group. */
  public record Outside(String sql) implements Piece {}

  /** A column or an alias. */
  public record Name(String sql) implements Piece {
    public List<String> parts() {
      return new SqlWords(sql).all();
    }
  }

  /** A call of an aggregate function. */
  public record Call(String function, boolean isDistinct, Phrase arguments, Phrase filter)
      implements Piece {
    @Override
    public String sql() {
      return text(function, isDistinct, arguments.sql(), filter.sql());
    }

    public static String text(
        String function, boolean isDistinct, String arguments, String filter) {
      return function
          + "("
          + (isDistinct ? "distinct " : "")
          + arguments
          + ")"
          + (filter.isEmpty() ? "" : " filter (where " + filter + ")");
    }
  }

  /**
   * A {@code case} with one {@code when}.
   *
   * @param otherwise the SQL of its {@code else}, which is "null" if it has none
   */
  public record Choice(Phrase condition, Phrase value, String otherwise) {}

  public String sql() {
    return sql(Name::sql, Call::sql);
  }

  /** Its text, with other text in the place of names and calls. */
  public String sql(Function<Name, String> names, Function<Call, String> calls) {
    return pieces.stream()
        .map(piece ->
            piece instanceof Name name
                ? names.apply(name)
                : piece instanceof Call call ? calls.apply(call) : piece.sql())
        .collect(joining(" "));
  }

  /** Its pieces of one kind, leaving aside those inside calls. */
  public <T extends Piece> List<T> all(Class<T> kind) {
    return pieces.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** The name that is all of it. */
  public Optional<Name> asName() {
    return pieces.size() == 1 ? all(Name.class).stream().findFirst() : Optional.empty();
  }

  /** The {@code case} that is all of it. */
  public Optional<Choice> asChoice() {
    List<Integer> marks =
        IntStream.range(0, pieces.size())
            .filter(i ->
                pieces.get(i) instanceof Syntax word
                    && word.sql().matches("case|when|then|else|end"))
            .boxed()
            .toList();
    String shape = marks.stream().map(i -> pieces.get(i).sql()).collect(joining(" "));
    if (!shape.matches("case when then( else)? end")
        || marks.get(1) != 1
        || marks.get(marks.size() - 1) != pieces.size() - 1) {
      return Optional.empty();
    }
    IntFunction<Phrase> after = i -> new Phrase(pieces.subList(marks.get(i) + 1, marks.get(i + 1)));
    return Optional.of(
        new Choice(
            after.apply(1),
            after.apply(2),
            shape.contains("else") ? after.apply(3).sql() : "null"));
  }

  /** Whether it is one piece, an equals sign and another. */
  public boolean isEquality() {
    return pieces.size() == 3 && pieces.get(1).equals(new Syntax("="));
  }

  /** The conditions that must all hold for this one to. */
  public List<Phrase> conjuncts() {
    List<Phrase> terms = new ArrayList<>();
    int start = 0;
    int depth = 0;
    int openRanges = 0;
    boolean isEnclosed = pieces.size() > 2;
    for (int i = 0; i < pieces.size(); i++) {
      String word = pieces.get(i) instanceof Syntax syntax ? syntax.sql() : "";
      depth += word.matches("\\(|case") ? 1 : word.matches("\\)|end") ? -1 : 0;
      isEnclosed &= i == 0 ? word.equals("(") : depth > 0 || i == pieces.size() - 1;
      if (depth == 0 && word.equals("or")) {
        return List.of(this);
      } else if (depth == 0 && word.equals("between")) {
        openRanges++;
      } else if (depth == 0 && word.equals("and") && openRanges > 0) {
        openRanges--;
      } else if (depth == 0 && word.equals("and")) {
        terms.addAll(new Phrase(pieces.subList(start, i)).conjuncts());
        start = i + 1;
      }
    }
    if (start == 0) {
      return isEnclosed
          ? new Phrase(pieces.subList(1, pieces.size() - 1)).conjuncts()
          : List.of(this);
    }
    terms.addAll(new Phrase(pieces.subList(start, pieces.size())).conjuncts());
    return List.copyOf(terms);
  }
}
