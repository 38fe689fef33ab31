package io.starwright.warehouse.overview;

import static io.starwright.warehouse.sql.Sql.literal;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Ledger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * An open entry of the quarantine.
 *
 * @param entry tells it from its table's other entries
 * @param record its values as JSON or, if it is ragged, its text
 * @param isTyped whether the record has the values as they were read, rather than as they were
 *     written
 */
public record QuarantinedRow(
    String table,
    String entry,
    String input,
    int loadId,
    String source,
    long line,
    String kind,
    String reason,
    String record,
    boolean isTyped,
    @Nullable String rowKey) {
  private static final JsonMapper JSON = new JsonMapper();

  public static QuarantinedRow read(ResultSet row) throws SQLException {
    return new QuarantinedRow(
        row.getString("target"),
        row.getString("entry"),
        row.getString("input"),
        row.getInt("load_id"),
        row.getString("source"),
        row.getLong("line"),
        row.getString("kind"),
        row.getString("reason"),
        row.getString("record"),
        row.getBoolean("is_typed"),
        row.getString("row_key"));
  }

  public String place() {
    return source + " line " + line;
  }

  /** Whether it will load by itself, when its member or its time comes. */
  public boolean waits() {
    return Ledger.WAITING_KINDS.contains(literal(kind));
  }

  public boolean isCorrectable() {
    return !input.startsWith(Feed.CONTROL) && !record.equals(Ledger.ERASED);
  }

  /** The values in its record, by name; none if it is ragged. */
  public Map<String, String> values() {
    return valuesOf(record);
  }

  /** The values in a JSON object, by name; none if the text is no such object. */
  public static Map<String, String> valuesOf(String record) {
    Map<String, String> values = new LinkedHashMap<>();
    try {
      for (Map.Entry<String, JsonNode> value : JSON.readTree(record).properties()) {
        values.put(value.getKey(), value.getValue().isNull() ? "" : value.getValue().asString());
      }
      return values;
    } catch (JacksonException ragged) {
      return new LinkedHashMap<>();
    }
  }

  /** The text of each value that a feed reads, such that reading it again gives the same value. */
  public Map<String, String> values(Feed feed) {
    Map<String, String> recorded = values();
    Map<String, String> values = new LinkedHashMap<>();
    for (Field field : feed.sourceFields()) {
      String text = recorded.getOrDefault(field.label(), "");
      values.putIfAbsent(
          field.label(),
          isTyped && !text.isEmpty() && field.type().equals(ColumnType.TIMESTAMP)
              ? text + "Z"
              : text);
    }
    return values;
  }
}
