package io.starwright.warehouse.overview;

import static io.starwright.warehouse.sql.Sql.literal;

import io.starwright.warehouse.sql.Database;
import java.util.Map;

/**
 * One failure of a screen.
 *
 * @param place its file and line; empty if it is the whole batch's
 * @param record the row's values as JSON, or how the batch has drifted
 */
public record ErrorEvent(int loadId, String screen, String action, String place, String record) {

  /**
   * A table's events, newest first. They can be many, so they are not in the {@link Mirror}.
   *
   * @param screen empty for all
   * @param loadId zero for all
   */
  public static Slice.Of<ErrorEvent> list(
      Database database, String table, String screen, int loadId, Slice slice) {
    String events =
        "(select * from etl.screen_events where target = "
            + literal(table)
            + (screen.isEmpty() ? "" : " and screen = " + literal(screen))
            + (loadId == 0 ? "" : " and load_id = " + loadId)
            + ")";
    return slice.read(
        database,
        // Only DuckDB can search without regard to accents.
        slice.search().isBlank() ? events : database.fetch(events),
        "concat_ws(' ', source, record)",
        Map.of(),
        "load_id desc, source, line, screen, input",
        row ->
            new ErrorEvent(
                row.getInt("load_id"),
                row.getString("screen"),
                row.getString("action"),
                row.getString("source") == null
                    ? ""
                    : row.getString("source") + " line " + row.getLong("line"),
                row.getString("record")));
  }

  /** The values in its record, by name; none if it has no row. */
  public Map<String, String> values() {
    return QuarantinedRow.valuesOf(record);
  }
}
