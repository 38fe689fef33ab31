package io.starwright.warehouse.input;

import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.DecimalMark;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Numbers as spreadsheets and people write them: grouped, with a decimal comma, or with the sign
 * elsewhere.
 */
final class NumberSpelling {

  private static final Pattern WITH_POINT = pattern(",", "\\.");
  private static final Pattern WITH_COMMA = pattern("\\.", ",");
  private static final Pattern NEGATIVE = Pattern.compile("\\(([^-+]+)\\)|([^-+]+)-");

  private NumberSpelling() {}

  private static Pattern pattern(String group, String mark) {
    String separator = "[" + group + " '’]";
    String whole =
        "\\d*|[1-9]\\d{0,2}(?:"
            + separator
            + "\\d{3}){1,12}|[1-9]\\d?(?:"
            + separator
            + "\\d\\d){1,12}"
            + separator
            + "\\d{3}";
    return Pattern.compile("([-+]?)(" + whole + ")(?:" + mark + "(\\d*))?([eE][-+]?\\d{1,3})?");
  }

  /** Reads a number, under only one convention if the model names the decimal mark. */
  static Readings read(String text, @Nullable DecimalMark mark) {
    String normal =
        text.length() > 400 ? "" : StringUtils.isAsciiPrintable(text) ? text : inAscii(text);
    Matcher negative = NEGATIVE.matcher(normal);
    String signed =
        (normal.endsWith(")") || normal.endsWith("-")) && negative.matches()
            ? "-" + requireNonNullElse(negative.group(1), negative.group(2))
            : normal;
    if (mark != null) {
      return Readings.certain(plain(signed, mark == DecimalMark.POINT ? WITH_POINT : WITH_COMMA));
    }
    return new Readings(plain(signed, WITH_POINT), plain(signed, WITH_COMMA));
  }

  /**
   * Compatibility forms cover no-break spaces and full-width digits, but would turn 10² into 102.
   */
  private static String inAscii(String text) {
    return text.codePoints().anyMatch(c -> Character.getType(c) == Character.OTHER_NUMBER)
        ? ""
        : Normalizer.normalize(text, Normalizer.Form.NFKC).replace('−', '-');
  }

  private static @Nullable String plain(String text, Pattern convention) {
    Matcher number = convention.matcher(text);
    if (!number.matches()) {
      return null;
    }
    String whole = StringUtils.getDigits(number.group(2));
    String fraction = requireNonNullElse(number.group(3), "");
    if (whole.isEmpty() && fraction.isEmpty()) {
      return null;
    }
    return new BigDecimal(
            number.group(1)
                + "0"
                + whole
                + "."
                + fraction
                + requireNonNullElse(number.group(4), ""))
        .stripTrailingZeros()
        .toPlainString();
  }
}
