package io.starwright.warehouse.overview;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.groupingBy;

import io.starwright.config.model.Project;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.sql.Database;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * How a table's rows have fared in its latest loads.
 *
 * @param loads oldest first
 */
public record TableQuality(String table, List<InLoad> loads, List<ScreenResult> screens) {

  static final int LOADS = 30;

  /** What became of the rows that one load read. */
  public record InLoad(int loadId, Instant asOf, long read, long tagged, long quarantined) {

    public long flawed() {
      return tagged + quarantined;
    }

    public double flawedShare() {
      return (double) flawed() / read;
    }
  }

  /**
   * A screen, as it was in the last load that ran it.
   *
   * @param screened the rows that it saw then; one, the batch, for a drift screen
   * @param events those of all the {@link #loads}
   */
  public record ScreenResult(
      String screen,
      String kind,
      String category,
      String severity,
      String action,
      String rule,
      int lastLoadId,
      long screened,
      long failed,
      long events) {}

  /** Takes the relations of the sheets. Only tables that have had rows are listed. */
  static List<TableQuality> readAll(
      Database database, Project project, Function<Sheet, String> sheets) {
    String recent =
        sql("""
        (select * from (
           select target, c.load_id, min(l.as_of) as as_of, sum(rows) filter (where measure = 'read') as rows_read,
             sum(rows) filter (where measure = 'tagged') as tagged, sum(rows) filter (where measure = 'quarantined') as quarantined
           from {counts} c join {loads} l on l.load_id = c.load_id
           where l.status = 'published' and l.kind = 'run' and not starts_with(input, {control}) group by target, c.load_id) c
         where rows_read > 0 qualify row_number() over (partition by target order by load_id desc) <= {most})
        """)
            .with("counts", database.fetch(sheets.apply(Sheet.COUNTS)))
            .with("loads", database.fetch(sheets.apply(Sheet.LOADS)))
            .with("control", literal(Feed.CONTROL))
            .with("most", LOADS)
            .text();
    Map<String, List<InLoad>> loads =
        byTable(
            database,
            "select * from " + recent + " r order by load_id",
            row ->
                new InLoad(
                    row.getInt("load_id"),
                    Database.instant(row, "as_of"),
                    row.getLong("rows_read"),
                    row.getLong("tagged"),
                    row.getLong("quarantined")));
    Map<String, List<ScreenResult>> screens =
        byTable(
            database,
            sql("""
            select s.*, sum(events) over same_screen as all_events from {screens} s join {recent} r using (target, load_id)
            window same_screen as (partition by target, input, screen) qualify load_id = max(load_id) over same_screen
            order by all_events desc, screen
            """)
                .with("screens", database.fetch(sheets.apply(Sheet.SCREENS)))
                .with("recent", recent)
                .text(),
            row ->
                new ScreenResult(
                    row.getString("screen"),
                    row.getString("kind"),
                    row.getString("category"),
                    row.getString("severity"),
                    row.getString("action"),
                    row.getString("rule"),
                    row.getInt("load_id"),
                    row.getLong("rows_screened"),
                    row.getLong("rows_failed"),
                    row.getLong("all_events")));
    return project.loadedTables().stream()
        .filter(loads::containsKey)
        .map(table ->
            new TableQuality(
                table,
                loads.getOrDefault(table, List.of()),
                screens.getOrDefault(table, List.of())))
        .toList();
  }

  private static <T> Map<String, List<T>> byTable(
      Database database, String query, Database.RowReader<T> reader) {
    return database
        .list(query, row -> Map.entry(row.getString("target"), reader.read(row)))
        .stream()
        .collect(
            groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }

  public InLoad latest() {
    return loads.get(loads.size() - 1);
  }

  public double worstShare() {
    return loads.stream().mapToDouble(InLoad::flawedShare).max().orElse(0);
  }
}
