package io.starwright.config.model;

import static java.util.Objects.requireNonNullElse;

import java.text.ParsePosition;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;

/** A {@link DateTimeFormatter} pattern that a user gave for dates or timestamps. */
public record TimeFormat(String pattern) {

  /**
   * A parser that refuses days which do not exist, where the default would move them to the end of
   * the month.
   *
   * @throws IllegalArgumentException if the pattern is malformed
   */
  public DateTimeFormatter parser() {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        // Strict parsing does not resolve yyyy without an era.
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  public boolean matches(String text) {
    ParsePosition position = new ParsePosition(0);
    return parser().toFormat().parseObject(text, position) != null
        && position.getIndex() == text.length();
  }

  /** The first time in this format anywhere in a file's name. */
  public Optional<Instant> findIn(String name, ZoneId zone) {
    DateTimeFormatter parser = parser();
    for (int start = 0; start < name.length(); start++) {
      if (start > 0 && Character.isDigit(name.charAt(start - 1))) {
        continue;
      }
      ParsePosition position = new ParsePosition(start);
      if (parser.toFormat().parseObject(name, position) instanceof TemporalAccessor parsed) {
        LocalDate day = parsed.query(TemporalQueries.localDate());
        if (day != null) {
          LocalTime time =
              requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
          ZoneId stated = requireNonNullElse(parsed.query(TemporalQueries.zone()), zone);
          return Optional.of(day.atTime(time).atZone(stated).toInstant());
        }
      }
    }
    return Optional.empty();
  }
}
