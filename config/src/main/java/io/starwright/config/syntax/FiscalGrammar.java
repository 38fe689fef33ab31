package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.choice;
import static io.starwright.config.syntax.Shapes.optional;
import static io.starwright.config.syntax.Shapes.section;

import io.starwright.config.model.FiscalCalendar;
import io.starwright.config.syntax.Shape.Setting;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;

/** The part of the {@link Grammar} that describes the fiscal calendar. */
final class FiscalGrammar {

  static final Setting CALENDAR =
      optional(
          "fiscal_calendar",
          section(
              "fiscal calendar",
              optional(
                  "starts",
                  choice(Month.values()),
                  "The month in which a fiscal year starts. Default: january."),
              optional(
                  "named_by",
                  choice(FiscalCalendar.Naming.values()),
                  "Whether a year has the number of the calendar year of its start or of its end."
                      + " Default: end."),
              optional(
                  "weeks",
                  new Shape.Choice(List.of("4-4-5", "4-5-4", "5-4-4")),
                  "The weeks in each period of a quarter. Default: periods are calendar months."),
              optional(
                  "week_ends",
                  choice(DayOfWeek.values()),
                  "With weeks: the last day of a week. Default: saturday."),
              optional(
                  "year_ends",
                  choice(FiscalCalendar.YearEnd.values()),
                  "With weeks: whether a year ends on the week_ends day that is nearest to the end"
                      + " of its last month, or on the last one in it. Default: nearest.")),
          "How dim_date's fiscal columns divide the year. Default: as the calendar does.");

  private FiscalGrammar() {}
}
