package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A column as the database has it. A type that a model can have is spelled in a way that every
 * warehouse knows.
 */
public record SqlColumn(String name, String type) {

  public static final String DOUBLE = "DOUBLE PRECISION";

  private static final Pattern SHARED =
      Pattern.compile(
          "VARCHAR|BIGINT|INTEGER|BOOLEAN|DATE|TIMESTAMP|DOUBLE PRECISION|DECIMAL\\(\\d+,\\d+\\)");

  public static SqlColumn of(String name, ColumnType type) {
    return new SqlColumn(name, typeName(type));
  }

  public static SqlColumn of(Column column) {
    return of(column.name(), column.type());
  }

  /** Columns from a list such as {@code "_line bigint, _reason varchar"}. */
  public static List<SqlColumn> parse(String definitions) {
    return Stream.of(definitions.strip().split(",\\s+"))
        .map(definition -> definition.split(" ", 2))
        .map(words -> new SqlColumn(words[0], words[1].toUpperCase(Locale.ROOT)))
        .toList();
  }

  public static String typeName(ColumnType type) {
    return switch (type.kind()) {
      case TEXT -> "VARCHAR";
      case INTEGER -> "BIGINT";
      case DOUBLE -> DOUBLE;
      case DECIMAL, BOOLEAN, DATE, TIMESTAMP -> type.toString().toUpperCase(Locale.ROOT);
    };
  }

  public static List<String> namesOf(List<SqlColumn> columns) {
    return columns.stream().map(SqlColumn::name).toList();
  }

  /** A relation with these columns and no rows. */
  public static String noRows(List<SqlColumn> columns) {
    return "(select " + each(columns, column -> column.holding("null")) + " where false)";
  }

  /** An item of a select list that gives this column a value. */
  public String holding(String expression) {
    return "cast(" + expression + " as " + type + ") as " + quote(name);
  }

  /**
   * An item of a select list that gives this column the value of a plain text, or null if it has
   * none.
   */
  public String parsing(String text) {
    return "try_cast(" + text + " as " + type + ") as " + quote(name);
  }

  public String definition() {
    return quote(name) + " " + type;
  }

  /** This column in a type that every warehouse has. What has none goes as text. */
  public SqlColumn shared() {
    return SHARED.matcher(type).matches()
        ? this
        : new SqlColumn(
            name,
            switch (type) {
              case "HUGEINT", "UBIGINT" -> "DECIMAL(38,0)";
              case "TINYINT", "SMALLINT", "\"NULL\"" -> "INTEGER";
              case "FLOAT" -> DOUBLE;
              case "TIMESTAMP WITH TIME ZONE" -> "TIMESTAMP";
              default -> "VARCHAR";
            });
  }
}
