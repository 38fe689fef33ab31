package io.starwright.config.model;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a source table's files are laid out. All but delimited text are turned into that before they
 * are read.
 */
public sealed interface FileFormat {

  /** CSV, TSV and the like. */
  record Delimited() implements FileFormat {}

  /**
   * Text with each value at a fixed position.
   *
   * @param skip the lines at the start that are not rows
   * @param positions null if the model does not say, so that they count characters unless the file
   *     gives cause for doubt
   */
  record FixedWidth(List<Span> fields, int skip, Charset encoding, @Nullable Unit positions)
      implements FileFormat {
    /** What a position counts. */
    public enum Unit {
      CHARACTERS,
      BYTES
    }

    /** The characters of a line that hold a value, from 1, both ends included. */
    public record Span(String name, int first, int last) {}
  }

  /**
   * An array of objects, or one object after another.
   *
   * @param rows the names that lead to the array
   */
  record Json(List<String> rows) implements FileFormat {}

  /**
   * XML in which the elements with a name are the rows or, if it is null, the root's children are.
   */
  record Xml(@Nullable String rows) implements FileFormat {}

  /** Apache Parquet. */
  record Parquet() implements FileFormat {}

  /** The sheet of a workbook that has a name or, if it is null, the only one. */
  record Excel(@Nullable String sheet) implements FileFormat {}

  /** The result of a query. */
  record Rows() implements FileFormat {}

  /** Whether numbers and times can have a type of their own, rather than a spelling. */
  default boolean hasTypes() {
    return this instanceof Json
        || this instanceof Parquet
        || this instanceof Excel
        || this instanceof Rows;
  }

  /**
   * Whether the header is a line of the user's own, and may have a title above it and totals below
   * the rows.
   */
  default boolean isSheet() {
    return this instanceof Delimited || this instanceof Excel;
  }
}
