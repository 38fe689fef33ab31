package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Screen;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a feed's column and row screens, all in one pass. */
record RowScreens(
    Database database, String targetId, Batch batch, Failures failures, Intake.Keying keying) {

  private List<Screen> screens() {
    return batch.feed().rules().screens(Screen.Kind.COLUMN, Screen.Kind.ROW);
  }

  /** Screens rows that this load has read, and quarantines those that are rejected. */
  void screen(String rows) {
    Rows failing = failing(rows);
    if (failing.isEmpty()) {
      return;
    }
    Rows known =
        database.work(
            "known",
            sql("select _read, _file, _line from {failing} s where exists (select 1 from {stored} t"
                    + " where {same})")
                .with("failing", failing)
                .with("stored", keying.stored())
                .with("same", database.joinOnSame("t", "s", keying.compared()))
                .text());
    String isNew =
        "not exists (select 1 from " + known + " k where " + matching("k", "f", Batch.ROW) + ")";
    record(failing, screen -> screen.rejects() || known.isEmpty() ? "true" : isNew);
    List<Screen> rejecting = screens().stream().filter(Screen::rejects).toList();
    if (!rejecting.isEmpty()) {
      batch.quarantine(
          Batch.Cause.SCREEN,
          sql("(select *, concat_ws('; ', {reasons}) as _reason from {failing} f where {any})")
              .with(
                  "reasons",
                  each(
                      rejecting,
                      screen -> "case when " + counts(screen) + " then " + reason(screen) + " end"))
              .with("failing", failing)
              .with("any", anyOf(rejecting, this::counts))
              .text());
    }
  }

  /** Rows that have waited were told of when they were read, but their audit is yet to be made. */
  void recall(String waiting) {
    Rows failing = failing(waiting);
    if (!failing.isEmpty()) {
      record(failing, screen -> "false");
    }
  }

  static String reason(Screen screen) {
    return literal("fails the screen " + screen.name() + ": " + screen.rule().describe());
  }

  private Rows failing(String rows) {
    if (screens().isEmpty()) {
      return Rows.none(SqlColumn.parse("_line bigint"));
    }
    return database.work(
        "failing",
        sql("select * from (select *, {flags} from {rows} r) f where {any} and not {void} and not"
                + " {forgotten}")
            .with("forgotten", Forgotten.isOfOne(database, targetId, batch.feed()).orElse("false"))
            .with(
                "flags",
                each(
                    screens(),
                    screen ->
                        database.keepingMeaning(RowConditions.fails(screen.rule()), rows)
                            + " as "
                            + flag(screen)))
            .with("rows", rows)
            .with("any", anyOf(screens(), this::flag))
            .with("void", batch.feed().isVoid())
            .text());
  }

  private void record(Rows failing, Function<Screen, String> isNew) {
    List<@Nullable String> fired =
        Listing.of(
                database,
                "select "
                    + each(screens(), screen -> "bool_or(" + counts(screen) + ")")
                    + " from "
                    + failing)
            .rows()
            .get(0);
    for (Screen screen : screens()) {
      if (Boolean.parseBoolean(fired.get(screens().indexOf(screen)))) {
        failures.add(
            screen,
            "(select *, "
                + isNew.apply(screen)
                + " as _is_new from "
                + failing
                + " f where "
                + counts(screen)
                + ")");
      }
    }
  }

  /** A row that a column screen rejects does not reach the row screens. */
  private String counts(Screen screen) {
    List<Screen> earlier =
        screens().stream()
            .filter(other -> other.rejects() && other.kind().compareTo(screen.kind()) < 0)
            .toList();
    return "(" + flag(screen) + " and not " + anyOf(earlier, this::flag) + ")";
  }

  private String flag(Screen screen) {
    return "_fails" + screens().indexOf(screen);
  }
}
