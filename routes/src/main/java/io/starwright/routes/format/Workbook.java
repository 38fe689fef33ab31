package io.starwright.routes.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.FileFormat;
import io.starwright.routes.files.Expansion;
import io.starwright.routes.files.Failures;
import io.starwright.routes.files.Limits;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/**
 * One sheet of an Excel workbook, read as a stream. Each row stays on the line that has its number.
 */
public final class Workbook {
  /** Excel shows no more, and what follows is the noise of binary fractions. */
  private static final MathContext DIGITS = new MathContext(15);

  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|(?i:general)");
  private static final int ROWS_SEARCHED = 200;
  private static final int MOST_ROWS = 1 << 20;

  private final String name;
  private final FileFormat.Excel format;
  private final Appetite appetite;
  private final Map<Style, Boolean> timeFormats = new HashMap<>();

  Workbook(String name, FileFormat.Excel format, Appetite appetite) {
    this.name = name;
    this.format = format;
    this.appetite = appetite;
  }

  /** How wide a sheet is, and which of its rows names the most columns that the model reads. */
  private static final class Outline {
    int width;
    int headerRow;
    long matches = -1;

    void widen(Row row) {
      for (int column = width; column < row.getCellCount(); column++) {
        width = cell(row, column).isPresent() ? column + 1 : width;
      }
    }
  }

  /** A workbook is a zip archive, of which its reader keeps a part in memory. */
  private static ReadableWorkbook open(String name, Path path) throws IOException {
    Expansion expansion = new Expansion(name, path);
    try (ZipFile parts = ZipFile.builder().setPath(path).get()) {
      for (ZipArchiveEntry part : Collections.list(parts.getEntries())) {
        try (InputStream content = expansion.of(parts.getInputStream(part))) {
          IOUtils.consume(content);
        }
      }
    }
    return new ReadableWorkbook(path.toFile(), new ReadingOptions(true, false));
  }

  void copy(Path path, Path to) {
    try (ReadableWorkbook workbook = open(name, path)) {
      Sheet sheet = choose(workbook);
      Outline outline = outline(sheet);
      // The first rows mostly show how wide the sheet is, so that it is read once.
      for (int width = -1; width < outline.width; ) {
        width = outline.width;
        write(sheet, width, outline, to);
      }
    } catch (IOException | ExcelReaderException e) {
      throw new LoadFailure(
          name
              + " cannot be read as a workbook. Save it as .xlsx, with no password. ("
              + Failures.describe(e)
              + ")",
          e);
    }
  }

  private void write(Sheet sheet, int width, Outline outline, Path to) throws IOException {
    AtomicInteger written = new AtomicInteger();
    try (RowWriter rows = new RowWriter(to, appetite);
        Stream<Row> stream = sheet.openStream()) {
      stream.forEachOrdered(row -> {
        if (row.getRowNum() > MOST_ROWS || row.getCellCount() > Limits.COLUMNS) {
          throw new LoadFailure(
              name
                  + " is damaged: row "
                  + row.getRowNum()
                  + " has a cell beyond the edge of a sheet.");
        }
        while (written.incrementAndGet() < row.getRowNum()) {
          rows.blankLine();
        }
        outline.widen(row);
        List<String> texts = texts(row, width);
        if (row.getRowNum() == outline.headerRow) {
          rows.header(texts);
        } else {
          rows.row(
              new ArrayList<>(texts),
              column ->
                  cell(row, column)
                      .filter(found -> found.getValue() instanceof BigDecimal && !isTime(found))
                      .isPresent());
        }
      });
    }
  }

  /** The sheets of a workbook that are visible and have content; none if it cannot be read. */
  public static List<String> sheetsOf(Path path) {
    try (ReadableWorkbook workbook = open(path.toString(), path)) {
      List<String> names = new ArrayList<>();
      for (Sheet sheet : workbook.getSheets().toList()) {
        if (isInUse(sheet)) {
          names.add(sheet.getName().strip());
        }
      }
      return List.copyOf(names);
    } catch (IOException | ExcelReaderException | LoadFailure reportedWhenItIsRead) {
      return List.of();
    }
  }

  private static boolean isInUse(Sheet sheet) throws IOException {
    return sheet.getVisibility() == SheetVisibility.VISIBLE && hasContent(sheet);
  }

