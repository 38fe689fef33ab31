package io.starwright.warehouse.postgres;

import io.starwright.warehouse.sql.SqlColumn;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Locale;

/** Matches PostgreSQL's types with DuckDB's. */
final class Types {

  /** A number with no fixed scale, such as a sum. DuckDB has no such type. */
  static final String ANY_NUMBER = "NUMERIC";

  private Types() {}

  /** A column whose type is spelled as the server's {@code format_type} spells it. */
  static SqlColumn fromServer(String name, String type) {
    return new SqlColumn(
        name,
        switch (type) {
          case "character varying", "text" -> "VARCHAR";
          case "timestamp without time zone" -> "TIMESTAMP";
          default -> type.replace("numeric(", "decimal(").toUpperCase(Locale.ROOT);
        });
  }

  /** A column of a result. */
  static SqlColumn fromServer(ResultSetMetaData result, int index) throws SQLException {
    String type = result.getColumnTypeName(index);
    return fromServer(
        result.getColumnLabel(index),
        switch (type) {
          case "int8", "bigserial" -> "bigint";
          case "int2", "int4", "smallserial", "serial" -> "integer";
          case "float4", "float8" -> "double precision";
          case "bool" -> "boolean";
          case "timestamptz" -> "timestamp with time zone";
          case "bpchar" -> "text";
          case "numeric" ->
              result.getPrecision(index) == 0 || result.getPrecision(index) > 38
                  ? type
                  : "numeric(" + result.getPrecision(index) + "," + result.getScale(index) + ")";
          default -> type.startsWith("_") ? type.substring(1) + "[]" : type;
        });
  }
}
