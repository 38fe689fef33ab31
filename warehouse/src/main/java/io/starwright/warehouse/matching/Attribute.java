package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;

/**
 * A column that some rule compares, and what it becomes in a prepared record.
 *
 * @param number its place among all the rules' columns
 */
record Attribute(String name, ColumnType type, int number) {

  /** What of a value a blocking key can use. Each has its own bits of the value's code. */
  enum Part {
    WHOLE(0, 32),
    HEAD(32, 13),
    TAIL(45, 13);

    private final int shift;
    private final int bits;

    Part(int shift, int bits) {
      this.shift = shift;
      this.bits = bits;
    }

    private String placing(String number) {
      return "(cast((" + number + ") % " + ((1L << bits) - 1) + " as bigint) << " + shift + ")";
    }
  }

  /** Beyond this, a text says nothing new about who it is of. */
  private static final int LONGEST_TEXT = 400;

  /** The standardized words, while a record is prepared. */
  String words() {
    return "_words" + number;
  }

  /** The same without accents. */
  String folded() {
    return "_folded" + number;
  }

  /** The prepared words, in one byte a character. */
  String text() {
    return "_m_text" + number;
  }

  /** The prepared number that stands for the value, so that blocking reads no text. */
  String code() {
    return "_m_code" + number;
  }

  /** The share of records that have the value, while pairs are scored. */
  String share() {
    return "_share" + number;
  }

  /** The same for the rarest of its words. */
  String wordShare() {
    return "_word_share" + number;
  }

  /** The {@link Agreement} of a compared pair. */
  String level() {
    return "_level" + number;
  }

  /** Portable SQL for a part of the code. */
  String part(String alias, Part part) {
    return "(" + alias + "." + code() + " & " + (((1L << part.bits) - 1) << part.shift) + ")";
  }

  String whole(String alias) {
    return part(alias, Part.WHOLE);
  }

  /** Whether the records {@code a} and {@code b} have the same value. */
  String isEqual() {
    return whole("a") + " = " + whole("b");
  }

  String textValue() {
    return Standardizer.oneByteEach("left(" + folded() + ", " + LONGEST_TEXT + ")");
  }

  List<Prepared> prepared() {
    return List.of(
        new Prepared(new SqlColumn(text(), "VARCHAR"), text()),
        new Prepared(
            new SqlColumn(code(), "BIGINT"),
            String.join(
                " + ",
                Part.WHOLE.placing(digest(Standardizer.withoutSpaces(folded()))),
                Part.HEAD.placing(fourLetters("left")),
                Part.TAIL.placing(fourLetters("right")))));
  }

  private String fourLetters(String end) {
    return sql("cast('0x' || hex({end}({text}, 4)) as bigint)")
        .with("end", end)
        .with("text", text())
        .text();
  }

  /** A number for a text. It is stored, and DuckDB's own hash may change with its version. */
  static String digest(String text) {
    return "cast(md5_number_lower(" + text + ") >> 2 as bigint)";
  }
}
