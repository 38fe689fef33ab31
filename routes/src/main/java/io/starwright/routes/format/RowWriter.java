package io.starwright.routes.format;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.starwright.warehouse.input.NumberStyle;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Writes rows as comma-separated UTF-8. */
public final class RowWriter implements AutoCloseable {
  /** The plain text of a number with a larger exponent would fill the memory, and fit no column. */
  private static final int LARGEST_SCALE = 400;

  private final CsvWriter csv;
  private final Appetite appetite;
  private List<NumberStyle> styles = List.of();

  public RowWriter(Path file, Appetite appetite) throws IOException {
    this.csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(file);
    this.appetite = appetite;
  }

  /** The text of a typed number, with no exponent. */
  public static String plain(BigDecimal number) {
    return Math.abs(number.scale()) > LARGEST_SCALE ? number.toString() : number.toPlainString();
  }

  public void header(List<String> names) {
    styles = names.stream().map(appetite::styleOf).toList();
    csv.writeRecord(names);
  }

  /** Takes which of the values, by position, are the plain text of a typed number. */
  public void row(List<@Nullable String> values, IntPredicate isNumber) {
    CsvWriter.CsvWriterRecord record = csv.writeRecord();
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i);
      record.writeField(
          value != null && i < styles.size() && isNumber.test(i)
              ? styles.get(i).write(value)
              : value);
    }
    record.endRecord();
  }

  /** Keeps the rows below on the lines that they have in the source. */
  void blankLine() {
    csv.writeRecord("");
  }

  @Override
  public void close() throws IOException {
    csv.close();
  }
}
