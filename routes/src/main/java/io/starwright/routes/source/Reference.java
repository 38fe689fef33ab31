package io.starwright.routes.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The other side of a lookup. */
interface Reference {
  /**
   * Asks about some distinct keys.
   *
   * @throws Outage if it is down; what it has given by then stands
   */
  void ask(List<List<String>> keys, Replies replies);

  /** Takes the rows that are found. */
  @FunctionalInterface
  interface Replies {
    void add(List<String> key, List<@Nullable String> values);
  }
}
