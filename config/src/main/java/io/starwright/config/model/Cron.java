package io.starwright.config.model;

import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.quartz.CronExpression;

/**
 * The times of a schedule. A time that daylight saving skips falls an hour later, and one that it
 * repeats counts once.
 *
 * @param text five fields as in a crontab, or Quartz's six or seven
 */
public record Cron(String text, ZoneId zone) {
  private static final List<String> WEEKDAYS =
      List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN");
  private static final Pattern FULL_NAME =
      Pattern.compile(
          "(?i)\\b((mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august|(septem|octo|novem|decem)ber)\\b");
  private static final String NUMBERS = "(\\*|\\d+(-\\d+)?)(/\\d+)?|/\\d+";
  private static final String NAMES = "[A-Z]{3}(-[A-Z]{3})?";

  /**
   * What each of Quartz's fields may list. Quartz itself drops what it does not expect, such as all
   * but Monday of MON;FRI.
   */
  private static final List<String> ITEMS =
      List.of(
          NUMBERS,
          NUMBERS,
          NUMBERS,
          NUMBERS + "|\\?|L(-\\d+)?W?|\\d+W",
          NUMBERS + "|" + NAMES,
          NUMBERS + "|" + NAMES + "|[?L]|([A-Z]{3}|\\d)(L|#\\d)",
          NUMBERS);

  private static final Pattern WEEKDAY_NUMBER = Pattern.compile("(?<![/#\\d])[0-7](?!\\d)");

  /**
   * The same times as Quartz writes them: with seconds first, and with Sunday as day 1.
   *
   * @throws IllegalArgumentException if the text is no cron expression
   */
  public String forQuartz() {
    String[] fields =
        inQuartzOrder(
                FULL_NAME
                    .matcher(text.strip())
                    .replaceAll(name -> name.group().substring(0, 3))
                    .split("\\s+", -1))
            .split(" ", -1);
    for (int i = 0; i < fields.length; i++) {
      for (String item : fields[i].split(",", -1)) {
        if (!item.matches("(?i)" + ITEMS.get(i))) {
          throw new IllegalArgumentException(
              "'" + item + "' is none of the forms 5, 1-5, */5, MON or MON-FRI");
        }
      }
    }
    return String.join(" ", fields);
  }

  private static String inQuartzOrder(String[] fields) {
    if (fields.length == 6 || fields.length == 7) {
      return String.join(" ", fields);
    }
    if (fields.length != 5) {
      throw new IllegalArgumentException("it has " + fields.length + " fields, not five");
    }
    boolean everyWeekday = fields[4].matches("[*?]|0-7");
    if (!everyWeekday && !fields[2].matches("[*?]")) {
      throw new IllegalArgumentException("it names both days of the month and days of the week");
    }
    if (fields[4].matches(".*-.*/.*")) {
      throw new IllegalArgumentException(
          "a range of weekdays cannot have a step, so list the days");
    }
    String weekdays =
        WEEKDAY_NUMBER
            .matcher(fields[4])
            .replaceAll(number -> WEEKDAYS.get(Integer.parseInt(number.group())));
    return String.join(
        " ",
        "0",
        fields[0],
        fields[1],
        everyWeekday ? fields[2].replace('?', '*') : "?",
        fields[3],
        everyWeekday ? "?" : weekdays);
  }

  /** The first time after a moment; empty if there is none. */
  public Optional<Instant> next(Instant after) {
    if (forQuartz().split(" ", -1)[2].equals("*")) {
      return nextInEveryHour(after);
    }
    // Times are worked out on the wall clock, which has no gaps. The search starts early enough to
    // meet one that a gap has delayed.
    CronExpression times = onWallClock();
    Optional<LocalDateTime> local =
        Optional.of(LocalDateTime.ofInstant(after.minus(Duration.ofHours(2)), zone));
    while (local.isPresent() && !local.get().atZone(zone).toInstant().isAfter(after)) {
      local = next(times, local.get());
    }
    return local.map(time -> time.atZone(zone).toInstant());
  }

  /** A schedule that runs in every hour keeps its pace through the hour that occurs twice. */
  private Optional<Instant> nextInEveryHour(Instant after) {
    ZoneOffset offset = zone.getRules().getOffset(after);
    Optional<Instant> next =
        next(onWallClock(), LocalDateTime.ofInstant(after, offset))
            .map(time -> time.toInstant(offset));
    java.time.zone.ZoneOffsetTransition change = zone.getRules().nextTransition(after);
    return change == null || next.isEmpty() || next.get().isBefore(change.getInstant())
        ? next
        : next(onWallClock(), change.getDateTimeAfter().minusSeconds(1))
            .map(time -> time.toInstant(change.getOffsetAfter()));
  }

  @SuppressWarnings("JavaUtilDate") // Quartz takes nothing else.
  private static Optional<LocalDateTime> next(CronExpression times, LocalDateTime after) {
    return Optional.ofNullable(
            times.getNextValidTimeAfter(Date.from(after.toInstant(ZoneOffset.UTC))))
        .map(next -> LocalDateTime.ofInstant(next.toInstant(), ZoneOffset.UTC));
  }

  private CronExpression onWallClock() {
    try {
      CronExpression times = new CronExpression(forQuartz());
      times.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
      return times;
    } catch (ParseException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
