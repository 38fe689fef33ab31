package io.starwright.routes.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.starwright.config.model.Accents;
import io.starwright.routes.files.Limits;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BoundedReader;

/**
 * The row of a file that names its columns.
 *
 * @param lastLine the line on which it ends, from 1
 */
public record Header(char separator, int lastLine, List<String> names) {

  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final int LINES_SEARCHED = 200;

  /**
   * The first of a file's leading rows that name the most columns which the model reads.
   *
   * @param wanted the {@linkplain ColumnNames#fold folded} names of those columns
   * @throws LoadFailure if the file has no text
   */
  public static Header find(CsvFile file, Set<String> wanted) {
    List<String> lines = leadingLines(file);
    Character given = file.table().separator();
    Header best = null;
    long bestMatches = -1;
    for (int start = 0; start < lines.size() && bestMatches < wanted.size(); start++) {
      Optional<Header> widest = Optional.empty();
      long most = -1;
      for (char separator : given != null ? List.of(given) : SEPARATORS) {
        Optional<Header> candidate = parse(lines, start, separator);
        long matches = candidate.map(header -> header.matches(wanted)).orElse(-1L);
        if (matches > most
            || (matches == most
                && candidate.map(Header::width).orElse(0) > widest.map(Header::width).orElse(0))) {
          widest = candidate;
          most = matches;
        }
      }
      if (most > bestMatches) {
        best = widest.orElseThrow();
        bestMatches = most;
      }
    }
    if (best == null) {
      throw new LoadFailure(file.name() + " is empty: it has no header that names its columns.");
    }
    return best.requireText(file, bestMatches);
  }

  /**
   * The header of a file that no model reads: the first of its leading rows that is as full as most
   * are, and so is no title.
   *
   * @throws LoadFailure if the file has no text
   */
  public static Header guess(CsvFile file) {
    List<String> lines = leadingLines(file);
    Character given = file.table().separator();
    return (given != null ? List.of(given) : SEPARATORS)
        .stream()
            .flatMap(separator -> firstFullRow(lines, separator).stream())
            .max(
                Comparator.comparingLong(Header::likelyNames)
                    .thenComparingInt(row -> -row.lastLine()))
            .map(header -> header.requireText(file, 0))
            .orElseGet(() -> find(file, Set.of()));
  }

  private static Optional<Header> firstFullRow(List<String> lines, char separator) {
    List<Header> rows =
        IntStream.range(0, lines.size())
            .mapToObj(start -> parse(lines, start, separator))
            .flatMap(Optional::stream)
            .toList();
    long usualFill = median(rows, Header::filled);
    long usualWidth = median(rows, Header::namedWidth);
    // A header may leave a few columns unnamed, such as that of the rows' numbers.
    Optional<Header> full =
        rows.stream()
            .filter(row -> usualFill > 1)
            .filter(row ->
                row.filled() >= usualFill
                    || (row.namedWidth() >= usualWidth && 2 * row.likelyNames() >= usualFill))
            .findFirst();
    // A row with figures below one of names is a row that is too long for its header.
    return full.map(found ->
        rows.subList(0, rows.indexOf(found)).stream()
            .filter(row -> found.likelyNames() < found.filled())
            .filter(row -> row.filled() > 1 && row.likelyNames() == row.filled())
            .reduce((upper, lower) -> lower)
            .orElse(found));
  }

  private static long median(List<Header> rows, ToLongFunction<Header> measure) {
    return rows.stream().mapToLong(measure).sorted().skip(rows.size() / 2).findFirst().orElse(0);
  }

  private long filled() {
    return names.stream().filter(name -> !name.isEmpty()).count();
  }

  /** Under the wrong separator, the fields are figures or still hold the right one. */
  private long likelyNames() {
    return names.stream()
        .filter(name -> name.codePoints().anyMatch(Character::isLetter))
        .filter(name -> !name.matches("(?s).*[;\\t|].*"))
        .count();
  }

