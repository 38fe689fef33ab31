package io.starwright.routes.source;

import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Place;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;

/** A value of a watermark column. */
sealed interface Mark {
  Duration USUAL_LOOK_BACK = Duration.ofHours(1);
  long USUAL_LOOK_BACK_IDS = 1000;

  /** Orders the marks of one column. */
  BigDecimal rank();

  /** Its text, which {@link #parse} reads. */
  String text();

  /**
   * The condition on a column that brings every row which may have been missed when this was the
   * highest.
   */
  String window(String column, Place.Watermark settings, SourceDialect dialect, ZoneId zone);

  /** This mark or, if it is later, that of a moment. */
  Mark notAfter(Instant moment, ZoneId zone);

  /** The mark that a value stands for; empty if it is neither a number nor a time. */
  static Optional<Mark> parse(String value) {
    String text = value.strip().replaceFirst(" ", "T");
    try {
      if (text.matches("-?\\d+(\\.\\d+)?")) {
        return Optional.of(new Id(new BigDecimal(text)));
      }
      if (text.matches(".*T.*(Z|[-+]\\d\\d(:\\d\\d)?)")) {
        return Optional.of(
            new Time(
                LocalDateTime.ofInstant(
                    OffsetDateTime.parse(text.replaceFirst("([-+]\\d\\d)$", "$1:00")).toInstant(),
                    ZoneOffset.UTC),
                true));
      }
      return Optional.of(
          new Time(
              text.contains("T") ? LocalDateTime.parse(text) : LocalDate.parse(text).atStartOfDay(),
              false));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** A number. */
  record Id(BigDecimal rank) implements Mark {
    @Override
    public String text() {
      return rank.toPlainString();
    }

    @Override
    public String window(
        String column, Place.Watermark settings, SourceDialect dialect, ZoneId zone) {
      return dialect.notBelow(
          column,
          rank.subtract(
                  BigDecimal.valueOf(
                      requireNonNullElse(settings.lookBackIds(), USUAL_LOOK_BACK_IDS)))
              .toPlainString());
    }

    @Override
    public Mark notAfter(Instant moment, ZoneId zone) {
      return this;
    }
  }

  /** A time: in UTC if it is an instant, and else on the source's wall clock. */
  record Time(LocalDateTime time, boolean isInstant) implements Mark {
    @Override
    public BigDecimal rank() {
      return BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.UTC));
    }

    @Override
    public String text() {
      return time + (isInstant ? "Z" : "");
    }

    /** Whole seconds, and "at or after", lose no row to a tie or to a digit that one side drops. */
    @Override
    public String window(
        String column, Place.Watermark settings, SourceDialect dialect, ZoneId zone) {
      Duration lookBack = requireNonNullElse(settings.lookBack(), USUAL_LOOK_BACK);
      LocalDateTime start = time.minus(lookBack).truncatedTo(ChronoUnit.SECONDS);
      // A wall clock that is set back gives later rows earlier times, and one that is set forward
      // shortens the window.
      ZoneOffsetTransition change =
          isInstant
              ? null
              : zone.getRules().nextTransition(start.minusHours(2).atZone(zone).toInstant());
      Duration doubt =
          isInstant
              ? dialect.zoneDoubt()
              : change != null && change.getDateTimeBefore().isBefore(time.plusHours(2))
                  ? change.getDuration().abs()
                  : Duration.ZERO;
      LocalDateTime bound = start.minus(doubt);
      // A column of dates has the time of midnight, and must not lose the day before to a late
      // commit.
      return dialect.notBefore(
          column,
          time.toLocalTime().equals(LocalTime.MIDNIGHT)
              ? bound.truncatedTo(ChronoUnit.DAYS)
              : bound);
    }

    @Override
    public Mark notAfter(Instant moment, ZoneId zone) {
      LocalDateTime limit = LocalDateTime.ofInstant(moment, isInstant ? ZoneOffset.UTC : zone);
      return time.isAfter(limit) ? new Time(limit, isInstant) : this;
    }
  }
}
