package io.starwright.warehouse.profile;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The words of a table's or a column's name, and what they hint at in English. Values alone cannot
 * tell a quantity from a small id.
 */
public record NameWords(List<String> words) {
  private static final Pattern BOUNDARY =
      Pattern.compile(
          "[^\\p{L}\\p{M}\\p{N}]+|(?<=[\\p{Ll}\\p{N}])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})");
  private static final String IDENTIFIER = "id|key|code|no|nr|num|number|ref|sku|uuid|guid";

  public static NameWords of(String name) {
    return new NameWords(
        BOUNDARY
            .splitAsStream(Normalizer.normalize(name, Normalizer.Form.NFKC))
            .filter(word -> !word.isEmpty())
            .map(word -> word.toLowerCase(Locale.ROOT))
            .toList());
  }

  public String snakeCase() {
    return String.join("_", words);
  }

  /** The words run together, so that {@code orderid} equals {@code OrderID}. */
  public String compact() {
    return String.join("", words);
  }

  /** Whether any word matches a regular expression. */
  public boolean mentions(String expression) {
    return words.stream().anyMatch(Pattern.compile(expression).asMatchPredicate());
  }

  private String last() {
    return words.isEmpty() ? "" : words.get(words.size() - 1);
  }

  public boolean isIdentifier() {
    return last().matches(IDENTIFIER + "|.{3,}(?<![aeiou]|val|liqu|hybr|sol|rap|hum)id");
  }

  /** Whether it names digits that nobody would add up, and whose next value may have a letter. */
  boolean isCode() {
    return last()
        .matches(
            "zip|(zip|post|postal|bar)code|(tele)?phone|fax|mobile|ean|isbn|iban|ssn|sku|code");
  }

  public boolean isQuantity() {
    return !isIdentifier()
        && mentions(
            "qty|quantity|units|count|amount|total|price|cost|sum|revenue|sales|profit|discount"
                + "|tax|weight|duration|size|age|stock|balance");
  }

  /** What an identifier identifies: {@code customer} for {@code customer_id}. */
  public NameWords withoutIdentifier() {
    return words.size() > 1 && last().matches(IDENTIFIER)
        ? new NameWords(words.subList(0, words.size() - 1))
        : this;
  }

  public NameWords singular() {
    if (words.isEmpty()) {
      return this;
    }
    String last = last();
    List<String> singular = new ArrayList<>(words.subList(0, words.size() - 1));
    singular.add(
        last.matches(".{0,3}|.*(ss|us|is|series|species|news)")
            ? last
            : last.matches(".*(ss|x|ch|sh|tus)es")
                ? last.replaceFirst("es$", "")
                : last.replaceFirst("(?<!mov|cook)ies$", "y").replaceFirst("s$", ""));
    return new NameWords(singular);
  }
}
