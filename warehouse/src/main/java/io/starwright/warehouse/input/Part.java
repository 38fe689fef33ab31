package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Rows of text that DuckDB can read in one go. Their values are trimmed, and empty is null. */
public sealed interface Part {

  long rows();

  /**
   * The query of {@code _file, _shift, _ragged, _text} and one text column {@code _t1...} per
   * value.
   */
  String select();

  /**
   * A file so regular that it is read where it lies: UTF-8, with each row on one line.
   *
   * @param firstLine the line that its first row has in the source
   * @param values for each value, its position in a row from 0, or a text that all rows share
   */
  record Regular(
      Path path,
      int fileId,
      char separator,
      long headerLines,
      long firstLine,
      int width,
      List<Value> values,
      List<String> nulls,
      long rows)
      implements Part {
    @Override
    public String select() {
      List<String> columns = new ArrayList<>();
      for (Value value : values) {
        columns.add(
            (value instanceof Value.Constant constant
                    ? literal(constant.text())
                    : value instanceof Value.At at
                        ? "c" + (at.position() + 1)
                        : "cast(null as varchar)")
                + " as _t"
                + (columns.size() + 1));
      }
      return sql("""
      select {file} as _file, {shift} as _shift, cast(null as varchar) as _ragged, cast(null as varchar) as _text, {columns}
      from {csv}
      """)
          .with("file", fileId)
          .with("shift", firstLine)
          .with("columns", String.join(", ", columns))
          .with(
              "csv",
              readCsv(
                  path,
                  each(numbered("c", width), column -> column + ": 'varchar'"),
                  sql("skip = {skip}, delim = {separator}, nullstr = [{nulls}]")
                      .with("skip", headerLines)
                      .with("separator", literal(String.valueOf(separator)))
                      .with("nulls", each(concat(List.of(""), nulls), Sql::literal))
                      .text()))
          .text();
    }
  }

  /**
   * Rows of any number of files, decoded into one comma-separated file. Each row starts with its
   * file's id, its line less its position here, why it is ragged, and its text if it is.
   *
   * @param spansLines whether a value holds a line break, which parallel reading may trip over
   */
  record Decoded(Path path, int width, boolean spansLines, long rows) implements Part {

    /** The most bytes that a row may take. */
    public static final int LONGEST_ROW = 16_000_000;

    @Override
    public String select() {
      return "select * from "
          + readCsv(
              path,
              "_file: 'integer', _shift: 'bigint', _ragged: 'varchar', _text: 'varchar', "
                  + each(numbered("_t", width), column -> column + ": 'varchar'"),
              "delim = ',', new_line = '\\n', max_line_size = "
                  + LONGEST_ROW
                  + ", buffer_size = "
                  + LONGEST_ROW
                  + ", parallel = "
                  + !spansLines);
    }
  }

  /** Where a row's value is. */
  sealed interface Value {
    /** In the field at a position, from 0. */
    record At(int position) implements Value {}

    /** The same for all rows of the file. */
    record Constant(String text) implements Value {}

    /** Nowhere: the file has no such column. */
    record Absent() implements Value {}
  }

  private static String readCsv(Path path, String columns, String options) {
    return "read_csv("
        + DuckDb.onlyFile(path)
        + ", auto_detect = false, header = false, hive_partitioning = false, compression = 'none',"
        + " quote = '\"', escape = '\"', "
        + options
        + ", columns = {"
        + columns
        + "})";
  }
}