  private Sheet choose(ReadableWorkbook workbook) throws IOException {
    List<Sheet> sheets = workbook.getSheets().toList();
    List<Sheet> chosen = new ArrayList<>();
    for (Sheet sheet : sheets) {
      if (format.sheet() == null
          ? isInUse(sheet)
          : sheet.getName().strip().equalsIgnoreCase(format.sheet())) {
        chosen.add(sheet);
      }
    }
    if (format.sheet() == null && chosen.size() > 1) {
      chosen = withoutNotes(chosen);
    }
    if (chosen.size() != 1) {
      throw new LoadFailure(
          name
              + (format.sheet() != null
                  ? " has no sheet '" + format.sheet() + "'"
                  : chosen.isEmpty()
                      ? " is empty"
                      : " has several sheets, so name one under 'sheet'")
              + ". Its sheets: "
              + sheets.stream().map(Sheet::getName).collect(joining(", ")));
    }
    return chosen.get(0);
  }

  /**
   * Leaves out the sheets that cannot hold the table's rows, such as a cover or notes: they name
   * none of its columns, and are too narrow to go on with it under no header.
   */
  private List<Sheet> withoutNotes(List<Sheet> sheets) throws IOException {
    Map<Sheet, Outline> outlines = new HashMap<>();
    for (Sheet sheet : sheets) {
      outlines.put(sheet, outline(sheet));
    }
    long columns =
        outlines.values().stream().mapToLong(outline -> outline.matches).max().orElseThrow();
    return sheets.stream()
        .filter(sheet ->
            requireNonNull(outlines.get(sheet)).matches > 0
                || requireNonNull(outlines.get(sheet)).width >= columns)
        .toList();
  }

  private static boolean hasContent(Sheet sheet) throws IOException {
    try (Stream<Row> rows = sheet.openStream()) {
      return rows.anyMatch(row ->
          IntStream.range(0, row.getCellCount()).anyMatch(column -> cell(row, column).isPresent()));
    }
  }

  private Outline outline(Sheet sheet) throws IOException {
    Outline outline = new Outline();
    try (Stream<Row> rows = sheet.openStream()) {
      rows.takeWhile(row -> row.getRowNum() <= ROWS_SEARCHED)
          .forEachOrdered(row -> {
            outline.widen(row);
            long matches =
                row.stream()
                    .filter(cell -> cell != null && cell.getValue() != null)
                    .map(this::textOf)
                    .filter(appetite::names)
                    .count();
            if (matches > outline.matches) {
              outline.matches = matches;
              outline.headerRow = row.getRowNum();
            }
          });
    }
    return outline;
  }

  private static Optional<Cell> cell(Row row, int column) {
    return row.getOptionalCell(column).filter(cell -> cell.getType() != CellType.EMPTY);
  }

  private List<String> texts(Row row, int width) {
    return IntStream.range(0, width)
        .mapToObj(column -> cell(row, column).map(this::textOf).orElse(""))
        .toList();
  }

  private String textOf(Cell cell) {
    if (cell.getType() == CellType.FORMULA && cell.getRawValue() == null) {
      throw new LoadFailure(
          name
              + ": the formula in "
              + cell.getAddress()
              + " has no saved result. Open the workbook in a spreadsheet, and save it.");
    }
    if (!(cell.getValue() instanceof BigDecimal number)) {
      return String.valueOf(
          requireNonNullElse(cell.getValue(), requireNonNullElse(cell.getRawValue(), "")));
    }
    if (isTime(cell)) {
      LocalDateTime time = cell.asDate();
      return number.compareTo(BigDecimal.ONE) < 0
          ? DateTimeFormatter.ISO_LOCAL_TIME.format(time)
          : time.toLocalTime().equals(LocalTime.MIDNIGHT)
              ? time.toLocalDate().toString()
              : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    }
    String text =
        RowWriter.plain((number.scale() > 0 ? number.round(DIGITS) : number).stripTrailingZeros());
    // A code such as 007 is stored as 7, with a format that puts its zeros back.
    String pattern = requireNonNullElse(cell.getDataFormatString(), "");
    return pattern.startsWith("00") && pattern.matches("0+") && text.matches("\\d+")
        ? "0".repeat(Math.max(0, pattern.length() - text.length())) + text
        : text;
  }

  /**
   * A time is a number whose format shows it as one. Some of the built-in formats have only an id.
   */
  private boolean isTime(Cell cell) {
    return timeFormats.computeIfAbsent(
        new Style(
            requireNonNullElse(cell.getDataFormatId(), 0),
            requireNonNullElse(cell.getDataFormatString(), "")),
        style -> isTime(style.id(), style.pattern()));
  }

  private record Style(int id, String pattern) {}

  private static boolean isTime(int id, String pattern) {
    boolean isElapsed = id == 46 || pattern.matches("(?i).*\\[(h+|m+|s+)].*");
    return !isElapsed
        && ((id >= 14 && id <= 22)
            || (id >= 27 && id <= 36)
            || id == 45
            || id == 47
            || (id >= 50 && id <= 58)
            || LITERALS.matcher(pattern).replaceAll("").matches("(?is).*[dmyhs].*"));
  }
}
