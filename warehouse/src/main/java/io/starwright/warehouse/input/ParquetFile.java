package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.SqlColumn;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads a Parquet file, through a DuckDB of its own. */
public final class ParquetFile {
  private ParquetFile() {}

  /**
   * Writes a file's rows as comma-separated UTF-8. The fields of a struct become columns such as
   * {@code address.city}, and an instant keeps its offset.
   *
   * @param styles how a column's numbers are written, by its name
   */
  public static void toCsv(Path file, Path csv, Function<String, NumberStyle> styles) {
    try (Database database = DuckDb.inMemory()) {
      String rows = DuckDb.parquet(file);
      List<String> values = new ArrayList<>();
      for (SqlColumn column : database.describe("select * from " + rows)) {
        for (Leaf leaf : flatten(database, rows, new Leaf(quote(column.name()), column))) {
          values.add(
              leaf.text(styles.apply(leaf.column().name())) + " as " + quote(leaf.column().name()));
        }
      }
      database.execute(
          sql("copy (select {values} from {rows}) to {csv} (format csv, header, compression 'none',"
                  + " new_line '\\n')")
              .with("values", String.join(", ", values))
              .with("rows", rows)
              .with("csv", literal(csv.toString()))
              .text());
    }
  }

  /** A column, or a field within one, with the expression of its value. */
  private record Leaf(String value, SqlColumn column) {
    String text(NumberStyle style) {
      String type = column.type();
      String text =
          "cast("
              + (type.endsWith("]") || type.startsWith("MAP(") ? "to_json(" + value + ")" : value)
              + " as varchar)";
      return type.matches("DECIMAL\\([\\d,]+\\)|DOUBLE PRECISION|FLOAT")
          ? style.writeInSql(text)
          : text;
    }
  }

  private static List<Leaf> flatten(Database database, String rows, Leaf outer) {
    String type = outer.column().type();
    if (!type.startsWith("STRUCT(") || !type.endsWith(")")) {
      return List.of(outer);
    }
    return database.describe("select unnest(" + outer.value() + ") from " + rows).stream()
        .map(field ->
            new Leaf(
                "struct_extract(" + outer.value() + ", " + literal(field.name()) + ")",
                new SqlColumn(outer.column().name() + "." + field.name(), field.type())))
        .flatMap(field -> flatten(database, rows, field).stream())
        .toList();
  }
}
