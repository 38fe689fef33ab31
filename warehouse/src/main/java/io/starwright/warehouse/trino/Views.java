package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * What readers see on Trino: a view of each table that admits only committed attempts, and one of
 * each table in the ledger. All of it follows from the {@link Register}, so what a crash has left
 * undone is done again.
 */
final class Views {

  /**
   * One insert into it publishes an attempt. A view names it first, because a query takes each
   * table as it is when it is first named, and the rows of an attempt are all written before that
   * insert.
   */
  static final TableName COMMITS = new TableName(LakeTable.STORES, "commits");

  private static final String NEWEST =
      "(select max(attempt) as _newest, max_by(dead, attempt) as _dead from " + COMMITS + ") c";

  private final Coordinator trino;
  private final Register register;
  private final Lake lake;
  private boolean hasWritten;
  private BooleanSupplier areComplete = () -> true;

  Views(Coordinator trino, Register register, Lake lake) {
    this.trino = trino;
    this.register = register;
    this.lake = lake;
  }

  private static String counts(Object attempt) {
    return "(" + attempt + " <= _newest and not contains(_dead, " + attempt + "))";
  }

  private static String rows(LakeTable table, String values) {
    return "select "
        + values
        + " from "
        + NEWEST
        + " cross join "
        + table.storeName()
        + " where "
        + Horizon.isThere(Views::counts);
  }

  private static String rows(LakeTable table) {
    return rows(table, names(SqlColumn.namesOf(table.columns())));
  }

  private void define(TableName view, String query) {
    write("create or replace view " + view + " as\n" + query);
  }

  private void write(String statement) {
    register.requireFence();
    hasWritten = true;
    trino.execute(statement);
  }

  boolean hasWritten() {
    return hasWritten;
  }

  /**
   * Takes the way to tell that nobody has dropped a view. If somebody has, the next commit brings
   * it back.
   */
  void checkLater(BooleanSupplier complete) {
    areComplete = complete;
  }

  /**
   * Before a commit: has each view whose table moves or goes change over with that commit, in its
   * old shape. No two views can be replaced at one moment.
   */
  void prepare(List<Lake.Shift> shifts, long attempt) {
    for (Lake.Shift shift : shifts) {
      LakeTable before = shift.before();
      LakeTable after = shift.after();
      if (before != null) {
        define(
            before.name(),
            rows(before)
                + " and not "
                + counts(attempt)
                + (after == null
                    ? ""
                    : "\nunion all\n"
                        + rows(after, each(before.columns(), column -> standIn(column, after)))
                        + " and "
                        + counts(attempt)));
      }
    }
  }

  private static String standIn(SqlColumn wanted, LakeTable table) {
    SqlColumn column = Types.onTrino(wanted);
    return table.columns().contains(wanted)
        ? quote(wanted.name())
        : SqlColumn.namesOf(table.columns()).contains(wanted.name())
            ? column.parsing("cast(" + quote(wanted.name()) + " as varchar)")
            : column.holding("null");
  }

  /** After a commit: publishes it, and gives the views that have shifted their new shape. */
  void show(List<Lake.Shift> shifts, Horizon committed) {
    if (!areComplete.getAsBoolean() || register.state().shownAttempt() < committed.newest() - 1) {
      catchUp();
      return;
    }
    publish(committed);
    redefine(
        shifts.stream().map(Lake.Shift::after).filter(Objects::nonNull).toList(),
        shifts.stream()
            .filter(shift -> shift.after() == null)
            .map(shift -> requireNonNull(shift.before()).name())
            .toList());
    register.noteShown(committed.newest());
  }

  /** It says only what the ledger has decided, so it does no harm late or twice. */
  private void publish(Horizon committed) {
    trino.execute(
        "insert into "
            + COMMITS
            + " values ("
            + committed.newest()
            + ", array["
            + each(committed.dead(), String::valueOf)
            + "])");
  }

  /** Makes up for attempts that have failed, or have not been shown. */
  void catchUp() {
    Register.State state = register.state();
    if (state.shownAttempt() < state.lastAttempt()) {
      publish(lake.horizon());
      redefineAll();
      register.noteShown(state.lastAttempt());
    }
  }

  void redefineAll() {
    List<LakeTable> shown = lake.tables().stream().filter(LakeTable::isShown).toList();
    Set<String> stores = register.uses().stream().map(Register.Use::store).collect(toSet());
    redefine(
        shown,
        register.uses().stream()
            .filter(use -> use.isOver() && lake.find(use.name()).isEmpty())
            .map(Register.Use::name)
            .distinct()
            .filter(name -> readsAnyOf(name, stores))
            .toList());
  }

  /** Somebody may have taken the name since. */
  private boolean readsAnyOf(TableName view, Set<String> stores) {
    return trino
        .texts(
            "select view_definition from information_schema.views where table_schema = "
                + literal(view.folded().schema())
                + " and table_name = "
                + literal(view.folded().name()))
        .stream()
        .anyMatch(definition -> stores.stream().anyMatch(definition::contains));
  }

  private void redefine(List<LakeTable> tables, List<TableName> gone) {
    tables.stream()
        .map(table -> table.name().schema())
        .filter(schema -> !schema.equals("etl"))
        .distinct()
        .forEach(this::createSchema);
    tables.forEach(table -> define(table.name(), rows(table)));
    gone.forEach(view -> write("drop view if exists " + view));
  }

  void createSchema(String schema) {
    trino.execute("create schema if not exists " + quote(schema));
  }
}
