package io.starwright.routes.source;

import io.starwright.config.model.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The other side of a lookup. */
interface Reference {
  /**
   * Asks about some distinct keys.
   *
   * @throws Outage if it is down; what it has given by then stands
   */
  void ask(List<List<String>> keys, Replies replies);

  /**
   * Gives the values of every row.
   *
   * @throws Outage if it is down
   */
  List<List<@Nullable String>> list();

  /** Takes the rows that are found. */
  @FunctionalInterface
  interface Replies {
    void add(List<String> key, List<@Nullable String> values);
  }

  static List<List<List<String>>> batches(List<List<String>> keys, int size) {
    return IntStream.iterate(0, start -> start < keys.size(), start -> start + size)
        .mapToObj(start -> keys.subList(start, Math.min(keys.size(), start + size)))
        .toList();
  }

  /** A part of a key, as the value that its plain text stands for. */
  static Object valueOf(String text, ColumnType type) {
    return switch (type.kind()) {
      case INTEGER -> Long.valueOf(text);
      case DECIMAL -> new BigDecimal(text);
      case BOOLEAN -> Boolean.valueOf(text);
      case DATE -> LocalDate.parse(text);
      case TEXT, DOUBLE, TIMESTAMP -> text;
    };
  }
}
