package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.SqlColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Brings the result of a query on the server into a work table. */
record Download(Server server, DuckDbDatabase workArea, Path scratch) {

  private static final int MOST_DIGITS = 38;

  void into(String table, String query) {
    List<SqlColumn> columns = server.describe(query);
    try {
      Path file = Files.createTempFile(Files.createDirectories(scratch), "fetched", ".csv");
      try {
        // DuckDB would skip the empty line that a row of one null is.
        int longest = server.copyOut("select 0, * from (" + query + "\n) fetched", file);
        workArea.execute(
            "create temporary table "
                + table
                + " as "
                + (longest == 0
                    ? "select * from "
                        + SqlColumn.noRows(columns.stream().map(SqlColumn::shared).toList())
                    : read(file, columns, longest)));
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    columns.stream()
        .filter(column -> column.type().equals(Types.ANY_NUMBER))
        .forEach(column -> fixScale(table, quote(column.name())));
  }

  private static String read(Path file, List<SqlColumn> columns, int longest) {
    List<String> names = numbered("c", columns.size());
    return sql("""
    select {names} from read_csv({file}, columns = {'c0': 'INTEGER', {types}}, auto_detect = false, header = false,
      delim = ',', quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false, parallel = false, max_line_size = {longest})
    """)
        .with(
            "names",
            IntStream.range(0, names.size())
                .mapToObj(i -> valueOf(names.get(i), columns.get(i).shared()))
                .collect(joining(", ")))
        .with(
            "types",
            IntStream.range(0, names.size())
                .mapToObj(i ->
                    literal(names.get(i))
                        + ": "
                        + literal(
                            isTime(columns.get(i)) ? "VARCHAR" : columns.get(i).shared().type()))
                .collect(joining(", ")))
        .with("file", DuckDb.onlyFile(file))
        .with("longest", Math.max(longest + 1024, 1 << 16))
        .text();
  }

  private static boolean isTime(SqlColumn column) {
    return column.shared().type().matches("DATE|TIMESTAMP");
  }

  /**
   * The year 1 in a zone east of UTC begins before it. DuckDB would drop the server's BC without a
   * word.
   */
  private static String valueOf(String text, SqlColumn column) {
    return column.holding(
        isTime(column)
            ? sql("case when ends_with({t}, ' BC') then regexp_replace({t}, '^(\\S+)(.*) BC$', '\\1"
                    + " (BC)\\2') else {t} end")
                .with("t", text)
                .text()
            : text);
  }

  /** Gives numbers that came as text the scale that they need. */
  private void fixScale(String table, String column) {
    long scale =
        workArea.number(
            sql("select least(max(length(split_part({c}, '.', 2))), {most} -"
                    + " max(length(split_part({c}, '.', 1)))) from {table}")
                .with("c", column)
                .with("most", MOST_DIGITS)
                .with("table", table)
                .text());
    workArea.execute(
        "alter table "
            + table
            + " alter "
            + column
            + " type decimal("
            + MOST_DIGITS
            + ", "
            + Math.max(scale, 0)
            + ")");
  }
}
