package io.starwright.config.model;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a business divides its year.
 *
 * @param start the month in which a year starts, or near whose first day it does
 * @param weeks null if the periods are calendar months
 */
public record FiscalCalendar(Month start, Naming naming, @Nullable Weeks weeks) {

  public static final FiscalCalendar CALENDAR_YEAR =
      new FiscalCalendar(Month.JANUARY, Naming.END, null);

  /** Which calendar year gives a fiscal year its number. */
  public enum Naming {
    START,
    END
  }

  /** Which of the days that end a week also ends the year. */
  public enum YearEnd {
    /** The one that is nearest to the end of the last month, on either side. */
    NEAREST,
    /** The last one in that month. */
    LAST
  }

  /**
   * A year of 52 or 53 whole weeks.
   *
   * @param pattern the weeks in each of a quarter's three periods
   */
  public record Weeks(List<Integer> pattern, DayOfWeek lastDay, YearEnd yearEnd) {

    private LocalDate lastDayNear(LocalDate monthEnd) {
      return monthEnd
          .plusDays(yearEnd == YearEnd.NEAREST ? 3 : 0)
          .with(TemporalAdjusters.previousOrSame(lastDay));
    }

    /** The last period takes a 53rd week. */
    private int periodOf(int week) {
      int period = 0;
      for (int passed = 0; passed < week && period < 12; period++) {
        passed += pattern.get(period % pattern.size());
      }
      return period;
    }
  }

  /** A date's place in its fiscal year. All count from 1. */
  public record Day(int year, int quarter, int period, int week, int dayOfYear) {}

  public Day dayOf(LocalDate date) {
    int startYear = date.getYear() + 1;
    while (date.isBefore(firstDay(startYear))) {
      startYear--;
    }
    LocalDate first = firstDay(startYear);
    int day = (int) ChronoUnit.DAYS.between(first, date) + 1;
    int week = (day + 6) / 7;
    int period =
        weeks == null ? (int) ChronoUnit.MONTHS.between(first, date) + 1 : weeks.periodOf(week);
    int year = naming == Naming.END && start != Month.JANUARY ? startYear + 1 : startYear;
    return new Day(year, (period + 2) / 3, period, week, day);
  }

  private LocalDate firstDay(int startYear) {
    LocalDate first = LocalDate.of(startYear, start, 1);
    return weeks == null ? first : weeks.lastDayNear(first.minusDays(1)).plusDays(1);
  }
}
