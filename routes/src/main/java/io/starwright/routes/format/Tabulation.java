package io.starwright.routes.format;

import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lays {@link Records} out under one header. The first row mostly has all the columns, and the file
 * is read a second time only where it has not.
 */
final class Tabulation {
  /** Objects that are keyed by ids would give columns without end. */
  private static final int MOST_UNREAD_COLUMNS = 1000;

  private final String name;
  private final Appetite appetite;
  private final List<String> header = new ArrayList<>();
  private final Map<String, Integer> byFoldedName = new HashMap<>();
  private final Map<String, Integer> positions = new HashMap<>();
  private long rows;
  private int writtenWidth;

  Tabulation(String name, Appetite appetite) {
    this.name = name;
    this.appetite = appetite;
  }

  /** Writes the rows to a file as delimited text. */
  void copy(Records records, Path to) throws IOException {
    pass(records, to);
    if (header.size() > writtenWidth) {
      pass(records, to);
    }
  }

  private void pass(Records records, Path to) throws IOException {
    rows = 0;
    try (RowWriter out = new RowWriter(to, appetite)) {
      records.forEach(row -> {
        row.forEach(value -> meet(value.name()));
        if (rows++ == 0) {
          writeHeader(out);
        }
        if (header.size() == writtenWidth) {
          write(row, out);
        }
      });
      if (rows == 0) {
        writeHeader(out);
      }
    }
  }

  /** A file with no row lacks no column. */
  private void writeHeader(RowWriter out) {
    writtenWidth = header.size();
    out.header(header.isEmpty() ? List.copyOf(appetite.words()) : header);
  }

  private void meet(String column) {
    if (!positions.containsKey(column)
        && (header.size() < MOST_UNREAD_COLUMNS || appetite.names(column))) {
      positions.put(
          column,
          byFoldedName.computeIfAbsent(
              ColumnNames.fold(column),
              _ -> {
                header.add(column);
                return header.size() - 1;
              }));
    }
  }

  private void write(List<Records.Value> row, RowWriter out) {
    List<@Nullable String> texts = Arrays.asList(new String[header.size()]);
    BitSet numbers = new BitSet();
    for (Records.Value value : row) {
      Integer position = positions.get(value.name());
      if (position != null && value.text() != null) {
        if (texts.get(position) != null && appetite.names(value.name())) {
          throw new LoadFailure(
              name
                  + ": row "
                  + rows
                  + " has '"
                  + value.name()
                  + "' more than once. If each is a row of its own, name it under 'rows'.");
        }
        texts.set(position, value.text());
        numbers.set(position, value.isNumber());
      }
    }
    out.row(texts, numbers::get);
  }
}
