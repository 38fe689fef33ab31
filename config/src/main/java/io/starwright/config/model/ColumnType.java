package io.starwright.config.model;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The type of a declared column. Precision and scale are zero unless it is a decimal. */
public record ColumnType(Kind kind, int precision, int scale) {

  /** The types, without their parameters. */
  public enum Kind {
    TEXT,
    INTEGER,
    DECIMAL,
    DOUBLE,
    BOOLEAN,
    DATE,
    TIMESTAMP
  }

  public static final ColumnType TEXT = of(Kind.TEXT);
  public static final ColumnType INTEGER = of(Kind.INTEGER);
  public static final ColumnType DOUBLE = of(Kind.DOUBLE);
  public static final ColumnType BOOLEAN = of(Kind.BOOLEAN);
  public static final ColumnType DATE = of(Kind.DATE);
  public static final ColumnType TIMESTAMP = of(Kind.TIMESTAMP);

  private static final Pattern DECIMAL =
      Pattern.compile("decimal\\s*\\(\\s*(\\d{1,2})\\s*,\\s*(\\d{1,2})\\s*\\)");

  private static ColumnType of(Kind kind) {
    return new ColumnType(kind, 0, 0);
  }

  /** The type that a model's word names, if it names one. */
  public static Optional<ColumnType> parse(String word) {
    String lower = word.strip().toLowerCase(Locale.ROOT);
    Matcher decimal = DECIMAL.matcher(lower);
    if (decimal.matches()) {
      int precision = Integer.parseInt(decimal.group(1));
      int scale = Integer.parseInt(decimal.group(2));
      return precision >= 1 && precision <= 38 && scale <= precision
          ? Optional.of(new ColumnType(Kind.DECIMAL, precision, scale))
          : Optional.empty();
    }
    return Stream.of(TEXT, INTEGER, DOUBLE, BOOLEAN, DATE, TIMESTAMP)
        .filter(type -> type.toString().equals(lower))
        .findFirst();
  }

  public boolean isNumber() {
    return kind == Kind.INTEGER || kind == Kind.DECIMAL || kind == Kind.DOUBLE;
  }

  public boolean isTime() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP;
  }

  /** The type as the model spells it. */
  @Override
  public String toString() {
    String word = kind.name().toLowerCase(Locale.ROOT);
    return kind == Kind.DECIMAL ? word + "(" + precision + "," + scale + ")" : word;
  }
}
