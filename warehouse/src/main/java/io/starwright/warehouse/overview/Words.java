package io.starwright.warehouse.overview;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Figures as people read them. */
public final class Words {
  private Words() {}

  public static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** With two decimal places, or as many more as it needs. */
  public static String number(BigDecimal amount) {
    return String.format(
        Locale.ROOT, "%,." + Math.max(2, amount.stripTrailingZeros().scale()) + "f", amount);
  }

  /** A share of one, to two significant digits or to the whole percent. */
  public static String percent(double share) {
    return BigDecimal.valueOf(share * 100)
            .round(new MathContext(share < 0.995 ? 2 : 3))
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }

  public static String counted(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String duration(Duration time) {
    if (time.toMillis() < 1000) {
      return Math.max(0, time.toMillis()) + " ms";
    }
    if (time.toSeconds() < 60) {
      return String.format(
          Locale.ROOT, time.toSeconds() < 10 ? "%.1f s" : "%.0f s", time.toMillis() / 1000.0);
    }
    if (time.toHours() < 1) {
      return time.toMinutes()
          + " min"
          + (time.toMinutes() < 10 && time.toSecondsPart() > 0
              ? " " + time.toSecondsPart() + " s"
              : "");
    }
    return time.toDays() < 2
        ? time.toHours()
            + " h"
            + (time.toHours() < 10 && time.toMinutesPart() > 0
                ? " " + time.toMinutesPart() + " min"
                : "")
        : counted(time.toDays(), "day");
  }

  /** How far a moment is from now, such as {@code 3 h ago} or {@code in 5 min}. */
  public static String relative(Instant moment) {
    Duration distance = Duration.between(Instant.now(), moment);
    if (distance.abs().toSeconds() < 60) {
      return distance.isNegative() ? "just now" : "in under a minute";
    }
    String text = duration(distance.abs().truncatedTo(ChronoUnit.MINUTES));
    return distance.isNegative() ? text + " ago" : "in " + text;
  }
}
