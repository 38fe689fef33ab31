package io.starwright.warehouse.trino;

import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.Locale;

/** Matches Trino's types with DuckDB's. */
final class Types {

  private Types() {}

  static SqlColumn fromTrino(String name, String type) {
    String plain =
        type.replaceFirst("^(varchar|char|timestamp)\\(\\d+\\)", "$1").toUpperCase(Locale.ROOT);
    return new SqlColumn(
        name,
        switch (plain) {
          case "DOUBLE" -> SqlColumn.DOUBLE;
          case "REAL" -> "FLOAT";
          case "CHAR" -> "VARCHAR";
          case "UNKNOWN" -> "INTEGER";
          default -> plain.replace(", ", ",");
        });
  }

  /** Without a precision, Trino's timestamp keeps only milliseconds. */
  static SqlColumn onTrino(SqlColumn column) {
    SqlColumn shared = column.shared();
    return shared.type().equals("TIMESTAMP")
        ? new SqlColumn(column.name(), "TIMESTAMP(6)")
        : shared;
  }

  static List<SqlColumn> onTrino(List<SqlColumn> columns) {
    return columns.stream().map(Types::onTrino).toList();
  }

  /** Whether a result can be a table on Trino, and come back as it was. */
  static boolean canTravel(List<SqlColumn> columns) {
    return columns.stream()
            .allMatch(column ->
                column.type().equals("VARCHAR") || !column.shared().type().equals("VARCHAR"))
        && columns.stream().map(column -> column.name().toLowerCase(Locale.ROOT)).distinct().count()
            == columns.size();
  }
}
