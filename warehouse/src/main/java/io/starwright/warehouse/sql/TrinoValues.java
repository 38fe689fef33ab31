package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.sql;

/** Trino's SQL for the text that a source's value has when it comes through JDBC. */
public final class TrinoValues {

  /** What the reader of delimited text takes for space at the edge of a value. */
  private static final String SPACES =
      "U&' \\0000\\0009\\000A\\000B\\000C\\000D\\001A\\001C\\001D\\001E\\001F\\00A0\\1680\\2000\\2001"
          + "\\2002\\2003\\2004\\2005\\2006\\2007\\2008\\2009\\200A\\200B\\2028\\2029\\202F\\205F\\3000\\FEFF'";

  /** Java's text of a floating-point number, with its exponent written out. */
  private static final String WITHOUT_EXPONENT =
      """
      transform(array[format('%s', {value})], s -> if(strpos(s, 'E') = 0, s,
        if(s like '-%', '-', '') || transform(
          array[cast(row(regexp_replace(s, '[-.]|E.*'), cast(split_part(s, 'E', 2) as integer) + 1) as row(digits varchar, point integer))],
          n -> case when n.point <= 0 then rpad('0.', 2 - n.point, '0') || n.digits
            when n.point >= length(n.digits) then rpad(n.digits, n.point, '0')
            else substr(n.digits, 1, n.point) || '.' || substr(n.digits, n.point + 1) end)[1]))[1]
      """;

  /** The kinds of value that are read without a detour through text. */
  public enum Kind {
    INTEGER,
    DECIMAL,
    DOUBLE,
    BOOLEAN,
    DATE,
    LOCAL_TIME,
    INSTANT,
    TEXT;

    /** Takes a type in Trino's spelling. One that Iceberg could not hold as it is, is text. */
    public static Kind of(String type) {
      return switch (type.replaceFirst("^(decimal)\\(.*\\)|^(timestamp)\\([0-6]\\)", "$1$2")) {
        case "tinyint", "smallint", "integer", "bigint" -> INTEGER;
        case "decimal" -> DECIMAL;
        case "double" -> DOUBLE;
        case "boolean" -> BOOLEAN;
        case "date" -> DATE;
        case "timestamp" -> LOCAL_TIME;
        case "timestamp with time zone" -> INSTANT;
        default -> TEXT;
      };
    }
  }

  private TrinoValues() {}

  /** A value's text, trimmed, and null if it is empty. */
  public static String trimmed(String value, String type) {
    return Kind.of(type) == Kind.TEXT
        ? "nullif(trim(" + text(value, type) + ", " + SPACES + "), '')"
        : text(value, type);
  }

  public static String text(String value, String type) {
    return sql(switch (type.replaceFirst("(?s)\\(.*\\)", "")) {
          case "double", "real" -> "if({value} is not null, " + WITHOUT_EXPONENT.strip() + ")";
          case "timestamp" -> withoutZeros("{value}");
          case "timestamp with time zone" ->
              "(replace("
                  + withoutZeros("cast(at_timezone({value}, 'UTC') as timestamp(12))")
                  + ", ' ', 'T') || 'Z')";
          case "varbinary" -> "lower(to_hex({value}))";
          case "json", "array", "map", "row" -> "json_format(cast({value} as json))";
          default -> "cast({value} as varchar)";
        })
        .with("value", value)
        .text();
  }

  private static String withoutZeros(String timestamp) {
    return "regexp_replace(cast(" + timestamp + " as varchar), '(\\.\\d*[1-9])0+$|\\.0+$', '$1')";
  }
}
