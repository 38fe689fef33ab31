package io.starwright.warehouse.matching;

import static io.starwright.warehouse.matching.Standardizer.withoutSpaces;
import static io.starwright.warehouse.sql.Sql.sql;

/** How alike two texts in one byte a character are, as SQL. */
final class Similarity {
  private Similarity() {}

  /**
   * How many characters must be added, dropped, changed or exchanged with a neighbour. DuckDB's
   * function for that is slow, so it is asked only where an exchange would make a difference.
   */
  static String edits(String left, String right) {
    return sql("""
    case when strlen({left}) <> strlen({right}) or {left} = {right} then levenshtein({left}, {right})
         when mismatches({left}, {right}) = 1 then 1
         when mismatches({left}, {right}) = 2 then damerau_levenshtein({left}, {right})
         else levenshtein({left}, {right}) end
    """)
        .with("left", left)
        .with("right", right)
        .text();
  }

  static String sortedWords(String words) {
    return "array_to_string(list_sort(string_split(" + words + ", ' ')), '')";
  }

  static String digits(String words) {
    return "regexp_replace(" + words + ", '[^0-9]+', '', 'g')";
  }

  /**
   * The score of two values that are not equal: the share of the longer that needs no edit, with
   * the words as they come or sorted. Another number is another thing, however few digits differ,
   * so it halves the score.
   */
  static String ofUnequal(String left, String right) {
    return sql("""
    (1 - greatest(1, least(
           damerau_levenshtein({a}, {b}),
           case when contains({left}, ' ') and contains({right}, ' ') then levenshtein({sortedA}, {sortedB}) end))
         / greatest(strlen({a}), strlen({b})))
    * case when {digitsA} = {digitsB} then 1 else 0.5 end
    """)
        .with("left", left)
        .with("right", right)
        .with("a", withoutSpaces(left))
        .with("b", withoutSpaces(right))
        .with("sortedA", sortedWords(left))
        .with("sortedB", sortedWords(right))
        .with("digitsA", digits(left))
        .with("digitsB", digits(right))
        .text();
  }
}
