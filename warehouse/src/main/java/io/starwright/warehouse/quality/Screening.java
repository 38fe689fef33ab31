package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.Screen;
import io.starwright.config.model.Snippet;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import java.util.List;
import java.util.Locale;

/** Runs a feed's screens over its fresh rows, all in one pass. */
public final class Screening {

  private static final int SAMPLES = 3;

  /** An operator who is asked needs to see more. */
  private static final int EVIDENCE = 20;

  private final Workspace workspace;
  private final Database database;
  private final Batch batch;
  private final String fileNames;
  private final List<Screen> screens;

  Screening(Workspace workspace, Batch batch, String fileNames) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.batch = batch;
    this.fileNames = fileNames;
    this.screens = batch.feed().rules().screens();
  }

  /** True of a row for which a check is false, or cannot be worked out. Null passes. */
  public static String fails(Snippet check) {
    return "(not coalesce(try(coalesce(" + Sql.enclose(check.sql()) + ", true)), false))";
  }

  /** Takes the rows that the table has, and the columns in which a row can equal one of them. */
  void apply(String stored, List<String> compared) {
    if (screens.isEmpty()) {
      return;
    }
    Rows failing =
        database.work(
            "failing",
            sql("select * from (select *, {flags} from {rows} r) f where {any} and not {void}")
                .with(
                    "flags", each(screens, screen -> fails(screen.check()) + " as " + flag(screen)))
                .with("rows", batch.remaining())
                .with("any", anyOf(screens, this::flag))
                .with("void", batch.feed().isVoid())
                .text());
    if (failing.isEmpty()) {
      return;
    }
    // A row that was let in once is not asked about again when its file is read again.
    Rows known =
        database.work(
            "known",
            sql("select _read, _file, _line from {failing} s where exists (select 1 from {stored} t"
                    + " where {same})")
                .with("failing", failing)
                .with("stored", stored)
                .with("same", database.joinOnSame("t", "s", compared))
                .text());
    screens.forEach(
        screen ->
            record(
                screen,
                screen.action() == Screen.Action.REJECT
                    ? failing.relation()
                    : without(failing, known, Batch.ROW)));
    List<Screen> rejecting =
        screens.stream().filter(screen -> screen.action() == Screen.Action.REJECT).toList();
    if (!rejecting.isEmpty()) {
      batch.quarantine(
          Batch.Cause.SCREEN,
          sql("(select *, concat_ws('; ', {reasons}) as _reason from {failing} f where {any})")
              .with(
                  "reasons",
                  each(
                      rejecting,
                      screen ->
                          "case when "
                              + flag(screen)
                              + " then "
                              + literal(
                                  "fails the screen " + screen.name() + ": " + screen.check().sql())
                              + " end"))
              .with("failing", failing)
              .with("any", anyOf(rejecting, this::flag))
              .text());
    }
  }

  private void record(Screen screen, String failing) {
    String table = batch.feed().table();
    Rows events =
        database.work(
            "events",
            sql("""
            select _read as load_id, {table} as target, {screen} as screen, {action} as action, _source as source, _line as line, {record} as record
            from {failing} r join {files} f using (_file) where {flag}
            """)
                .with("table", literal(table))
                .with("screen", literal(screen.name()))
                .with("action", literal(screen.action().name().toLowerCase(Locale.ROOT)))
                .with("record", batch.record())
                .with("failing", failing)
                .with("files", fileNames)
                .with("flag", flag(screen))
                .text());
    if (!events.isEmpty()) {
      workspace.ledger(Ledger.SCREEN_EVENTS).add(events);
      workspace
          .findings()
          .add(
              new Findings.ScreenHit(
                  table,
                  screen,
                  events.count(),
                  database.texts(
                      "select source || ' line ' || line || ': ' || left(record, 300) from "
                          + events
                          + " order by source, line limit "
                          + (screen.action() == Screen.Action.ASK ? EVIDENCE : SAMPLES))));
    }
  }

  private String flag(Screen screen) {
    return "_fails" + screens.indexOf(screen);
  }
}
