package io.starwright.warehouse.sizing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toMap;

import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.sql.Database;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * What a source table has delivered. Rows are the lines of its text, less the header.
 *
 * @param rows in the newest content of each of its files; with a watermark or a log, in all
 * @param lastNews the day of the newest load to which it brought something new
 */
public record SourceVolume(
    long rows,
    long bytes,
    Optional<Rate> dailyRows,
    Optional<Rate> dailyBytes,
    LocalDate lastNews) {

  private record Delivered(String table, String file, int loadId, long rows, long bytes) {}

  /** The volume of each table that a published load has read, by its qualified name. */
  public static Map<String, SourceVolume> measure(Database database, Project project) {
    LoadDays days = new LoadDays(database, project);
    // Several tables of the star can read one file, and it is delivered once.
    Map<String, List<Delivered>> deliveries =
        database
            .list(
                """
                select source_table, name, min(load_id) as load_id, max(lines), max(bytes)
                from etl.files group by source_table, name, checksum order by load_id
                """,
                row ->
                    new Delivered(
                        row.getString(1),
                        row.getString(2),
                        row.getInt(3),
                        Math.max(0, row.getLong(4) - 1),
                        row.getLong(5)))
            .stream()
            .collect(groupingBy(Delivered::table));
    Map<String, SourceVolume> volumes = new HashMap<>();
    for (SourceTable table : project.tables()) {
      List<Delivered> all = deliveries.getOrDefault(table.qualifiedName(), List.of());
      NavigableMap<LocalDate, Long> rows = byDay(days, all, Delivered::rows);
      if (!rows.isEmpty()) {
        Collection<Delivered> held =
            table.capture().isPresent()
                ? all
                : all.stream()
                    .collect(toMap(Delivered::file, file -> file, (earlier, later) -> later))
                    .values();
        volumes.put(
            table.qualifiedName(),
            new SourceVolume(
                held.stream().mapToLong(Delivered::rows).sum(),
                held.stream().mapToLong(Delivered::bytes).sum(),
                days.rateAfter(rows.firstKey(), rows),
                days.rateAfter(rows.firstKey(), byDay(days, all, Delivered::bytes)),
                rows.lastKey()));
      }
    }
    return volumes;
  }

  private static NavigableMap<LocalDate, Long> byDay(
      LoadDays days, List<Delivered> deliveries, ToLongFunction<Delivered> amount) {
    return days.byDay(
        deliveries.stream().collect(groupingBy(Delivered::loadId, summingLong(amount))));
  }
}