  private Header requireText(CsvFile file, long matches) {
    String text = String.join("", names);
    if (text.indexOf('\0') >= 0 && matches == 0) {
      throw new LoadFailure(
          file.name()
              + " is not "
              + file.table().encoding()
              + " text. If it is UTF-16, set encoding: UTF-16LE; save a workbook as CSV.");
    }
    file.requireDecoded(text, lastLine);
    if (width() > Limits.COLUMNS) {
      throw Limits.exceeded(file.name() + ": its header", Limits.COLUMNS, "columns");
    }
    return this;
  }

  private static List<String> leadingLines(CsvFile file) {
    try (BufferedReader text = file.open()) {
      List<String> lines = new ArrayList<>();
      BufferedReader start = new BufferedReader(new BoundedReader(text, Limits.ROW_CHARACTERS));
      start.lines().limit(LINES_SEARCHED).forEach(lines::add);
      // Only a part may have been read of the last line.
      if (lines.size() < LINES_SEARCHED ? text.read() >= 0 : start.read() < 0 && text.read() >= 0) {
        lines.removeLast();
        if (lines.isEmpty()) {
          throw Limits.exceeded(file.name() + ": line 1", Limits.ROW_CHARACTERS, "characters");
        }
      }
      return lines;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The row that starts on a line, unless it is blank or broken. A quoted name may hold a line
   * break.
   */
  private static Optional<Header> parse(List<String> lines, int start, char separator) {
    StringBuilder row = new StringBuilder(lines.get(start));
    for (int end = start + 1; ; end++) {
      if (row.indexOf("\"") < 0) {
        return of(
            List.of(row.toString().split(Pattern.quote(String.valueOf(separator)), -1)),
            separator,
            end);
      }
      try (CsvReader<CsvRecord> records =
          CsvFile.parse(new StringReader(row.toString()), separator)) {
        int lastLine = end;
        return records.stream()
            .findFirst()
            .flatMap(record -> of(record.getFields(), separator, lastLine));
      } catch (CsvParseException | IOException unclosedQuote) {
        if (end == lines.size()
            || end - start > 20
            || row.chars().filter(c -> c == '"').count() % 2 == 0) {
          return Optional.empty();
        }
        row.append('\n').append(lines.get(end));
      }
    }
  }

  private static Optional<Header> of(List<String> fields, char separator, int lastLine) {
    return Optional.of(
            new Header(
                separator,
                lastLine,
                fields.stream().map(CsvFile::trim).map(Accents::joined).toList()))
        .filter(header -> header.namedWidth() > 0);
  }

  private long matches(Set<String> wanted) {
    return names.stream().map(ColumnNames::fold).filter(wanted::contains).distinct().count();
  }

  public int width() {
    return names.size();
  }

  /** The width up to the last name. Spreadsheets leave separators after it, on some rows or all. */
  int namedWidth() {
    int width = names.size();
    while (width > 0 && names.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  public OptionalInt firstPosition(String name) {
    return IntStream.range(0, names.size())
        .filter(i -> ColumnNames.fold(names.get(i)).equals(ColumnNames.fold(name)))
        .findFirst();
  }

  /**
   * The position of the column with the first of some names that the header has.
   *
   * @throws LoadFailure if two columns have that name
   */
  public OptionalInt position(List<String> candidates, String fileName) {
    List<String> folded = names.stream().map(ColumnNames::fold).toList();
    for (String candidate : candidates) {
      int first = folded.indexOf(ColumnNames.fold(candidate));
      if (first >= 0 && first != folded.lastIndexOf(ColumnNames.fold(candidate))) {
        throw new LoadFailure(
            fileName
                + " has two columns named '"
                + candidate
                + "'. Rename the one that is not meant.");
      }
      if (first >= 0) {
        return OptionalInt.of(first);
      }
    }
    return OptionalInt.empty();
  }
}
