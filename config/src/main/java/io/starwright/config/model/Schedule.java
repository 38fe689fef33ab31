package io.starwright.config.model;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A rule by which the server starts loads.
 *
 * @param tables the tables whose sources are read; empty for all
 * @param deadline by when such a load must be published; null if nobody waits for it
 */
public record Schedule(
    String name, Trigger trigger, ZoneId zone, Set<String> tables, @Nullable Deadline deadline) {

  /** What starts a load. */
  public sealed interface Trigger {
    /** The clock. */
    record Timed(Cron cron) implements Trigger {}

    /** A file that is new or has changed. */
    record Arrival(Duration poll) implements Trigger {}
  }

  /** When a load is late. */
  public sealed interface Deadline {
    Instant after(Instant firing, ZoneId zone);

    /** A period after it was to start. */
    record Within(Duration period) implements Deadline {
      @Override
      public Instant after(Instant firing, ZoneId zone) {
        return firing.plus(period);
      }
    }

    /** The next time that the clock shows this. */
    record By(LocalTime time) implements Deadline {
      @Override
      public Instant after(Instant firing, ZoneId zone) {
        LocalDate day = LocalDate.ofInstant(firing, zone);
        Instant sameDay = day.atTime(time).atZone(zone).toInstant();
        return sameDay.isAfter(firing)
            ? sameDay
            : day.plusDays(1).atTime(time).atZone(zone).toInstant();
      }
    }
  }

  /**
   * The first time after a moment at which a load is expected. Files that arrive are expected anew
   * each day.
   */
  public Optional<Instant> expected(Instant after) {
    return trigger instanceof Trigger.Timed timed
        ? timed.cron().next(after)
        : Optional.of(LocalDate.ofInstant(after, zone).plusDays(1).atStartOfDay(zone).toInstant());
  }

  /** By when a load must be published, if the last one began at a moment. */
  public Optional<Instant> deadlineAfter(Instant lastLoad) {
    return Optional.ofNullable(deadline)
        .flatMap(limit -> expected(lastLoad).map(firing -> limit.after(firing, zone)));
  }
}
