package io.starwright.warehouse.profile;

import static io.starwright.warehouse.sql.Sql.literal;

import java.util.regex.Pattern;

/** The words that programs and people write in place of a missing value. */
public final class NullWords {
  private static final Pattern CERTAIN = Pattern.compile("NULL|null|\\(null\\)|\\\\N|#N/A");
  private static final Pattern POSSIBLE =
      Pattern.compile("(?i)na|n/a|n\\.a\\.|nan|nat|null|none|nil|unknown|missing|-{1,3}|\\?|\\.");

  private NullWords() {}

  /** Whether it means no value where numbers or times are expected. */
  public static boolean isPossible(String value) {
    return isCertain(value) || POSSIBLE.matcher(value).matches();
  }

  /** Whether it means no value even among texts. */
  public static boolean isCertain(String value) {
    return CERTAIN.matcher(value).matches();
  }

  /** The same as {@link #isPossible}, in SQL. */
  static String condition(String text) {
    return "regexp_full_match("
        + text
        + ", "
        + literal(CERTAIN.pattern() + "|" + POSSIBLE.pattern())
        + ")";
  }
}
