package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Listing;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads a Parquet file, through a DuckDB of its own. */
public final class ParquetFile {
  private ParquetFile() {}

  /**
   * Hands over a file's rows. The fields of a struct become columns such as {@code address.city},
   * and an instant keeps its offset.
   */
  public static void read(Path file, Listing.Sink sink) {
    try (Database database = DuckDb.inMemory()) {
      String rows = "read_parquet(" + DuckDb.onlyFile(file) + ", hive_partitioning = false)";
      List<String> values = new ArrayList<>();
      database
          .describe("select * from " + rows)
          .forEach(
              column ->
                  flatten(
                      database, rows, quote(column.name()), column.name(), column.type(), values));
      Listing.stream(database, "select " + String.join(", ", values) + " from " + rows, sink);
    }
  }

  private static void flatten(
      Database database, String rows, String value, String name, String type, List<String> values) {
    if (type.startsWith("STRUCT(") && type.endsWith(")")) {
      database
          .describe("select unnest(" + value + ") from " + rows)
          .forEach(
              field ->
                  flatten(
                      database,
                      rows,
                      "struct_extract(" + value + ", " + literal(field.name()) + ")",
                      name + "." + field.name(),
                      field.type(),
                      values));
    } else {
      boolean isNested = type.endsWith("]") || type.startsWith("MAP(");
      values.add(
          (isNested
                  ? "cast(to_json(" + value + ") as varchar)"
                  : type.matches("TIMESTAMP.*|DATE|TIME|BLOB|UUID")
                      ? "cast(" + value + " as varchar)"
                      : value)
              + " as "
              + quote(name));
    }
  }
}
