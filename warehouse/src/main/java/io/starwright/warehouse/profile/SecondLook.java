package io.starwright.warehouse.profile;

import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.DecimalMark;
import io.starwright.config.model.Origin;
import io.starwright.config.model.TimeFormat;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.input.PlainSpelling;
import io.starwright.warehouse.input.Readings;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column's distinct values, read as a load would read them: the plain ones in SQL, and the others
 * in Java under both conventions.
 */
final class SecondLook {
  private static final PlainSpelling PLAIN = new PlainSpelling(ZoneOffset.UTC, ZoneOffset.UTC);
  private static final int PAGE = 100_000;

  private final Database database;
  private final Field field;
  private final Rows firstLook;
  private final Rows readings;

  /** An example of a value that only the usual convention reads. */
  @Nullable String usual;

  /** An example of a value that only the other convention reads. */
  @Nullable String other;

  /** An example of a value that the two read differently. */
  @Nullable String ambiguous;

  /**
   * Reads a relation of {@code value, n}.
   *
   * @param type double or timestamp, which stand for all numbers and all times
   */
  SecondLook(Database database, Rows values, ColumnType type, @Nullable DecimalMark mark) {
    this.database = database;
    this.field = field(type, null);
    this.firstLook =
        database.work(
            "first_look",
            sql("select value, n, case when not {doubtful} then {measure} end as measure from"
                    + " {values}")
                .with(
                    "doubtful",
                    type.isTime() || mark == DecimalMark.POINT
                        ? "false"
                        : mark == DecimalMark.COMMA
                            ? "contains(value, '.')"
                            : PlainSpelling.mayBeGrouped("value"))
                .with("measure", measure("value"))
                .with("values", values)
                .text());
    this.readings = readOthers(Readings.readerFor(field, mark));
    // A plain number with a decimal point gets no second look, but it is evidence too.
    if (type.isNumber() && usual == null) {
      usual =
          database
              .texts(
                  "select min(value) from "
                      + firstLook
                      + " where measure is not null and contains(value, '.')")
              .get(0);
    }
  }

  static Field field(ColumnType type, @Nullable String format) {
    return new Field(
        "value",
        type,
        new Origin.Source(List.of("value"), format == null ? null : new TimeFormat(format), null),
        Field.Meaning.AS_WRITTEN);
  }

  /** A plain spelling as a number; a time is its seconds since 1970. */
  private String measure(String text) {
    String value = PLAIN.value(field, text, PLAIN.cast(field, text));
    return field.type().isTime() ? "epoch(" + value + ")" : value;
  }

  private Rows readOthers(Function<String, Readings> reader) {
    List<SqlColumn> columns = SqlColumn.parse("spelling varchar, usual varchar, other varchar");
    Rows all = Rows.none(columns);
    for (long start = 0; start < firstLook.count(); start += PAGE) {
      List<List<@Nullable String>> page = new ArrayList<>();
      for (String spelling :
          database.texts(
              sql("select value from {values} where measure is null and rowid >= {start} and rowid"
                      + " < {end} order by value")
                  .with("values", firstLook)
                  .with("start", start)
                  .with("end", start + PAGE)
                  .text())) {
        Readings read = reader.apply(spelling);
        if (!read.equals(Readings.UNSETTLED)) {
          note(spelling, read);
          page.add(Arrays.asList(spelling, read.usual(), read.other()));
        }
      }
      if (!page.isEmpty()) {
        Rows uploaded = database.upload("readings", columns, page);
        all = all.isEmpty() ? uploaded : database.extend(all, "select * from " + uploaded);
      }
    }
    return all;
  }

  private void note(String spelling, Readings read) {
    if (Objects.equals(read.usual(), read.other())) {
      return;
    }
    if (read.other() == null) {
      usual = requireNonNullElse(usual, spelling);
    } else if (read.usual() == null) {
      other = requireNonNullElse(other, spelling);
    } else {
      ambiguous = requireNonNullElse(ambiguous, spelling);
    }
  }

  /** Whether a time format reads the spellings, judged by some of each form. */
  boolean suits(String format) {
    Function<String, Readings> reader = Readings.readerFor(field(field.type(), format), null);
    return database
        .texts(
            "select spelling from "
                + readings
                + " r where coalesce(usual, other) is not null"
                + " qualify row_number() over (partition by translate(spelling, '012345678',"
                + " '999999999')) <= 20")
        .stream()
        .allMatch(spelling -> reader.apply(spelling).usual() != null);
  }

  /** The relation of {@code value, n, plain, measure}; the measure is null if it is unreadable. */
  String underUsual() {
    return under("usual");
  }

  /** The same with a decimal comma, or with the month first. */
  String underOther() {
    return under("other");
  }

  private String under(String convention) {
    return readings.isEmpty()
        ? "(select *, value as plain from " + firstLook + ")"
        : sql("""
        (select value, n, coalesce(r.plain, value) as plain, coalesce(f.measure, r.measure) as measure
        from {first} f
        left join (select spelling, {plain} as plain, {measure} as measure from {readings}) r
          on r.spelling = f.value)
        """)
            .with("first", firstLook)
            .with("readings", readings)
            .with("plain", convention)
            .with("measure", measure(convention))
            .text();
  }

  void discard() {
    database.discard(firstLook);
    if (!readings.isEmpty()) {
      database.discard(readings);
    }
  }
}
