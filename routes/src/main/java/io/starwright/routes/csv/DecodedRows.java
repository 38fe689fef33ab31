package io.starwright.routes.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.starwright.warehouse.input.Part;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the rows of files in any encoding and dialect into one {@link Part.Decoded}. */
public final class DecodedRows implements AutoCloseable {

  /** How a spreadsheet's last row calls itself when it sums the others. */
  static final Pattern TOTALS = Pattern.compile("(?i)\\b((grand )?totals?|sum)\\b:?");

  private static final Pattern FIGURE = Pattern.compile("[-+(]?\\d[\\d.,' \\u00A0]*\\)?");

  /**
   * What one file gave.
   *
   * @param lastLine the line of its last row; zero if it has none
   */
  public record Counted(long rows, long lastLine, boolean hasCommas) {}

  private final Path path;
  private final int width;
  private final CsvWriter writer;
  private long rows;
  private boolean spansLines;
  private boolean isOpen = true;

  public DecodedRows(Path path, int width) {
    this.path = path;
    this.width = width;
    try {
      this.writer = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Counted add(CsvFile file, int fileId, Header header, List<Part.Value> values) {
    FileRows copy = new FileRows(file, fileId, header, values);
    long before = rows;
    file.forEachRow(header, copy);
    copy.flush(
        file.table().format().isSheet() && copy.isTotals()
            ? "the row looks like a total of the rows above it"
            : null);
    return new Counted(rows - before, copy.heldLine, copy.hasCommas);
  }

  /** Writes each row when the next one comes, since the last is judged differently. */
  private final class FileRows implements CsvFile.RowVisitor {
    private final String fileId;
    private final Header header;
    private final int namedWidth;
    private final int addedLines;
    private final List<Part.Value> values;
    private final Set<String> nulls;
    private List<String> held = List.of();
    private long heldLine;
    private long seen;
    private boolean hasCommas;

    FileRows(CsvFile file, int fileId, Header header, List<Part.Value> values) {
      this.fileId = String.valueOf(fileId);
      this.header = header;
      this.addedLines = file.table().addedLines();
      this.namedWidth = header.namedWidth();
      this.values = values;
      this.nulls = Set.copyOf(file.table().nulls());
    }

    @Override
    public boolean visit(long line, List<String> row) {
      flush(null);
      held = row;
      heldLine = line - addedLines;
      seen++;
      return true;
    }

    boolean isTotals() {
      List<String> filled = held.stream().filter(value -> !value.isEmpty()).toList();
      return seen > 2
          && filled.size() > 1
          && TOTALS.matcher(filled.get(0)).matches()
          && filled.stream().skip(1).allMatch(value -> FIGURE.matcher(value).matches());
    }

    void flush(@Nullable String objection) {
      if (held.isEmpty()) {
        return;
      }
      String problem =
          held.size() < namedWidth || held.size() > header.width()
              ? "the row has "
                  + held.size()
                  + (held.size() == 1 ? " field" : " fields")
                  + ", and the header "
                  + namedWidth
              : objection;
      CsvWriter.CsvWriterRecord record =
          writer
              .writeRecord()
              .writeField(fileId)
              .writeField(Long.toString(heldLine - rows))
              .writeField(problem)
              .writeField(
                  problem == null
                      ? null
                      : noted(String.join(String.valueOf(header.separator()), held)));
      for (Part.Value value : values) {
        String text =
            value instanceof Part.Value.At at && at.position() < held.size()
                ? held.get(at.position())
                : value instanceof Part.Value.Constant constant ? constant.text() : "";
        record.writeField(text.isEmpty() || nulls.contains(text) ? null : noted(text));
      }
      record.endRecord();
      rows++;
    }

    private String noted(String text) {
      spansLines |= text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
      hasCommas |= text.indexOf(',') >= 0;
      return text;
    }
  }

  /** Ends the file, and returns it unless it has no rows. */
  public Optional<Part> finish() {
    close();
    return rows == 0
        ? Optional.empty()
        : Optional.of(new Part.Decoded(path, width, spansLines, rows));
  }

  @Override
  public void close() {
    try {
      if (isOpen) {
        isOpen = false;
        writer.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
