package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Accents;
import io.starwright.config.model.DecimalMark;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TrinoValues;
import io.starwright.warehouse.sql.TrinoValues.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Trino's SQL for reading one column of a snapshot as one field. It gives what {@link
 * PlainSpelling} would, or null.
 *
 * @param text the name of the column with its text, from which the names of its other steps follow
 */
record SnapshotValue(
    Field field, SqlColumn column, SourceTable table, PlainSpelling plain, String text) {

  private static final String DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
  private static final String LOCAL_TIME = DAY + "[T ][0-9]{2}:[0-9]{2}(:[0-9]{2}(\\.[0-9]+)?)?";
  private static final String OFFSET = "(Z|[-+][0-9]{2}(:[0-9]{2})?)";
  private static final String LIKE_THOUSANDS = "[-+]?[1-9][0-9]{0,2}\\.[0-9]{3}";

  Kind kind() {
    return Kind.of(column.type());
  }

  private String given() {
    return text + "_given";
  }

  private String value() {
    return text + "_value";
  }

  private @Nullable DecimalMark mark() {
    return field.source().decimal() != null ? field.source().decimal() : table.decimal();
  }

  boolean isUnmarkedNumber() {
    return field.type().isNumber() && mark() == null;
  }

  /**
   * The items of a select list for its text and its value in the source. Trino leaves out the one
   * that is not used.
   */
  String inputs() {
    String raw = quote(column.name());
    String trimmed =
        TrinoValues.trimmed(
            column.type().equals("VARCHAR")
                ? sql("if(regexp_like({text}, {loose}), normalize({text}, NFC), {text})")
                    .with("text", raw)
                    .with("loose", literal(Accents.LOOSE))
                    .text()
                : raw,
            column.type());
    return each(
        List.of(text, given()),
        name -> {
          String value = name.equals(text) || kind() == Kind.TEXT ? trimmed : raw;
          return (table.nulls().isEmpty()
                  ? value
                  : "if("
                      + trimmed
                      + " not in ("
                      + each(table.nulls(), Sql::literal)
                      + "), "
                      + value
                      + ")")
              + " as "
              + name;
        });
  }

  /** The item of a select list for its value, over {@link #inputs}. */
  String reading() {
    String type = field.column().type();
    String value =
        switch (field.type().kind()) {
          case TEXT -> text;
          case INTEGER ->
              switch (kind()) {
                case INTEGER -> given();
                case DECIMAL ->
                    "if("
                        + given()
                        + " = round("
                        + given()
                        + "), try_cast("
                        + given()
                        + " as bigint))";
                default ->
                    number("[-+]?[0-9]{1,19}(\\.0{1,2})?", "split_part(" + text + ", '.', 1)");
              };
          case DECIMAL ->
              kind() == Kind.INTEGER || kind() == Kind.DECIMAL
                  ? "try_cast(" + given() + " as " + type + ")"
                  : number("[-+]?[0-9]{1,38}(\\.[0-9]{1,38})?", text);
          case DOUBLE ->
              kind() == Kind.DOUBLE
                  ? "if(is_finite(" + given() + "), " + given() + ")"
                  : number("[-+]?[0-9]{1,38}(\\.[0-9]{1,38})?([eE][-+]?[0-9]{1,2})?", text);
          case BOOLEAN ->
              kind() == Kind.BOOLEAN
                  ? given()
                  : sql("case when lower({text}) in ('true', 't', '1', 'yes', 'y') then true"
                          + " when lower({text}) in ('false', 'f', '0', 'no', 'n') then false end")
                      .with("text", text)
                      .text();
          case DATE, TIMESTAMP -> time();
        };
    return "cast(" + value + " as " + type + ") as " + value();
  }

  private String is(String pattern) {
    return "regexp_like(" + text + ", " + literal("\\A(" + pattern + ")\\z") + ")";
  }

  private String number(String pattern, String digits) {
    boolean pointMisleads = mark() == DecimalMark.COMMA && kind() == Kind.TEXT;
    return sql("if({plain}, try_cast({digits} as {type}))")
        .with("plain", is(pointMisleads ? "[-+]?[0-9]{1,19}" : pattern))
        .with("digits", digits)
        .with("type", field.column().type())
        .text();
  }

  private String time() {
    String moment = "cast(" + given() + " as timestamp)";
    // DuckDB cuts a fraction off after six digits, where Trino would round it.
    String spelled = "regexp_replace(replace(" + text + ", 'T', ' '), '(\\.[0-9]{6})[0-9]+', '$1')";
    String cast = "try_cast(" + spelled + " as timestamp)";
    return switch (kind()) {
      case DATE -> inRange(plain.ofDay(field, moment));
      case LOCAL_TIME -> inRange(plain.ofLocalTime(field, moment));
      case INSTANT -> inRange(plain.ofInstant(field, inUtc(given()), inUtc(given())));
      default ->
          sql("case when {isDay} then {day} when {isLocal} then {local} when {isInstant} then"
                  + " {instant} end")
              .with("isDay", is(DAY))
              .with("day", plain.ofDay(field, cast))
              .with("isLocal", is(LOCAL_TIME))
              .with("local", plain.ofLocalTime(field, cast))
              .with("isInstant", is(LOCAL_TIME + OFFSET))
              .with(
                  "instant",
                  plain.ofInstant(
                      field,
                      inUtc(
                          "try_cast(regexp_replace("
                              + spelled
                              + ", '(:[0-9.]+[-+][0-9]{2})$', '$1:00') as timestamp(6) with time"
                              + " zone)"),
                      "try_cast(regexp_replace("
                          + spelled
                          + ", "
                          + literal(OFFSET + "$")
                          + ") as timestamp)"))
              .text();
    };
  }

  private static String inUtc(String instant) {
    return "cast(at_timezone(" + instant + ", 'UTC') as timestamp)";
  }

  private String inRange(String time) {
    return "if(year(" + given() + ") between 1 and 9999, " + time + ")";
  }

  /** True or null. Takes whether other numbers suggest that a point may separate thousands. */
  String isDoubtful(boolean mayGroupByPoints) {
    String unread = "(" + given() + " is not null and " + value() + " is null)";
    return mayGroupByPoints && isUnmarkedNumber() && kind() == Kind.TEXT
        ? "(" + unread + " or " + is(LIKE_THOUSANDS) + ")"
        : unread;
  }

  /** True of a number whose point can only be a decimal one. */
  String showsPoint() {
    return is("[-+]?[0-9]+\\.[0-9]+")
        + (kind() == Kind.TEXT ? " and not " + is(LIKE_THOUSANDS) : "");
  }

  /** The item of a select list for the field. */
  String asField() {
    return field
            .fallback()
            .map(fallback -> "coalesce(" + value() + ", " + fallback + ")")
            .orElse(value())
        + " as "
        + quote(field.name());
  }

  /** The same for its text, in which a number that has a type cannot be mistaken. */
  String asText() {
    boolean isTypedNumber =
        field.type().isNumber() && (kind() == Kind.DECIMAL || kind() == Kind.DOUBLE);
    String unmistakable =
        !isTypedNumber || mark() == DecimalMark.POINT
            ? text
            : mark() == DecimalMark.COMMA
                ? "replace(" + text + ", '.', ',')"
                : text + " || if(" + is(LIKE_THOUSANDS) + ", '0', '')";
    return unmistakable + " as " + text;
  }
}
