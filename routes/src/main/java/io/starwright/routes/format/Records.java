package io.starwright.routes.format;

import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file whose rows each name their own values, so that its columns are known only at its end. */
public interface Records {
  /** Objects that are keyed by ids would give columns without end. */
  int MOST_UNREAD_COLUMNS = 1000;

  /** A value of a row. Nested names are joined by dots. */
  record Value(String name, @Nullable String text, boolean isNumber) {}

  /**
   * Reads the file from its start.
   *
   * @throws LoadFailure if it is broken
   */
  void forEach(Consumer<List<Value>> row) throws IOException;

  static void copy(String name, Records records, Appetite appetite, RowWriter rows)
      throws IOException {
    List<String> header = new ArrayList<>();
    Map<String, Integer> byFoldedName = new HashMap<>();
    Map<String, Integer> positions = new HashMap<>();
    records.forEach(
        row ->
            row.stream()
                .map(Value::name)
                .filter(
                    column ->
                        !positions.containsKey(column)
                            && (header.size() < MOST_UNREAD_COLUMNS || appetite.names(column)))
                .forEach(
                    column ->
                        positions.put(
                            column,
                            byFoldedName.computeIfAbsent(
                                ColumnNames.fold(column),
                                folded -> {
                                  header.add(column);
                                  return header.size() - 1;
                                }))));
    // A file with no row lacks no column.
    rows.header(header.isEmpty() ? List.copyOf(appetite.words()) : header);
    AtomicLong count = new AtomicLong();
    records.forEach(
        row -> {
          count.incrementAndGet();
          List<@Nullable String> texts = Arrays.asList(new String[header.size()]);
          BitSet numbers = new BitSet();
          for (Value value : row) {
            Integer position = positions.get(value.name());
            if (position != null && value.text() != null) {
              if (texts.get(position) != null && appetite.names(value.name())) {
                throw new LoadFailure(
                    name
                        + ": row "
                        + count
                        + " has '"
                        + value.name()
                        + "' more than once. If each is a row of its own, name it under 'rows'.");
              }
              texts.set(position, value.text());
              numbers.set(position, value.isNumber());
            }
          }
          rows.row(texts, numbers::get);
        });
  }
}
