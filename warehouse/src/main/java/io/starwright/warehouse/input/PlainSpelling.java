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
          case DECIMAL -> "case when not contains({text}, '_') then {cast} end";
          case DOUBLE -> "case when isfinite({cast}) and not contains({text}, '_') then {cast} end";
          case DATE, TIMESTAMP ->
              """
              case when {text} like '____-__-_____:__:__' then {local}
                when {text} like '____-__-__' then {day}
                when regexp_full_match({text}, {pattern}) then {local}
                when regexp_full_match({text}, {pattern} || '(Z|[+-]\\d\\d(:?\\d\\d)?)') then {instant} end
              """;
        };
    String instant = "make_timestamp(epoch_us(try_cast(" + text + " as timestamptz)))";
    String local = Zones.IN_WORK_AREA.toUtc(cast, sourceZone);
    String day =
        field.meaning() == Field.Meaning.END
            ? Zones.IN_WORK_AREA.toUtc("(" + cast + " + interval 1 day)", sourceZone)
            : local;
    if (field.type().equals(ColumnType.DATE)) {
      day = "cast(" + cast + " as date)";
      boolean shifts = field.meaning() == Field.Meaning.CALENDAR_DAY;
      local = shifts && !sourceZone.equals(projectZone) ? calendarDay(local) : day;
      instant = shifts ? calendarDay(instant) : day;
    }
    return sql(template)
        .with("text", text)
        .with("cast", cast)
        .with("local", local)
        .with("day", day)
        .with("instant", instant)
        .with("pattern", literal(LOCAL_TIME))
        .text();
  }

  String calendarDay(String utc) {
    return "cast(" + Zones.IN_WORK_AREA.toLocal(utc, projectZone) + " as date)";
  }

  /** True of a number such as {@code 1.234}, whose point may be a thousands separator. */
  public static String mayBeGrouped(String text) {
    return sql("({text} like '%.___' and regexp_full_match({text}, {pattern}))")
        .with("text", text)
        .with("pattern", literal("[+-]?[1-9]\\d{0,2}\\.\\d{3}"))
        .text();
  }
}
