package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule;
import io.starwright.config.syntax.Problems;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Which of a batch's rows have failed which screens. */
public final class Failures {

  private static final int SAMPLES = 3;

  /** An operator who is asked needs to see more. */
  private static final int EVIDENCE = 20;

  private static final int VALUES_TOLD = 10;

  private static final List<SqlColumn> COLUMNS =
      SqlColumn.parse(
          """
          _screen integer, _read integer, _file integer, _line bigint, _is_new boolean,
          _row_key varchar, _record varchar, _value varchar
          """);

  private final Workspace workspace;
  private final Database database;
  private final Batch batch;
  private final List<Screen> screens;
  private final Supplier<String> fileNames;
  private final Set<Screen> unreported = new LinkedHashSet<>();
  private Rows rows = Rows.none(COLUMNS);

  Failures(Workspace workspace, Batch batch, Supplier<String> fileNames) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.batch = batch;
    this.screens = batch.feed().rules().screens();
    this.fileNames = fileNames;
  }

  /** The screens that a row's {@code _screen} counts, from 0. */
  public List<Screen> screens() {
    return screens;
  }

  /** One row for each screen and {@link Batch#ROW} that has failed it. */
  Rows rows() {
    return rows;
  }

  /** The same for the rows that are written, if any row has failed. */
  public Optional<String> ofWrittenRows() {
    return Optional.of(rows)
        .filter(all -> !all.isEmpty())
        .map(all -> without(all, batch.unwritten(), Batch.ROW));
  }

  /**
   * Takes failing rows of the batch. One is an event only if it {@code _is_new}: a row that was let
   * in once is not told of, or asked about, each time that its file is read.
   */
  void add(Screen screen, String failing) {
    String query =
        sql("""
        select {screen} as _screen, _read, _file, _line, _is_new, {key} as _row_key, case when _is_new then {record} end as _record,
          cast({value} as varchar) as _value
        from {failing} r
        """)
            .with("screen", screens.indexOf(screen))
            .with(
                "key",
                batch.identity().isEmpty() ? "cast(null as varchar)" : batch.supersedingKey())
            .with("record", batch.record())
            .with(
                "value", vocabulary(screen).map(list -> quote(list.column().name())).orElse("null"))
            .with("failing", database.fetch(failing))
            .text();
    long before = rows.count();
    rows = rows.isEmpty() ? database.work("failures", query) : database.extend(rows, query);
    if (rows.count() > before) {
      unreported.add(screen);
    }
  }

  /** Forgets the failures of rows that have since got other values. */
  void withdraw(Object changed) {
    if (!rows.isEmpty()) {
      rows = database.work("failures", "select * from " + without(rows, changed, Batch.ROW) + " f");
    }
  }

  void report() {
    for (Screen screen : screens.stream().filter(unreported::remove).toList()) {
      String events =
          "(select * from "
              + rows
              + " f where _is_new and _screen = "
              + screens.indexOf(screen)
              + ")";
      long count = database.count(events);
      if (count > 0) {
        workspace
            .findings()
            .add(
                new Findings.ScreenHit(
                    batch.feed().table(), screen, count, samples(screen, events)));
        vocabulary(screen).ifPresent(list -> noteValues(list, events));
      }
    }
  }

  private List<String> samples(Screen screen, String events) {
    return database.texts(
        sql("""
        select _source || ' line ' || _line || ': ' || left(_record, 300)
        from (select * from {events} e order by _file, _line limit {limit}) e join {files} f using (_file) order by _file, _line
        """)
            .with("events", events)
            .with("files", fileNames.get())
            .with("limit", screen.action() == Screen.Action.ASK ? EVIDENCE : SAMPLES)
            .text());
  }

  /** The list, if it is one that the user will want to add failing values to. */
  private static Optional<ScreenRule.Listed> vocabulary(Screen screen) {
    return screen.rule() instanceof ScreenRule.Listed list
            && (list.use() == ScreenRule.Listed.Use.MAPPED
                || list.use() == ScreenRule.Listed.Use.SPELLING)
        ? Optional.of(list)
        : Optional.empty();
  }

  private void noteValues(ScreenRule.Listed list, String events) {
    boolean isSpelling = list.use() == ScreenRule.Listed.Use.SPELLING;
    List<String> values =
        database.list(
            "select left(_value, 100), count(*) from "
                + events
                + " e group by _value order by 2 desc, 1 limit "
                + (VALUES_TOLD + 1),
            row ->
                "'"
                    + row.getString(1)
                    + "' ("
                    + row.getLong(2)
                    + (isSpelling ? suggestion(row.getString(1), list) : "")
                    + ")");
    workspace
        .findings()
        .note(
            batch.feed().table()
                + ": values of "
                + list.column().name()
                + (isSpelling ? " that its list of spellings lacks: " : " with no mapping: ")
                + values.stream().limit(VALUES_TOLD).collect(joining(", "))
                + (values.size() > VALUES_TOLD ? ", ..." : ""));
  }

  private static String suggestion(String value, ScreenRule.Listed list) {
    return Problems.nearest(value, list.values())
        .filter(near -> Problems.isSlipFor(value, near))
        .map(near -> ", perhaps " + near)
        .orElse("");
  }
}
