package io.starwright.config.reading;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.TimeFormat;
import io.starwright.config.syntax.Problems;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Values that are written in the model, which must be in the one plain spelling of their type. */
final class Constants {

  private Constants() {}

  static String of(String text, String column, ColumnType type, int line, Problems problems) {
    String example =
        switch (type.kind()) {
          case TEXT -> text.isBlank() ? "N/A" : null;
          case INTEGER -> text.matches("-?\\d{1,18}") ? null : "42";
          case DECIMAL -> isNumber(text) && fits(new BigDecimal(text), type) ? null : "0.5";
          case DOUBLE -> isNumber(text) ? null : "12.50";
          case BOOLEAN -> text.matches("(?i)true|false") ? null : "true";
          case DATE -> new TimeFormat("yyyy-MM-dd").matches(text) ? null : "2024-03-01";
          case TIMESTAMP ->
              new TimeFormat("yyyy-MM-dd[ HH:mm:ss]").matches(text)
                  ? null
                  : "2024-03-01 10:00:00, in UTC";
        };
    if (example != null) {
      problems.add(
          line,
          "'" + text + "' is not a valid " + type + " for '" + column + "'",
          "write it like " + example);
    }
    return text.strip();
  }

  static boolean isNumber(String text) {
    return text.matches("-?\\d+(\\.\\d+)?");
  }

  private static boolean fits(BigDecimal number, ColumnType type) {
    return number.setScale(type.scale(), RoundingMode.HALF_UP).precision() <= type.precision();
  }
}
