package io.starwright.warehouse.input;

import java.util.regex.Pattern;

/**
 * How a number that has a type is written, so as not to be mistaken for one that somebody has
 * spelled.
 */
public enum NumberStyle {
  /** As it is: its text is what is read. */
  PLAIN,
  /** With a fourth decimal where it has three, which could pass for a group of thousands. */
  UNMISTAKABLE,
  /** With the decimal comma that the model expects of the column. */
  COMMA;

  private static final Pattern LIKE_THOUSANDS = Pattern.compile(PlainSpelling.LIKE_THOUSANDS);

  public String write(String number) {
    return switch (this) {
      case PLAIN -> number;
      case COMMA -> number.replace('.', ',');
      case UNMISTAKABLE ->
          number.length() > 4
                  && number.charAt(number.length() - 4) == '.'
                  && LIKE_THOUSANDS.matcher(number).matches()
              ? number + "0"
              : number;
    };
  }

  /** The same for the expression of a number's text. */
  String writeInSql(String number) {
    return switch (this) {
      case PLAIN -> number;
      case COMMA -> "replace(" + number + ", '.', ',')";
      case UNMISTAKABLE ->
          number + " || case when " + PlainSpelling.mayBeGrouped(number) + " then '0' else '' end";
    };
  }
}
