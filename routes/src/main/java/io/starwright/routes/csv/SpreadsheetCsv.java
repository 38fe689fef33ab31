package io.starwright.routes.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.SqlColumn;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * CSV that is safe to open in a spreadsheet: marked as UTF-8, and with no value that runs as a
 * formula.
 */
public final class SpreadsheetCsv implements Listing.Sink {

  private static final Pattern FORMULA =
      Pattern.compile("(?s)(?![-+]?\\d+(\\.\\d+)?$)[-=+@\\t\\r].*");

  private final StringWriter text = new StringWriter().append('\uFEFF');
  private final CsvWriter rows = CsvWriter.builder().bufferSize(0).build(text);

  public static String of(Consumer<Listing.Sink> source) {
    SpreadsheetCsv csv = new SpreadsheetCsv();
    source.accept(csv);
    return csv.text.toString();
  }

  @Override
  public void start(List<SqlColumn> columns) {
    rows.writeRecord(SqlColumn.namesOf(columns));
  }

  @Override
  public void row(List<@Nullable String> values) {
    rows.writeRecord(
        values.stream()
            .map(value ->
                value == null ? "" : FORMULA.matcher(value).matches() ? "'" + value : value)
            .toList());
  }
}
