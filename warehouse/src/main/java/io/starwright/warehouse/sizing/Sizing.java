package io.starwright.warehouse.sizing;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.starwright.config.model.Audit;
import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Project;
import io.starwright.warehouse.change.Journal;
import io.starwright.warehouse.dictionary.Dictionary;
import io.starwright.warehouse.dictionary.StarTable;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadLog;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The size of the star.
 *
 * @param newest the load that left it so; null before the first
 * @param tables those of the model that the warehouse has
 * @param ledgerBytes what Starwright's own tables take on disk, with what is kept for undo
 */
public record Sizing(@Nullable Load newest, List<TableSize> tables, long ledgerBytes) {

  public static final Sizing NONE = new Sizing(null, List.of(), 0);

  /** The rows in which texts are measured. */
  public static final int SAMPLE = 10_000;

  private static final Map<String, Integer> FIXED_LENGTHS =
      Map.of(
          "BOOLEAN", 1, "INTEGER", 4, "DATE", 4, "BIGINT", 8, "TIMESTAMP", 8, SqlColumn.DOUBLE, 8);

  public static Sizing measure(Database database, Project project, Dictionary dictionary) {
    Optional<Load> newest = new LoadLog(database).newestPublished();
    if (newest.isEmpty()) {
      return NONE;
    }
    LoadDays days = new LoadDays(database, project);
    Catalog catalog = database.catalog();
    Map<TableName, Catalog.Entry> stored = catalog.tables();
    Set<TableName> owned = Journal.ownedTables(database);
    Map<String, Map<Integer, Long>> gains = gains(database);
    Map<String, TableSize> sizes = new LinkedHashMap<>();
    for (StarTable table : dictionary.tables()) {
      TableName name = new TableName(project.warehouse().schema(), table.name()).folded();
      Catalog.Entry entry = stored.get(name);
      if (entry != null && owned.contains(name)) {
        long rows = database.count(entry.name());
        sizes.put(
            table.name(),
            new TableSize(
                table,
                rows,
                rowLength(database, entry),
                catalog.bytesOnDisk(List.of(entry.name())),
                table.belongsTo().isEmpty() || table.kind() == StarTable.Kind.DIMENSION
                    ? growth(table, rows, days, gains.getOrDefault(table.name(), Map.of()))
                    : inStep(rows, sizes.get(table.belongsTo()))));
      }
    }
    return new Sizing(
        newest.get(),
        List.copyOf(sizes.values()),
        catalog.bytesOnDisk(
            concat(
                    stored.values().stream().filter(entry -> entry.name().isInternal()).toList(),
                    catalog.beforeImages().values())
                .stream()
                .map(Catalog.Entry::name)
                .toList()));
  }

  /**
   * The rows that each table gained in each load, from the one that gave it its name. A dimension's
   * rows are its versions.
   */
  private static Map<String, Map<Integer, Long>> gains(Database database) {
    return database
        .list(
            sql("""
            select c.target, c.load_id, cast(sum(case when measure in ({gone}) then -rows else rows end) as bigint)
            from etl.load_counts c join etl.targets t on t.table_name = c.target
            where (t.kind = 'fact' and measure in ({ofFacts}) and c.input = {main}) or (t.kind = 'dimension' and measure in ({ofVersions}))
            group by c.target, c.load_id
                union all select t.table_name, min(v.load_id), 0
                from etl.table_versions v join etl.targets t on lower(t.table_name) = v.table_name group by t.table_name
            """)
                .with("main", literal(DimensionInput.MAIN))
                .with("gone", words(Count.DELETED, Count.VERSIONS_REMOVED))
                .with("ofFacts", words(Count.ADDED, Count.DELETED))
                .with(
                    "ofVersions",
                    words(Count.VERSIONS_OPENED, Count.INFERRED, Count.VERSIONS_REMOVED))
                .text(),
            row -> Map.entry(row.getString(1), Map.entry(row.getInt(2), row.getLong(3))))
        .stream()
        .collect(
            groupingBy(
                Map.Entry::getKey,
                toMap(
                    gain -> gain.getValue().getKey(),
                    gain -> gain.getValue().getValue(),
                    Long::sum)));
  }

  private static String words(Count... counts) {
    return each(List.of(counts), count -> literal(count.word()));
  }

  private static Optional<TableSize.Growth> growth(
      StarTable table, long rows, LoadDays days, Map<Integer, Long> gains) {
    boolean isCalendar = table.name().equals(CalendarColumn.TABLE);
    if (isCalendar || table.name().equals(Audit.TABLE) || !table.belongsTo().isEmpty()) {
      return Optional.of(
          new TableSize.Growth(new Rate(isCalendar ? 1 : 0, 0), TableSize.Basis.BUILT_IN));
    }
    NavigableMap<LocalDate, Long> byDay = days.byDay(gains);
    // No load counts the two special members.
    return filledOn(byDay, table.kind() == StarTable.Kind.DIMENSION ? rows - 2 : rows)
        .or(days::first)
        .flatMap(first -> days.rateAfter(first, byDay))
        .map(rate -> new TableSize.Growth(rate, TableSize.Basis.MEASURED));
  }

  /**
   * The day on which a table got its past. A change to the model can empty it and fill it again, so
   * that is the latest day since which the gains account for all its rows.
   */
  private static Optional<LocalDate> filledOn(NavigableMap<LocalDate, Long> gains, long rows) {
    long explained = 0;
    for (Map.Entry<LocalDate, Long> day : gains.descendingMap().entrySet()) {
      explained += day.getValue();
      if (explained >= rows) {
        return Optional.of(day.getKey());
      }
    }
    return gains.keySet().stream().findFirst();
  }

  private static Optional<TableSize.Growth> inStep(long rows, @Nullable TableSize base) {
    return Optional.ofNullable(base)
        .flatMap(size ->
            size.growth()
                .map(TableSize.Growth::rows)
                .map(
                    rate -> new Rate(rate.perDay() * rows / Math.max(1, size.rows()), rate.days())))
        .map(rate -> new TableSize.Growth(rate, TableSize.Basis.IN_STEP));
  }

  private static long rowLength(Database database, Catalog.Entry table) {
    long fixed = table.columns().stream().mapToLong(Sizing::fixedLength).sum();
    List<String> texts =
        table.columns().stream()
            .filter(column -> fixedLength(column) == 0)
            .map(column -> quote(column.name()))
            .toList();
    if (texts.isEmpty()) {
      return fixed;
    }
    return fixed
        + database.number(
            sql("select cast(avg(strlen(_texts)) as bigint) from {sample} s")
                .with(
                    "sample",
                    database.fetch(
                        sql("(select concat({texts}) as _texts from {table} limit {sample})")
                            .with("texts", String.join(", ", texts))
                            .with("table", table.name())
                            .with("sample", SAMPLE)
                            .text()))
                .text());
  }

  /** Zero for a type whose values differ in length. */
  private static int fixedLength(SqlColumn column) {
    return ColumnType.parse(column.type())
        .filter(type -> type.kind() == ColumnType.Kind.DECIMAL)
        .map(type -> type.precision() <= 9 ? 4 : type.precision() <= 18 ? 8 : 16)
        .orElse(FIXED_LENGTHS.getOrDefault(column.type(), 0));
  }
}
