package io.starwright.warehouse.profile;

import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How strongly names say that a column refers to a table's key, from the weakest up. */
enum Kinship {
  NONE,
  /** A word in common, as {@code sell_by} has with {@code sellers}. */
  HINTED,
  /** The name of the key, such as {@code isbn}. */
  SAME_NAME,
  /** The name of the table, as in {@code billing_customer_id}. */
  NAMED;

  static Kinship of(TableProfile table, String column, TableProfile parent, String key) {
    NameWords name = NameWords.of(column);
    if (name.isQuantity()) {
      return NONE;
    }
    boolean isOwn = table.name().equals(parent.name());
    if (namesTable(column, parent, key)) {
      // A table's own name starts the names of many of its columns.
      return isOwn && name.withoutIdentifier().compact().equals(nounOf(parent)) ? NONE : NAMED;
    }
    if (isOwn) {
      return name.mentions("parent|manager|supervisor|reports|boss") ? HINTED : NONE;
    }
    if (name.compact().equals(NameWords.of(key).compact())
        && !name.compact().matches("id|key|code|no|nr|number|name|index|row")) {
      return SAME_NAME;
    }
    String noun = nounOf(parent);
    return name.words().stream().anyMatch(word -> word.length() >= 4 && noun.startsWith(word))
        ? HINTED
        : NONE;
  }

  /** Whether a name ends with that of a table, and perhaps with a word for its key. */
  static boolean namesTable(String column, TableProfile table, String key) {
    String noun = nounOf(table);
    NameWords name = NameWords.of(column);
    String endings =
        "(s|id|key|code|no|nr|num|number|ref|" + Pattern.quote(NameWords.of(key).compact()) + ")?";
    return !noun.isEmpty()
        && IntStream.range(0, name.words().size())
            .mapToObj(start -> String.join("", name.words().subList(start, name.words().size())))
            .anyMatch(
                rest -> rest.startsWith(noun) && rest.substring(noun.length()).matches(endings));
  }

  private static String nounOf(TableProfile table) {
    return NameWords.of(table.shortName().replaceFirst("(?i)^(dim|tbl|stg|raw)_", ""))
        .singular()
        .compact();
  }
}
