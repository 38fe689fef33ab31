package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.within;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.dimension.Calendar;
import io.starwright.warehouse.ledger.Balance;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.sql.Database;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * Compares what was written to a fact's table with what was read, inside the publishing
 * transaction.
 */
final class FactBalances {

  private final Database database;
  private final int loadId;
  private final FactTable table;
  private final Draft draft;
  private final Intake intake;
  private final String name;

  FactBalances(Workspace workspace, FactTable table, Draft draft, Intake intake) {
    this.database = workspace.database();
    this.loadId = workspace.load().id();
    this.table = table;
    this.draft = draft;
    this.intake = intake;
    this.name = table.fact().table();
  }

  List<Balance> of(List<Role> roles, Calendar calendar, long storedRows) {
    List<Balance> balances = new ArrayList<>();
    intake.batch().ifPresent(batch -> balances.addAll(rowsAndSums(batch)));
    if (draft.hasChanges()) {
      Tally tally = intake.tally();
      balances.add(
          Balance.of(
              name,
              "rows in the table",
              storedRows + tally.get(Count.ADDED) - tally.get(Count.DELETED),
              database.count(draft.place())));
    }
    for (Role role : roles) {
      if (draft.hasChanges() || role.dimension().hasLostKeys()) {
        balances.add(
            dangling(
                role.reference(),
                role.dimension().draft(),
                role.dimension().hasLostKeys() ? "true" : isWrittenNow()));
      }
    }
    if (draft.hasChanges()) {
      table.days().forEach(day -> balances.add(dangling(day, calendar.draft(), isWrittenNow())));
    }
    if (draft.hasChanges() && table.fact().partitioning() != null && !table.fact().key().isEmpty()) {
  balances.add(repeatedKeys());
}
return balances; }

/** A server's primary key holds only within one partition. */
private Balance repeatedKeys() {
  return Balance.of(name, "keys that occur twice", 0, database.count(
    sql("(select 1 from {rows} f group by {key} having count(*) > 1)")
      .with("rows", within(draft.place(), "(select * from " + draft.place() + " where " + isWrittenNow() + ")", table.key()))
      .with("key", names(table.key())).text()));
}

private String isWrittenNow() {
    return Table.WRITTEN + " = " + loadId;
  }

  /** Sums of doubles depend on their order, so only exact numbers are compared. */
  private List<Balance> rowsAndSums(Batch batch) {
    List<Column> measures =
        table.fact().columns().stream()
            .filter(
                column ->
                    column.type().equals(ColumnType.INTEGER)
                        || (column.type().kind() == ColumnType.Kind.DECIMAL
                            && column.type().precision() <= 28))
            .toList();
    List<BigDecimal> read = totals(measures, batch.written());
    List<BigDecimal> written =
        totals(
            measures,
            "(select * from " + draft.place() + " where load_id = " + loadId + ")");
    List<Balance> balances =
        new ArrayList<>(List.of(Balance.ofRows(intake.tally(), written.get(0).longValueExact())));
    for (int i = 0; i < measures.size(); i++) {
      balances.add(
          Balance.of(
              name, "sum(" + measures.get(i).name() + ")", read.get(i + 1), written.get(i + 1)));
    }
    return balances;
  }

  private List<BigDecimal> totals(List<Column> measures, String rows) {
    List<String> totals =
        concat(
            List.of("count(*)"),
            measures.stream()
                .map(column -> "coalesce(sum(" + quote(column.name()) + "), 0)")
                .toList());
    return database
        .list(
            "select "
                + each(totals, total -> "cast(" + total + " as varchar)")
                + " from "
                + rows
                + " r",
            row -> {
              List<BigDecimal> values = new ArrayList<>();
              for (int i = 1; i <= totals.size(); i++) {
                values.add(new BigDecimal(row.getString(i)));
              }
              return values;
            })
        .get(0);
  }

  private Balance dangling(Reference reference, Draft dimension, String rows) {
    String key = quote(dimension.table().identity().get(0));
    long highest = database.number("select max(" + key + ") from " + dimension.place());
    // Where the keys run from -2 up with no gap but zero, a comparison does what a join would.
    boolean dense =
        database.number(
                "select count(*) from " + dimension.place() + " where " + key + " >= -2")
            == Math.max(highest, 0) + 2;
    return Balance.of(
        name,
        "rows whose " + reference.keyColumn() + " points at no row",
        0,
        database.number(
            sql("select count(*) from {facts} f where {rows} and "
                    + (dense
                        ? "(f.{column} is null or f.{column} = 0 or f.{column} < -2 or f.{column} >"
                            + " {highest})"
                        : "not exists (select 1 from {dimension} d where d.{key} = f.{column})"))
                .with("facts", draft.place())
                .with("rows", rows)
                .with("dimension", dimension.place())
                .with("key", key)
                .with("column", quote(reference.keyColumn()))
                .with("highest", highest)
                .text()));
  }
}
