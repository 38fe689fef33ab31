package io.starwright.warehouse.profile;

import io.starwright.warehouse.sql.Database;
import java.util.List;

/** A value, and the rows that have it. */
public record Frequency(String value, long rows) {

  /** The most frequent in a relation of {@code value, n}. */
  static List<Frequency> mostOf(Database database, Object values, int limit) {
    return database.list(
        "select value, n from " + values + " v order by n desc, value limit " + limit,
        row -> new Frequency(row.getString(1), row.getLong(2)));
  }
}
