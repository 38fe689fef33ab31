package io.starwright.warehouse.input;

import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.TimeFormat;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Dates and timestamps in a column's {@code format} or, without one, as people commonly write them.
 */
final class TimeSpelling {

  private static final List<String> MONTHS =
      List.of(
          "january",
          "february",
          "march",
          "april",
          "may",
          "june",
          "july",
          "august",
          "september",
          "october",
          "november",
          "december");

  private static final Pattern DATE_AND_TIME =
      Pattern.compile(
          "(?<date>.*?)(?:(?:T|,?"
              + " +)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
              + " ?(?<half>[AP]M)? ?(?<offset>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?)?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern THREE_PARTS =
      Pattern.compile(
          "(\\d{1,4}|\\p{Alpha}{3,9})(?:[-/ ]|\\. ?)(\\d\\d?|\\p{Alpha}{3,9})(?:[-/ ]|[.,]"
              + " ?)(\\d{1,4})\\.?");
  private static final Pattern COMPACT = Pattern.compile("((?:19|20)\\d\\d|9999)(\\d\\d)(\\d\\d)");
  private static final DateTimeFormatter PLAIN =
      DateTimeFormatter.ofPattern("uuuu-MM-dd['T'HH:mm:ss.SSSSSS[xxx]]", Locale.ROOT);
  private static final Pattern ISO = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*");

  private final @Nullable DateTimeFormatter format;

  TimeSpelling(@Nullable TimeFormat format) {
    this.format = format == null ? null : format.parser();
  }

  Readings read(String text) {
    if (text.length() > 100) {
      return Readings.NONE;
    }
    if (format != null) {
      try {
        return Readings.certain(
            plain(
                format.parseBest(text, ZonedDateTime::from, LocalDateTime::from, LocalDate::from)));
      } catch (DateTimeException e) {
        // An ISO date means one thing only, so files from before the format was set still load.
        if (!ISO.matcher(text).matches()) {
          return Readings.NONE;
        }
      }
    }
    Matcher whole = DATE_AND_TIME.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC));
    if (!whole.matches()) {
      return Readings.NONE;
    }
    Matcher compact = COMPACT.matcher(whole.group("date"));
    Matcher date = compact.matches() ? compact : THREE_PARTS.matcher(whole.group("date"));
    if (!date.matches()) {
      return Readings.NONE;
    }
    String first = date.group(1);
    String second = date.group(2);
    String third = date.group(3);
    if (first.length() == 4 && isNumber(first)) {
      return Readings.certain(plain(first, second, third, whole));
    }
    if (third.length() != 4) {
      return third.length() == 2 ? Readings.UNSETTLED : Readings.NONE;
    }
    String dayFirst = plain(third, second, first, whole);
    String monthFirst = plain(third, first, second, whole);
    return isNumber(first) && isNumber(second)
        ? new Readings(dayFirst, monthFirst)
        : Readings.certain(dayFirst != null ? dayFirst : monthFirst);
  }

  private static boolean isNumber(String text) {
    return Character.isDigit(text.charAt(0));
  }

  private static @Nullable String plain(String year, String month, String day, Matcher time) {
    if (!isNumber(day)) {
      return null;
    }
    try {
      LocalDate date = LocalDate.of(Integer.parseInt(year), month(month), Integer.parseInt(day));
      if (time.group("hour") == null) {
        return plain(date);
      }
      int hour = Integer.parseInt(time.group("hour"));
      if (time.group("half") != null) {
        hour =
            ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                + (time.group("half").equalsIgnoreCase("PM") ? 12 : 0);
      }
      LocalDateTime local =
          date.atTime(
              hour,
              Integer.parseInt(time.group("minute")),
              Integer.parseInt(requireNonNullElse(time.group("second"), "0")),
              Integer.parseInt(
                  (requireNonNullElse(time.group("fraction"), "") + "000000000").substring(0, 9)));
      return plain(
          time.group("offset") == null
              ? local
              : local.atZone(ZoneId.of(time.group("offset").toUpperCase(Locale.ROOT))));
    } catch (DateTimeException noSuchDay) {
      return null;
    }
  }

  private static int month(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    return isNumber(word)
        ? Integer.parseInt(word)
        : IntStream.range(0, 12).filter(i -> MONTHS.get(i).startsWith(lower)).findFirst().orElse(-1)
            + 1;
  }

  private static String plain(TemporalAccessor time) {
    return PLAIN.format(time);
  }
}
