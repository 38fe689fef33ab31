package io.starwright.routes.downstream;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Why receivers are brought up to date.
 *
 * @param loadId the load that was published or undone; null if there is none
 */
public record Occasion(Event event, @Nullable Integer loadId) {

  /** What has happened to the star. */
  public enum Event {
    LOAD,
    DECISION,
    UNDO,
    FORGET,
    RESTORE,
    /** Nothing: somebody has asked for it. */
    PUBLISH;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Occasion of(Event event) {
    return new Occasion(event, null);
  }
}
