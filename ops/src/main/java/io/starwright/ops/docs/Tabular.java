package io.starwright.ops.docs;

import io.starwright.config.model.ColumnType;
import io.starwright.routes.csv.SpreadsheetCsv;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table that a page shows and a CSV file holds, so that the two cannot disagree. */
public record Tabular(List<String> headings, List<List<Cell>> rows) {

  /** How one column is made. A unit in brackets ends its heading, and only a file shows that. */
  record Field<T>(String heading, Function<T, Cell> cell) {}

  static <T> Tabular of(List<T> subjects, List<Field<T>> fields) {
    return new Tabular(
        fields.stream().map(Field::heading).toList(),
        subjects.stream()
            .map(subject -> fields.stream().map(field -> field.cell().apply(subject)).toList())
            .toList());
  }

  public String shownHeading(int column) {
    return headings.get(column).replaceFirst(" \\(.*\\)$", "");
  }

  public boolean isNumeric(int column) {
    return !rows.isEmpty() && rows.get(0).get(column).style() == Cell.Style.NUMBER;
  }

  /** Leaves out the columns that a page says in another way. */
  public Tabular without(String... unwanted) {
    List<Integer> kept =
        IntStream.range(0, headings.size())
            .filter(column -> !List.of(unwanted).contains(headings.get(column)))
            .boxed()
            .toList();
    return new Tabular(
        kept.stream().map(headings::get).toList(),
        rows.stream().map(row -> kept.stream().map(row::get).toList()).toList());
  }

  String csv() {
    return SpreadsheetCsv.of(sink -> {
      sink.start(headings.stream().map(name -> SqlColumn.of(name, ColumnType.TEXT)).toList());
      rows.forEach(row -> sink.row(row.stream().<@Nullable String>map(Cell::plain).toList()));
    });
  }
}
