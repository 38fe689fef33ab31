package io.starwright.warehouse.ledger;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Lookup;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way to reference tables and web services, which lie outside the warehouse. */
public interface Lookups {
  /**
   * What is wanted of a lookup.
   *
   * @param keyTypes the type of each part of the keys that will be asked about
   * @param columns the values that an answer is to have
   */
  record Question(Lookup lookup, List<ColumnType> keyTypes, List<String> columns) {}

  /** What is known of one key. */
  sealed interface Answer {
    /** The text of each column that was asked for. */
    record Found(List<@Nullable String> values, Provenance provenance) implements Answer {}

    /** The other side does not have the key. */
    record Unknown() implements Answer {}

    /** The other side is down. */
    record Unanswered() implements Answer {}
  }

  /** Where an answer has come from. */
  enum Provenance {
    ASKED,
    CACHED,
    /** From the cache after it had expired, because the other side is down. */
    STALE
  }

  /**
   * One question, put for any number of keys. Once the other side is found to be down, it is left
   * alone.
   */
  interface Inquiry {
    /**
     * The answer for each of some distinct keys, whose parts are plain text.
     *
     * @throws LoadFailure if the other side refuses, or its answer makes no sense
     */
    List<Answer> ask(List<List<String>> keys);

    /** Why the other side is taken to be down, if it is. */
    Optional<String> outage();
  }

  /** All rows of a fuzzy lookup's list, each with the text of the columns that were asked for. */
  record Listing(List<List<@Nullable String>> rows, Provenance provenance) {}

  /** The question for a whole list. */
  interface ListInquiry {
    /**
     * The list, unless the other side is down.
     *
     * @throws LoadFailure if the other side refuses, or lacks a column
     */
    Optional<Listing> read();

    /** Why the other side is taken to be down, if it is. */
    Optional<String> outage();
  }

  Inquiry open(Question question);

  ListInquiry openList(Lookup lookup, List<String> columns);
}
