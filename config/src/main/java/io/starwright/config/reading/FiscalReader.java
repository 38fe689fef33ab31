package io.starwright.config.reading;

import io.starwright.config.model.FiscalCalendar;
import io.starwright.config.syntax.Entry;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.stream.Stream;

/** Reads {@code fiscal_calendar}. */
final class FiscalReader {

  private FiscalReader() {}

  static FiscalCalendar read(Entry entry, TableReader tables) {
    if (!entry.get("weeks").isWritten()) {
      Stream.of("week_ends", "year_ends").forEach(name -> tables.refuse(entry.get(name), "weeks"));
    }
    return new FiscalCalendar(
        entry.get("starts").choiceOr(Month.JANUARY),
        entry.get("named_by").choiceOr(FiscalCalendar.Naming.END),
        entry
            .get("weeks")
            .text()
            .map(pattern ->
                new FiscalCalendar.Weeks(
                    Stream.of(pattern.split("-", -1)).map(Integer::valueOf).toList(),
                    entry.get("week_ends").choiceOr(DayOfWeek.SATURDAY),
                    entry.get("year_ends").choiceOr(FiscalCalendar.YearEnd.NEAREST)))
            .orElse(null));
  }
}
