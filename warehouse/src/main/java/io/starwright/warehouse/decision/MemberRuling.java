package io.starwright.warehouse.decision;

import io.starwright.config.model.Accents;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.sql.LoadFailure;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;

/**
 * An operator's word on one missing key.
 *
 * @param key the key as the list shows it, or its reference
 * @param place where the operator said it, such as a line of a file; empty if that is obvious
 * @param reason why, if it differs from the reason for the others
 */
public record MemberRuling(String key, Choice choice, String place, String reason) {

  public MemberRuling {
    key = Accents.joined(key);
  }

  public MemberRuling(String key, Choice choice) {
    this(key, choice, "", "");
  }

  /** What is to be done. */
  public sealed interface Choice {
    Action action();

    /** The member exists, with these attributes, until its source says otherwise. */
    record Fill(Map<String, String> attributes) implements Choice {
      @Override
      public Action action() {
        return Action.FILL;
      }
    }

    /** The key means the member with this other key. */
    record MapTo(String member) implements Choice {
      public MapTo {
        member = Accents.joined(member);
      }

      @Override
      public Action action() {
        return Action.MAP;
      }
    }

    /** The member will never come. */
    record Accept() implements Choice {
      @Override
      public Action action() {
        return Action.ACCEPT;
      }
    }

    /** Nobody need look at it before a time. */
    record Wait(Instant until) implements Choice {
      private static final Duration USUAL = Duration.ofDays(7);
      private static final Duration LONGEST = Duration.ofDays(36_500);

      /**
       * Waits until a day begins, or for a week if the text is empty.
       *
       * @throws LoadFailure if the text is no date to come
       */
      public static Wait until(String day, ZoneId zone) {
        try {
          Instant until =
              day.isBlank()
                  ? Instant.now().plus(USUAL)
                  : LocalDate.parse(day.strip()).atStartOfDay(zone).toInstant();
          if (!until.isAfter(Instant.now())) {
            throw new LoadFailure(
                "To wait until " + day + " is not to wait. Give a day after today.");
          }
          if (until.isAfter(Instant.now().plus(LONGEST))) {
            throw new LoadFailure(
                "To wait until " + day + " is to wait for ever. Accept the key instead.");
          }
          return new Wait(until);
        } catch (DateTimeParseException e) {
          throw new LoadFailure(
              "'" + day + "' is not a day to wait until. Write it like 2024-03-01.", e);
        }
      }

      @Override
      public Action action() {
        return Action.WAIT;
      }
    }

    /**
     * The choice that a word names. It takes from the other arguments what it needs.
     *
     * @throws LoadFailure if the word names none
     */
    static Choice of(
        String word, Map<String, String> attributes, String member, String until, ZoneId zone) {
      return switch (word.strip().toLowerCase(Locale.ROOT)) {
        case "fill" -> new Fill(attributes);
        case "map" -> new MapTo(member.strip());
        case "accept" -> new Accept();
        case "wait" -> Wait.until(until, zone);
        default ->
            throw new LoadFailure(
                "'" + word + "' is no decision. Write fill, map, accept or wait.");
      };
    }
  }
}
