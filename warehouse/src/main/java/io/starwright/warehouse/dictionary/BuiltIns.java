package io.starwright.warehouse.dictionary;

import static io.starwright.warehouse.sql.Sql.concat;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Audit;
import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.FiscalCalendar;
import io.starwright.config.model.Screen;
import io.starwright.warehouse.dictionary.StarColumn.Role;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Descriptions of the tables and columns that Starwright adds to every star. */
final class BuiltIns {

  static final String SPECIAL_KEYS = "-1 means unknown, and -2 that there is none.";

  static final StarColumn LOAD_ID =
      housekeeping("load_id", ColumnType.INTEGER, "The load that wrote the row. See etl.loads.");

  /** The columns that every dimension has after its own. */
  static final List<StarColumn> VERSION_COLUMNS =
      List.of(
          housekeeping(
              "valid_from",
              ColumnType.TIMESTAMP,
              "When this version began to hold, in UTC. A member's first begins on 1900-01-01."),
          housekeeping(
              "valid_to",
              ColumnType.TIMESTAMP,
              "When the next version took over, in UTC. The current one has 9999-12-31."),
          housekeeping(
              "is_current", ColumnType.BOOLEAN, "Whether this is the member's latest version."),
          housekeeping(
              "is_inferred",
              ColumnType.BOOLEAN,
              "Whether this is a placeholder for a member that facts name and no source has sent."),
          housekeeping("is_deleted", ColumnType.BOOLEAN, "Whether the member has left its source."),
          LOAD_ID);

  private BuiltIns() {}

  static StarColumn housekeeping(String name, ColumnType type, String description) {
    return StarColumn.generated(name, type, Role.HOUSEKEEPING, description);
  }

  private static StarColumn attribute(String name, ColumnType type, String description) {
    return StarColumn.generated(name, type, Role.ATTRIBUTE, description);
  }

  static StarTable calendar(FiscalCalendar fiscal) {
    return dimension(
        CalendarColumn.TABLE,
        CalendarColumn.DIMENSION,
        "The calendar. It covers the whole years that facts refer to.",
        "One row for each day.",
        StarColumn.generated(
            CalendarColumn.KEY,
            ColumnType.INTEGER,
            Role.SURROGATE_KEY,
            "The day as a number, such as 20240301. " + SPECIAL_KEYS),
        Stream.of(CalendarColumn.values())
            .map(column -> attribute(column.columnName(), column.type(), describe(column, fiscal)))
            .toList());
  }

  private static String describe(CalendarColumn column, FiscalCalendar fiscal) {
    FiscalCalendar.Weeks weeks = fiscal.weeks();
    return switch (column) {
      case DATE -> "The day.";
      case YEAR -> "The calendar year.";
      case QUARTER -> "The quarter of the calendar year, from 1 to 4.";
      case MONTH -> "The month, from 1 to 12.";
      case DAY -> "The day of the month.";
      case MONTH_NAME -> "The month's name in English.";
      case YEAR_MONTH -> "The year and the month, such as 2024-03.";
      case DAY_OF_YEAR -> "The day of the year, from 1 to 366.";
      case DAY_OF_WEEK -> "The day of the week, from 1 for Monday to 7 for Sunday.";
      case DAY_NAME -> "The weekday's name in English.";
      case ISO_YEAR -> "The year that the ISO week belongs to.";
      case ISO_WEEK -> "The ISO 8601 week, from 1 to 53.";
      case IS_WEEKEND -> "Whether it is a Saturday or a Sunday.";
      case FISCAL_YEAR ->
          "The fiscal year. It starts "
              + (weeks == null ? "on 1 " : "with a whole week, about 1 ")
              + fiscal.start().getDisplayName(TextStyle.FULL, Locale.ENGLISH)
              + (fiscal.start() == Month.JANUARY
                  ? "."
                  : ", and has the number of the calendar year of its "
                      + Screen.word(fiscal.naming())
                      + ".");
      case FISCAL_QUARTER -> "The quarter of the fiscal year, from 1 to 4.";
      case FISCAL_PERIOD ->
          "The period of the fiscal year, from 1 to 12. "
              + (weeks == null
                  ? "Each is a calendar month."
                  : weeks.pattern().stream()
                      .map(String::valueOf)
                      .collect(joining("-", "Those of a quarter have ", " weeks.")));
      case FISCAL_WEEK -> "The week of the fiscal year, from 1 to 53.";
      case FISCAL_DAY_OF_YEAR -> "The day of the fiscal year, from 1.";
    };
  }

  static StarTable audit() {
    return dimension(
        Audit.TABLE,
        Audit.DIMENSION,
        "The quality of facts: which screens each has failed.",
        "One row for each set of failed screens.",
        StarColumn.generated(
            Audit.KEY,
            ColumnType.INTEGER,
            Role.SURROGATE_KEY,
            "Identifies the set. 1 is that of facts that have failed nothing."),
        Audit.COLUMNS.stream()
            .map(column -> attribute(column.getKey(), column.getValue(), ofAudit(column.getKey())))
            .toList());
  }

  private static String ofAudit(String column) {
    return switch (column) {
      case "quality_score" -> "100, less a penalty for each failed screen by its severity.";
      case "is_clean" -> "Whether the fact has failed no screen.";
      case "failed_count" -> "How many screens it has failed.";
      case "failed_screens" -> "The names of those screens.";
      case "worst_severity" -> "The highest severity among them.";
      default -> "Whether it has failed a screen of " + column.replace("fails_", "") + ".";
    };
  }

  private static StarTable dimension(
      String name,
      String subject,
      String description,
      String grain,
      StarColumn key,
      List<StarColumn> attributes) {
    return new StarTable(
        name,
        subject,
        StarTable.Kind.DIMENSION,
        description,
        grain,
        "",
        concat(List.of(key), attributes, VERSION_COLUMNS),
        List.of());
  }
}
