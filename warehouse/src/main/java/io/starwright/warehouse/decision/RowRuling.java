package io.starwright.warehouse.decision;

import io.starwright.warehouse.sql.LoadFailure;
import java.util.Map;

/** An operator's word on rows in quarantine. */
public sealed interface RowRuling {
  /**
   * Each row is to go through the load again, with these values in place of its own. With none, it
   * is a replay.
   */
  record Correct(Map<String, String> values) implements RowRuling {}

  /** The rows are never to load. */
  record Discard() implements RowRuling {}

  /**
   * The ruling that a word names.
   *
   * @throws LoadFailure if it names none
   */
  static RowRuling of(String word, Map<String, String> values) {
    return switch (word) {
      case "correct" -> new Correct(values);
      case "replay", "approve" -> new Correct(Map.of());
      case "discard" -> new Discard();
      default ->
          throw new LoadFailure(
              "'" + word + "' is no decision. Write correct, replay, approve or discard.");
    };
  }
}
