package io.starwright.routes.csv;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.starwright.config.model.Accents;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.files.Limits;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * One file of a source table.
 *
 * @param name what the user calls it; the path may be of Starwright's copy
 */
public record CsvFile(SourceTable table, String name, Path path) {

  /** A noncharacter, which stands for bytes that are not text in the file's encoding. */
  private static final char UNDECODABLE = '\uFDD0';

  /** A UTF-8 file that belongs to no source. */
  static CsvFile standalone(String name, Path path, ZoneId zone) {
    return new CsvFile(SourceTable.standalone(path, name, zone), name, path);
  }

  /** The text of the file. A byte-order mark overrules the table's encoding. */
  BufferedReader open() throws IOException {
    BOMInputStream bytes =
        BOMInputStream.builder()
            .setPath(path)
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get();
    Charset charset =
        bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : table.encoding();
    return new BufferedReader(
        new InputStreamReader(
            bytes,
            charset
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNDECODABLE))));
  }

  static CsvReader<CsvRecord> parse(Reader text, char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .trimWhitespacesAroundQuotes(true)
        .allowUnclosedQuote(false)
        .maxBufferSize(Limits.ROW_CHARACTERS)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .build(
            CsvRecordHandler.of(row ->
                row.maxFields(Limits.COLUMNS)
                    .maxFieldSize(Limits.ROW_CHARACTERS)
                    .maxRecordSize(Limits.ROW_CHARACTERS)),
            text);
  }

  /** Takes one row, and says whether more are wanted. */
  @FunctionalInterface
  public interface RowVisitor {
    boolean visit(long line, List<String> values) throws IOException;
  }

  /**
   * Visits the rows below a header, with their values trimmed. Blank rows are not rows, and nor is
   * a repeat of the header, as where files were joined.
   *
   * @throws LoadFailure if the file is broken
   */
  public void forEachRow(Header header, RowVisitor visitor) {
    long line = header.lastLine();
    try (BufferedReader text = open()) {
      for (int skipped = 0; skipped < header.lastLine(); skipped++) {
        text.readLine();
      }
      try (CsvReader<CsvRecord> records = parse(text, header.separator())) {
        for (CsvRecord record : records) {
          line = header.lastLine() + record.getStartingLineNumber();
          List<String> values = trimmed(record, line);
          boolean repeatsHeader = header.width() > 1 && values.equals(header.names());
          if (!isBlank(values) && !repeatsHeader && !visitor.visit(line, values)) {
            return;
          }
        }
      }
    } catch (CsvParseException e) {
      throw explain(e, line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private LoadFailure explain(CsvParseException failure, long lastGoodLine) {
    String cause = String.valueOf(requireNonNullElse(failure.getCause(), failure).getMessage());
    String row = "the row after line " + lastGoodLine;
    if (cause.contains("maximum limit of")) {
      return Limits.exceeded(name + ": " + row, Limits.COLUMNS, "fields");
    }
    if (cause.contains("exceeds the max")) {
      return Limits.exceeded(name + ": " + row, Limits.ROW_CHARACTERS, "characters");
    }
    return new LoadFailure(
        name
            + " is broken: "
            + row
            + " has a quote that is never closed, or "
            + (cause.contains("buffer size")
                ? "is over " + Words.number(Limits.ROW_CHARACTERS) + " characters long"
                : "text after a closing quote")
            + ". A quote inside a quoted value must be doubled.",
        failure);
  }

  private List<String> trimmed(CsvRecord record, long line) {
    List<String> values = new ArrayList<>(record.getFieldCount());
    for (int i = 0; i < record.getFieldCount(); i++) {
      requireDecoded(record.getField(i), line);
      values.add(Accents.joined(trim(record.getField(i))));
    }
    return values;
  }

  void requireDecoded(String text, long line) {
    if (text.indexOf(UNDECODABLE) >= 0) {
      throw new LoadFailure(
          name
              + " line "
              + line
              + " is not "
              + table.encoding()
              + " text. "
              + (table.source().isEmpty()
                  ? "Save it as CSV UTF-8."
                  : "Give "
                      + table.qualifiedName()
                      + " the file's encoding, such as encoding: windows-1252."));
    }
  }

  private static boolean isBlank(List<String> values) {
    for (String value : values) {
      if (!value.isEmpty()) {
        return false;
      }
    }
    return true;
  }

  static String trim(String value) {
    int start = 0;
    int end = value.length();
    while (start < end && isSpace(value.charAt(start))) {
      start++;
    }
    while (end > start && isSpace(value.charAt(end - 1))) {
      end--;
    }
    return value.substring(start, end);
  }

  /**
   * What nobody sees at the edge of a value: spaces of any width, padding NULs, an old end-of-file
   * mark and stray byte-order marks.
   */
  static boolean isSpace(int character) {
    return character <= ' '
        ? Character.isWhitespace(character) || character == 0 || character == 0x1A
        : character >= 0xA0
            && (Character.isSpaceChar(character) || character == 0x200B || character == 0xFEFF);
  }
}
