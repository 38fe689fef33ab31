package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.Zones;
import java.time.ZoneId;

/**
 * Reads the plain spellings of each type in SQL: ISO dates, and numbers with at most a decimal
 * point. Anything else gives null. DuckDB's own casts are too forgiving to be trusted alone: they
 * take {@code 1.5} as an integer and drop a timestamp's offset.
 */
public record PlainSpelling(ZoneId sourceZone, ZoneId projectZone) {

  private static final String LOCAL_TIME =
      "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?";

  static final String LIKE_THOUSANDS = "[+-]?[1-9]\\d{0,2}\\.\\d{3}";

  /** The first step: a cast that {@link #value} then vouches for. */
  public String cast(Field field, String text) {
    return field.type().equals(ColumnType.TEXT)
        ? text
        : "try_cast("
            + text
            + " as "
            + (field.type().isTime() ? "timestamp" : SqlColumn.typeName(field.type()))
            + ")";
  }

  public String value(Field field, String text, String cast) {
    String template =
        switch (field.type().kind()) {
          case TEXT, BOOLEAN -> "{cast}";
          case INTEGER ->
              "case when cast({cast} as varchar) = {text} then {cast} when"
                  + " regexp_full_match({text}, '[+-]?\\d+(\\.0)?') then {cast} end";
          // With an exponent, the cast to a narrow decimal can lose digits.
          case DECIMAL ->
              "case when not (contains({text}, '_') or contains({text}, 'e') or contains({text},"
                  + " 'E')) then {cast} end";
          case DOUBLE -> "case when isfinite({cast}) and not contains({text}, '_') then {cast} end";
          case DATE, TIMESTAMP ->
              """
              case when {text} like '____-__-_____:__:__' then {local}
                when {text} like '____-__-__' then {day}
                when regexp_full_match({text}, {pattern}) then {local}
                when regexp_full_match({text}, {pattern} || '(Z|[+-]\\d\\d(:?\\d\\d)?)') then {instant} end
              """;
        };
    return sql(template)
        .with("text", text)
        .with("cast", cast)
        .with("local", ofLocalTime(field, cast))
        .with("day", ofDay(field, cast))
        .with(
            "instant",
            ofInstant(
                field, "make_timestamp(epoch_us(try_cast(" + text + " as timestamptz)))", cast))
        .with("pattern", literal(LOCAL_TIME))
        .text();
  }

  /** A field's value where the source has a date, given as its midnight. */
  String ofDay(Field field, String midnight) {
    return field.type().equals(ColumnType.DATE)
        ? dateOf(midnight)
        : Zones.IN_WORK_AREA.toUtc(
            field.meaning() == Field.Meaning.END
                ? "(" + midnight + " + interval '1' day)"
                : midnight,
            sourceZone);
  }

  /** The same where it has a time on its wall clock. */
  String ofLocalTime(Field field, String local) {
    boolean keepsDay =
        field.meaning() != Field.Meaning.CALENDAR_DAY || sourceZone.equals(projectZone);
    return field.type().equals(ColumnType.DATE) && keepsDay
        ? dateOf(local)
        : ofMoment(field, Zones.IN_WORK_AREA.toUtc(local, sourceZone));
  }

  /**
   * The same where it has a time with an offset.
   *
   * @param local the time as it is written, without its offset
   */
  String ofInstant(Field field, String utc, String local) {
    return field.type().equals(ColumnType.DATE) && field.meaning() != Field.Meaning.CALENDAR_DAY
        ? dateOf(local)
        : ofMoment(field, utc);
  }

  private String ofMoment(Field field, String utc) {
    return field.type().equals(ColumnType.DATE) ? calendarDay(utc) : utc;
  }

  private static String dateOf(String time) {
    return "cast(" + time + " as date)";
  }

  String calendarDay(String utc) {
    return "cast(" + Zones.IN_WORK_AREA.toLocal(utc, projectZone) + " as date)";
  }

  /** True of a number such as {@code 1.234}, whose point may be a thousands separator. */
  public static String mayBeGrouped(String text) {
    return sql("({text} like '%.___' and regexp_full_match({text}, {pattern}))")
        .with("text", text)
        .with("pattern", literal(LIKE_THOUSANDS))
        .text();
  }
}
