package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The comments of one table. A missing comment is an empty text.
 *
 * @param texts by the name of each column, and the table's own under {@link #TABLE}
 */
public record Comments(Map<String, String> texts) {

  public static final String TABLE = "";

  /** Those of a table that does not exist. */
  public static final Comments NONE = new Comments(Map.of());

  /** Groups rows of a table's name, a column's name and a comment by the table's name. */
  public static Map<String, Comments> byTable(ResultSet rows) throws SQLException {
    Map<String, Comments> tables = new HashMap<>();
    while (rows.next()) {
      tables
          .computeIfAbsent(rows.getString(1), table -> new Comments(new HashMap<>()))
          .texts()
          .put(rows.getString(2), Objects.requireNonNullElse(rows.getString(3), ""));
    }
    return tables;
  }

  /**
   * What must be set for this table to have the comments of another, as far as it has their
   * columns. Where the other has none, this one keeps its own.
   */
  public Comments lacking(Comments other) {
    Map<String, String> lacking = new HashMap<>(other.texts);
    lacking.keySet().retainAll(texts.keySet());
    lacking.entrySet().removeAll(texts.entrySet());
    lacking.values().removeIf(String::isEmpty);
    return new Comments(lacking);
  }

  /** The statements that set them, which every warehouse knows. */
  public List<String> statements(TableName table) {
    return texts.entrySet().stream()
        .map(comment ->
            "comment on "
                + (comment.getKey().equals(TABLE)
                    ? "table " + table
                    : "column " + table + "." + quote(comment.getKey()))
                + " is "
                + (comment.getValue().isEmpty() ? "null" : literal(comment.getValue())))
        .toList();
  }
}
