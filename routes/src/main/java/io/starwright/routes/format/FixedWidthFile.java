package io.starwright.routes.format;

import io.starwright.config.model.Accents;
import io.starwright.config.model.FileFormat;
import io.starwright.routes.files.Limits;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Text with each value at fixed positions. A line may end early, where its last values are empty.
 */
record FixedWidthFile(String name, FileFormat.FixedWidth format) {

  void copy(Path path, RowWriter rows) throws IOException {
    rows.header(format.fields().stream().map(FileFormat.FixedWidth.Span::name).toList());
    try (RowMeter meter = new RowMeter(name, BOMInputStream.builder().setPath(path).get());
        BufferedReader text =
            new BufferedReader(new InputStreamReader(meter, format.encoding().newDecoder()))) {
      Lengths lengths = new Lengths();
      long number = 1;
      for (String line = text.readLine(); line != null; line = text.readLine(), number++) {
        meter.restart();
        if (line.length() > Limits.ROW_CHARACTERS) {
          throw Limits.exceeded(name + ": line " + number, Limits.ROW_CHARACTERS, "characters");
        }
        if (number <= format.skip() || line.isBlank()) {
          rows.blankLine();
        } else if (line.indexOf('\t') >= 0 || line.indexOf('\0') >= 0) {
          throw new LoadFailure(
              name
                  + " line "
                  + number
                  + " has a "
                  + (line.indexOf('\0') >= 0
                      ? "NUL byte, as UTF-16 has. Give its table the file's encoding."
                      : "tab, which leaves the positions of its values open."));
        } else {
          lengths.add(line, number);
          rows.row(
              valuesOf(format.positions() == null ? Accents.joined(line) : line),
              position -> false);
        }
      }
      if (number <= format.skip()) {
        throw new LoadFailure(
            name + " ends within the " + format.skip() + " lines that 'skip' says it starts with.");
      }
      lengths.requireNoDoubt();
    } catch (CharacterCodingException e) {
      throw new LoadFailure(
          name
              + " is not "
              + format.encoding()
              + " text. Give its table the file's encoding, such as encoding: windows-1252.",
          e);
    }
  }

  private List<@Nullable String> valuesOf(String line) {
    int[] characters = line.codePoints().toArray();
    // A character belongs to the field in which it starts.
    int[] starts = new int[characters.length + 1];
    for (int i = 0; i < characters.length; i++) {
      starts[i + 1] =
          starts[i]
              + (format.positions() == FileFormat.FixedWidth.Unit.BYTES && characters[i] > 127
                  ? bytesOf(Character.toString(characters[i]))
                  : 1);
    }
    IntUnaryOperator before =
        position -> {
          int found = Arrays.binarySearch(starts, position);
          return Math.min(characters.length, found >= 0 ? found : -found - 1);
        };
    List<@Nullable String> values = new ArrayList<>();
    for (FileFormat.FixedWidth.Span field : format.fields()) {
      int start = before.applyAsInt(field.first() - 1);
      values.add(new String(characters, start, before.applyAsInt(field.last()) - start).strip());
    }
    return values;
  }

  private int bytesOf(String text) {
    return text.getBytes(format.encoding()).length;
  }

  /**
   * Many programs pad to a number of bytes. Read by characters, each value after an accent would be
   * shifted.
   */
  private final class Lengths {
    private final IntSummaryStatistics characters = new IntSummaryStatistics();
    private final IntSummaryStatistics bytes = new IntSummaryStatistics();
    private final IntSummaryStatistics letters = new IntSummaryStatistics();
    private long firstWithAccent;

    void add(String line, long number) {
      if (format.positions() == null) {
        int length = line.codePointCount(0, line.length());
        int size = bytesOf(line);
        String joined = Accents.joined(line);
        letters.accept(joined.codePointCount(0, joined.length()));
        characters.accept(length);
        bytes.accept(size);
        firstWithAccent = firstWithAccent == 0 && size != length ? number : firstWithAccent;
      }
    }

    void requireNoDoubt() {
      boolean countsLetters =
          letters.getMin() == letters.getMax() && characters.getMin() != characters.getMax();
      if (letters.getSum() != characters.getSum() && !countsLetters) {
        throw new LoadFailure(
            name
                + " has accents that are characters of their own. If its positions count them, set"
                + " positions: characters. If not, save it in Unicode's NFC.");
      }
      if (bytes.getMin() == bytes.getMax() && letters.getMin() != letters.getMax()) {
        throw new LoadFailure(
            name
                + " has lines of equally many bytes, but line "
                + firstWithAccent
                + " has fewer characters than bytes. Say what its fields count, with positions:"
                + " bytes or positions: characters.");
      }
    }
  }
}
