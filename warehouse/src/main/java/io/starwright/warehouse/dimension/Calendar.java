package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The built-in {@code date} dimension, which grows by whole years. */
public final class Calendar {

  private final Workspace workspace;
  private final Draft draft;
  private final Set<Integer> years = new TreeSet<>();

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

  /** Adds the years that are asked for and not yet there. */
  public void extend() {
    Database database = workspace.database();
    List<Integer> present =
        database.list(
            "select distinct coalesce(year, 0) from " + draft.stored() + " d",
            row -> row.getInt(1));
    if (present.isEmpty()) {
      draft.add(
          SpecialMembers.of(
              draft.table(),
              List.of(CalendarColumn.KEY),
              List.of("month_name", "year_month", "day_name")));
    }
    present.forEach(years::remove);
    if (!years.isEmpty()) {
      draft.add(
          database.work(
              "days",
              sql("""
              select {key} as date_key, {columns}, {system}
              from (select make_date(y, 1, 1) + cast(n as integer) as d, y from (values {years}) years(y), range(366) days(n)) calendar
              where year(d) = y order by d
              """)
                  .with("key", keyOf("d"))
                  .with("years", each(years, year -> "(" + year + ")"))
                  .with(
                      "columns",
                      each(
                          List.of(CalendarColumn.values()),
                          column -> valueOf(column) + " as " + quote(column.columnName())))
                  .with("system", SpecialMembers.forAllTime())
                  .text()));
    }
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
    };
  }
}
