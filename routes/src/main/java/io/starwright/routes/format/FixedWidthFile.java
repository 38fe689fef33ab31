package io.starwright.routes.format;

import io.starwright.config.model.FileFormat;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Text with each value at fixed positions, which count characters. A line may end early, where its
 * last values are empty.
 */
record FixedWidthFile(String name, FileFormat.FixedWidth format) {

  void copy(Path path, RowWriter rows) throws IOException {
    rows.header(format.fields().stream().map(FileFormat.FixedWidth.Span::name).toList());
    try (BufferedReader text =
        new BufferedReader(
            new InputStreamReader(
                BOMInputStream.builder().setPath(path).get(), format.encoding().newDecoder()))) {
      long number = 1;
      for (String line = text.readLine(); line != null; line = text.readLine(), number++) {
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
          int[] characters = line.codePoints().toArray();
          rows.row(
              format.fields().stream()
                  .<@Nullable String>map(field -> valueOf(characters, field))
                  .toList(),
              position -> false);
        }
      }
    } catch (CharacterCodingException e) {
      throw new LoadFailure(
          name
              + " is not "
              + format.encoding()
              + " text. Give its table the file's encoding, such as encoding: windows-1252.",
          e);
    }
  }

  private static String valueOf(int[] characters, FileFormat.FixedWidth.Span field) {
    int start = Math.min(field.first() - 1, characters.length);
    return new String(characters, start, Math.min(field.last(), characters.length) - start).strip();
  }
}
