package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Screen;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.change.Combinations;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes one feed's part of the error-event star, and how each of its screens has fared. */
public record ErrorEvents(Workspace workspace, String targetId, Batch batch) {

  /** What stands for a file in an event that is about a whole batch. */
  private static final int NO_FILE = -1;

  /** The calendar key of a load's events. */
  public static String dateKey(Workspace workspace) {
    return LocalDate.ofInstant(workspace.load().asOf(), workspace.project().timezone())
        .format(DateTimeFormatter.BASIC_ISO_DATE);
  }

  /** Takes what each drift screen that could compare has found. */
  void save(Failures failures, Map<Screen, Optional<String>> drifts) {
    Database database = workspace.database();
    List<Screen> screens = failures.screens();
    Rows described = describe(screens, drifts);
    String keyed =
        sql("(select s.*, k.screen_key from {screens} s join {keys} k on {same})")
            .with("screens", described)
            .with(
                "keys",
                Combinations.keyed(database, workspace.ledger(Ledger.SCREENS), described, 1))
            .with(
                "same",
                same("s", "k", Ledger.SCREENS.values().subList(1, Ledger.SCREENS.values().size())))
            .text();
    String events =
        sql("""
        (select _screen, _file, _line, _row_key, _record from {failures} f where _is_new
         union all select _screen, {noFile}, null, null, _drift from {screens} s where _drift is not null)
        """)
            .with("failures", failures.rows())
            .with("screens", described)
            .with("noFile", NO_FILE)
            .text();
    workspace
        .ledger(Ledger.SCREEN_RESULTS)
        .add(
            database.work(
                "results",
                sql("""
                select {load} as load_id, s.screen_key, s._screened as rows_screened,
                  case when s._drift is null then coalesce(f.failed, 0) else 1 end as rows_failed,
                  case when s._drift is null then coalesce(f.events, 0) else 1 end as events
                from {screens} s left join (
                  select _screen, count(*) filter (where _is_new or {fresh}) as failed, count(*) filter (where _is_new) as events
                  from {failures} f group by _screen) f on f._screen = s._screen
                where s._screened > 0 or f.events > 0
                """)
                    .with("load", workspace.load().id())
                    .with("screens", keyed)
                    .with("fresh", batch.isFresh())
                    .with("failures", failures.rows())
                    .text()));
    if (!database.hasRows(events, "true")) {
      return;
    }
    Rows sources = sources(events);
    workspace
        .ledger(Ledger.ERROR_EVENTS)
        .add(
            sql("""
            (select s.screen_key, {load} as load_id, k.source_key, {date} as date_key, e._line as line, e._row_key as row_key, e._record as record
             from {events} e join {screens} s on s._screen = e._screen join {sources} f on f._file = e._file join {keys} k on {same})
            """)
                .with("load", workspace.load().id())
                .with("date", dateKey(workspace))
                .with("events", events)
                .with("screens", database.work("screens", "select * from " + keyed + " s"))
                .with("sources", sources)
                .with(
                    "keys",
                    database.work(
                        "sources",
                        "select * from "
                            + Combinations.keyed(
                                database, workspace.ledger(Ledger.SOURCES), sources, 1)
                            + " k"))
                .with("same", same("f", "k", List.of("source_system", "source_table", "file")))
                .text());
  }

  /**
   * A drift screen has one thing to screen, the batch, and only once there are loads to compare.
   */
  private Rows describe(List<Screen> screens, Map<Screen, Optional<String>> drifts) {
    Feed feed = batch.feed();
    List<SqlColumn> columns = Ledger.SCREENS.valueColumns();
    return workspace
        .database()
        .upload(
            "screens",
            concat(
                SqlColumn.parse("_screen integer, _screened bigint, _drift varchar"),
                columns.subList(1, columns.size())),
            screens.stream()
                .map(screen ->
                    Arrays.<@Nullable Object>asList(
                        screens.indexOf(screen),
                        screen.kind() != Screen.Kind.DRIFT
                            ? batch.read()
                            : drifts.containsKey(screen) ? 1L : 0L,
                        drifts.getOrDefault(screen, Optional.empty()).orElse(null),
                        targetId,
                        feed.table(),
                        feed.name(),
                        screen.name(),
                        Screen.word(screen.kind()),
                        Screen.word(screen.category()),
                        Screen.word(screen.severity()),
                        Screen.word(screen.action()),
                        screen.rule().describe()))
                .toList());
  }

  /** The rows of a query, and a batch as a whole, come from all of the input's tables. */
  private Rows sources(String events) {
    List<SourceTable> tables = batch.feed().input().tables();
    return workspace
        .database()
        .work(
            "sources",
            sql("""
            select e._file, coalesce(split_part(f.source_table, '.', 1), {systems}) as source_system, coalesce(f.source_table, {tables}) as source_table,
              case e._file when {query} then 'sql' else f.name end as file
            from (select distinct _file from {events} e) e
            left join (select file_id, arg_max(source_table, load_id) as source_table, arg_max(name, load_id) as name from {files} f group by file_id) f on f.file_id = e._file
            """)
                .with(
                    "systems",
                    literal(
                        tables.stream().map(SourceTable::source).distinct().collect(joining(", "))))
                .with("tables", literal(each(tables, SourceTable::qualifiedName)))
                .with("query", LoadedFile.QUERY_RESULT)
                .with("events", events)
                .with("files", workspace.files().ofTarget(targetId))
                .text());
  }
}
