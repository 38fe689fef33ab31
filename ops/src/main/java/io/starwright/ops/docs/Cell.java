package io.starwright.ops.docs;

import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sizing.Rate;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A value in one of the site's tables.
 *
 * @param shown as a page has it
 * @param plain as a spreadsheet gets it
 * @param link the file that it leads to; empty for none
 */
public record Cell(Style style, String shown, String plain, String link) {

  /** How a page sets a value. */
  public enum Style {
    TEXT,
    QUIET,
    NUMBER,
    /** The name of the row's subject. */
    SUBJECT,
    /** Names, one on each line. */
    NAMES,
    /** Words, with names and SQL between backquotes. */
    RULE,
    TAG
  }

  static Cell of(Style style, String text) {
    return new Cell(style, text, text, "");
  }

  static Cell text(String text) {
    return of(Style.TEXT, text);
  }

  static Cell number(Optional<Long> number) {
    return figure(number, Words::number);
  }

  static Cell size(Optional<Long> bytes) {
    return figure(bytes, Cell::bytes);
  }

  /** A slow rate keeps its decimals, so that it does not pass for none. */
  static Cell rate(Optional<Rate> rate) {
    return figure(
        rate.map(known ->
            new BigDecimal(
                BigDecimal.valueOf(known.perDay())
                    .setScale(Math.abs(known.perDay()) < 10 ? 2 : 0, RoundingMode.HALF_UP)
                    .stripTrailingZeros()
                    .toPlainString())),
        value -> value.scale() > 0 ? value.toString() : Words.number(value.longValue()));
  }

  private static <T> Cell figure(Optional<T> value, Function<T, String> words) {
    return new Cell(
        Style.NUMBER, value.map(words).orElse("–"), value.map(String::valueOf).orElse(""), "");
  }

  /** In powers of 1,000, to three significant digits. */
  public static String bytes(long bytes) {
    List<String> units = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");
    BigDecimal rounded = BigDecimal.valueOf(bytes).round(new MathContext(3));
    int unit = (rounded.precision() - rounded.scale() - 1) / 3;
    return rounded.movePointLeft(3 * unit).stripTrailingZeros().toPlainString()
        + " "
        + units.get(unit);
  }

  Cell linkedTo(String file) {
    return new Cell(style, shown, plain, file);
  }
}
