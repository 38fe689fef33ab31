package io.starwright.warehouse.matching;

import io.starwright.warehouse.sql.SqlColumn;

/** A column of a prepared record, and the SQL that gives it from the attributes' forms. */
record Prepared(SqlColumn column, String value) {

  static Prepared key(String name, String text) {
    return new Prepared(new SqlColumn(name, "BIGINT"), Attribute.digest(text));
  }

  String selected() {
    return column.holding(value);
  }
}
