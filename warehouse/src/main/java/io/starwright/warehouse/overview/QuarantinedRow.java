package io.starwright.warehouse.overview;

import static io.starwright.warehouse.sql.Sql.literal;
import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Ledger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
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
 * @param rowValues the values that could be read of it, as JSON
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
    String rowValues,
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
        requireNonNullElse(row.getString("row_values"), ""),
        row.getString("row_key"));
  }

  public String place() {
    return source + " line " + line;
  }

  /** Whether it will load by itself, when its member or its time comes. */
  public boolean waits() {
    return Ledger.WAITING_KINDS.contains(literal(kind));
  }

  /** Whether it is of a new member, in a dimension that has each approved. */
  public boolean needsApproval() {
    return kind.equals("unapproved");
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

  /**
   * The text of each value that a feed reads, by its label. A column that has been renamed since
   * shows its value as it was read.
   */
  public Map<String, String> values(Feed feed) {
    Map<String, String> recorded = values();
    Map<String, String> typed = typedValues(feed);
    Map<String, String> values = new LinkedHashMap<>();
    for (Field field : feed.sourceFields()) {
      values.putIfAbsent(
          field.label(),
          recorded.getOrDefault(
              field.label(),
              typed.getOrDefault(field.name(), "")
                  + (typed.containsKey(field.name()) && field.type().equals(ColumnType.TIMESTAMP)
                      ? "Z"
                      : "")));
    }
    return values;
  }

  /** The plain text of each value that could be read and is not null, by the name of its field. */
  public Map<String, String> typedValues(Feed feed) {
    Map<String, String> kept = valuesOf(rowValues);
    Map<String, String> values = new HashMap<>();
    for (Field field : feed.sourceFields()) {
      field.valueKeys().stream()
          .map(key -> kept.getOrDefault(key, ""))
          .filter(text -> !text.isEmpty())
          .findFirst()
          .ifPresent(text -> values.put(field.name(), text));
    }
    return values;
  }
}
