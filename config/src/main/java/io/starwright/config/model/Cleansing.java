package io.starwright.config.model;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is done to a source's text before it is typed: the rules in order, then the map, then the
 * default.
 *
 * @param fallback the value that stands for null, in the plain spelling of its type
 */
public record Cleansing(List<Rule> rules, @Nullable ValueMap map, @Nullable String fallback) {

  public static final Cleansing NONE = new Cleansing(List.of(), null, null);

  /** An SQL expression with {@code {column}} in the place of a text. */
  public record Rule(String name, Snippet template) {

    public boolean hasPlaceholder() {
      return !placeholders().isEmpty();
    }

    /** The expression over a value. Braces within its strings and comments stay as they are. */
    public String applyTo(String value) {
      StringBuilder sql = new StringBuilder();
      int copied = 0;
      for (SqlWords.Word word : placeholders()) {
        sql.append(template.sql(), copied, word.start() - 1).append(value);
        copied = word.end() + 1;
      }
      return sql + template.sql().substring(copied);
    }

    private List<SqlWords.Word> placeholders() {
      return new SqlWords(template.sql())
          .words().stream()
              .filter(word -> template.sql().startsWith("{column}", word.start() - 1))
              .toList();
    }
  }

  /** Whether the text is changed before it is typed. */
  public boolean rewritesText() {
    return !rules.isEmpty() || map != null;
  }

  /** Tells it from another way to cleanse the same source column, whatever the rules now say. */
  public List<String> names() {
    return Stream.concat(rules.stream().map(Rule::name), Stream.ofNullable(map).map(ValueMap::name))
        .toList();
  }

  /** All that decides its result in a source. */
  public List<Object> substance(Input input) {
    return List.of(
        rules.stream().map(rule -> rule.template().sql()).toList(),
        map == null ? Map.of() : map.in(input),
        String.valueOf(fallback));
  }
}
