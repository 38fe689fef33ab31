package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.FiscalCalendar;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The built-in {@code date} dimension, which grows by whole years. */
public final class Calendar {

  private final Workspace workspace;
  private final Draft draft;
  private final Set<Integer> years = new TreeSet<>();
  private final Set<Integer> present = new HashSet<>();
  private boolean isSurveyed;
  private boolean isOutdated;

  public Calendar(Workspace workspace) {
    this.workspace = workspace;
    this.draft =
        SpecialMembers.builtIn(
            workspace,
            CalendarColumn.TABLE,
            "calendar",
            concat(
                List.of(SqlColumn.of(CalendarColumn.KEY, ColumnType.INTEGER)),
                Stream.of(CalendarColumn.values())
                    .map(column -> SqlColumn.of(column.columnName(), column.type()))
                    .toList()));
  }

  /** The key of a date, such as 20240301. */
  public static String keyOf(String date) {
    return sql("coalesce(cast(extract(year from {date}) * 10000 + extract(month from {date}) * 100"
            + " + extract(day from {date}) as bigint), {none})")
        .with("date", date)
        .with("none", SpecialMembers.NONE)
        .text();
  }

  public Draft draft() {
    return draft;
  }

  /** Whether years that stored facts refer to may be lacking, as when the schema has changed. */
  public boolean startsEmpty() {
    return draft.startsEmpty();
  }

  /**
   * Makes sure that the calendar will have the years of the keys that an expression gives for some
   * rows.
   */
  public void cover(String key, Object rows) {
    years.addAll(
        workspace
            .database()
            .list(
                sql("select distinct _key - _key % 10000 from (select {key} as _key from {rows} r)"
                        + " k where _key > 0")
                    .with("key", key)
                    .with("rows", rows)
                    .text(),
                row -> (int) (row.getLong(1) / 10_000)));
  }

  /**
   * Adds the years that are asked for and not yet there. If the fiscal calendar has changed, those
   * that are there are written again.
   */
  public void extend() {
    Database database = workspace.database();
    if (!isSurveyed) {
      survey(database);
      isSurveyed = true;
    }
    years.removeAll(present);
    if (years.isEmpty()) {
      return;
    }
    Rows fiscal =
        database.upload(
            "fiscal_days",
            SqlColumn.parse(
                "_key bigint, _year bigint, _quarter bigint, _period bigint, _week bigint, _day"
                    + " bigint"),
            years.stream()
                .flatMap(year -> LocalDate.of(year, 1, 1).datesUntil(LocalDate.of(year + 1, 1, 1)))
                .map(this::fiscalRow)
                .toList());
    Rows days =
        database.work(
            "days",
            sql("""
            select _key as date_key, {columns}, {system}
            from (select *, {date} as d from {fiscal}) calendar order by d
            """)
                .with("fiscal", fiscal)
                .with("date", dateOf("_key"))
                .with(
                    "columns",
                    each(
                        List.of(CalendarColumn.values()),
                        column -> valueOf(column) + " as " + quote(column.columnName())))
                .with("system", SpecialMembers.forAllTime())
                .text());
    if (isOutdated) {
      draft.remove(days);
    }
    draft.add(days);
    present.addAll(years);
  }

  /** Finds the stored years, and whether their fiscal columns are as the project now wants them. */
  private void survey(Database database) {
    List<List<Long>> rows =
        database.list(
            "select date_key, fiscal_year, fiscal_quarter, fiscal_period, fiscal_week,"
                + " fiscal_day_of_year from "
                + draft.stored()
                + " d",
            row ->
                List.of(
                    row.getLong(1),
                    row.getLong(2),
                    row.getLong(3),
                    row.getLong(4),
                    row.getLong(5),
                    row.getLong(6)));
    if (rows.isEmpty()) {
      draft.add(
          SpecialMembers.of(
              draft.table(),
              List.of(CalendarColumn.KEY),
              List.of("month_name", "year_month", "day_name")));
    }
    for (List<Long> row : rows) {
      if (row.get(0) > 0) {
        LocalDate date = dateOf(row.get(0));
        present.add(date.getYear());
        isOutdated |= !row.equals(fiscalRow(date));
      }
    }
    if (isOutdated) {
      workspace.findings().note(CalendarColumn.TABLE + ": takes the new fiscal calendar");
      years.addAll(present);
      present.clear();
    }
  }

  /** The date that has a key. */
  public static LocalDate dateOf(long key) {
    return LocalDate.of((int) (key / 10_000), (int) (key / 100 % 100), (int) (key % 100));
  }

  /** The same in SQL; null for the special members. */
  public static String dateOf(String key) {
    return sql("case when {key} > 0 then make_date(cast(floor({key} / 10000) as integer),"
            + " cast(floor({key} % 10000 / 100) as integer), cast({key} % 100 as integer))"
            + " end")
        .with("key", key)
        .text();
  }

  /** A date's key, and its fiscal columns in their order. */
  private List<Long> fiscalRow(LocalDate date) {
    FiscalCalendar.Day day = workspace.project().fiscalCalendar().dayOf(date);
    return LongStream.of(
            date.getYear() * 10_000L + date.getMonthValue() * 100L + date.getDayOfMonth(),
            day.year(),
            day.quarter(),
            day.period(),
            day.week(),
            day.dayOfYear())
        .boxed()
        .toList();
  }

  private static String valueOf(CalendarColumn column) {
    return switch (column) {
      case DATE -> "d";
      case YEAR -> "year(d)";
      case QUARTER -> "quarter(d)";
      case MONTH -> "month(d)";
      case DAY -> "day(d)";
      case MONTH_NAME -> "monthname(d)";
      case YEAR_MONTH -> "strftime(d, '%Y-%m')";
      case DAY_OF_YEAR -> "dayofyear(d)";
      case DAY_OF_WEEK -> "isodow(d)";
      case DAY_NAME -> "dayname(d)";
      case ISO_YEAR -> "isoyear(d)";
      case ISO_WEEK -> "week(d)";
      case IS_WEEKEND -> "isodow(d) >= 6";
      case FISCAL_YEAR -> "_year";
      case FISCAL_QUARTER -> "_quarter";
      case FISCAL_PERIOD -> "_period";
      case FISCAL_WEEK -> "_week";
      case FISCAL_DAY_OF_YEAR -> "_day";
    };
  }
}
