package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Accents;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Project;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the values that an operator has entered, by the same rules as those of a file. */
public final class EnteredValues {
  /** What is known of the values' numbers. A time may always be ISO, or in its column's format. */
  public enum Spelling {
    /** A point is a decimal mark, unless other values say otherwise. */
    POINT_BY_CUSTOM,
    /** A point may well group thousands, so a number that can be read in both ways is refused. */
    UNKNOWN_MARK
  }

  /**
   * One row, read.
   *
   * @param values the plain text of each value that is not null, by the name of its field
   */
  public record Row(Map<String, String> values, @Nullable String problem) {}

  private EnteredValues() {}

  /**
   * Reads rows whose values stand under their fields' {@linkplain Field#label labels}. No
   * transaction may be open: staging counts on row ids, which DuckDB numbers otherwise until a
   * commit.
   *
   * @throws LoadFailure if a value is ambiguous
   */
  public static List<Row> read(
      Database database,
      Project project,
      Feed feed,
      List<Map<String, String>> rows,
      Spelling spelling) {
    List<Field> fields = feed.sourceFields();
    List<String> texts = numbered("_t", fields.size());
    Rows uploaded =
        database.upload(
            "entered",
            texts.stream().map(text -> SqlColumn.of(text, ColumnType.TEXT)).toList(),
            rows.stream()
                .map(row -> fields.stream().map(field -> textOf(row, field)).toList())
                .toList());
    TextRows input =
        TextRows.ofTable(
            uploaded,
            spelling == Spelling.UNKNOWN_MARK
                ? Extract.Punctuation.SEMICOLON_SEPARATED
                : Extract.Punctuation.OTHERWISE_SEPARATED,
            Set.of());
    Rows typed;
    try {
      typed = new Staging(database, feed, project.timezone()).stage(input);
    } catch (AmbiguousSpelling e) {
      throw new LoadFailure(
          e.finding() + ". Write a date as 2024-03-01, and a number as 1234.5 or 1.2340.", e);
    }
    return database.list(
        "select "
            + each(fields, field -> "cast(" + quote(field.name()) + " as varchar)")
            + ", _problem from "
            + typed
            + " t order by _line",
        row -> {
          Map<String, String> values = new LinkedHashMap<>();
          for (int i = 0; i < fields.size(); i++) {
            if (row.getString(i + 1) != null) {
              values.put(fields.get(i).name(), row.getString(i + 1));
            }
          }
          return new Row(values, row.getString(fields.size() + 1));
        });
  }

  private static @Nullable String textOf(Map<String, String> row, Field field) {
    String text = row.getOrDefault(field.label(), "").strip();
    return text.isEmpty() ? null : Accents.joined(text);
  }
}
