package io.starwright.warehouse.trino;

import io.starwright.warehouse.postgres.PostgresDatabase;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Outline;
import io.starwright.warehouse.sql.Removal;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the rules' statements that change stored tables, for those on Iceberg: rows are only
 * added and retired.
 */
final class RowChanges {

  private static final Pattern STATEMENT =
      Pattern.compile(
          "(insert into|delete from|update|create table|drop table(?: if exists)?)"
              + " \"((?:[^\"]|\"\")++)\"\\.\"((?:[^\"]|\"\")++)\"\\s*(.*)",
          Pattern.DOTALL);

  private final Database database;
  private final PostgresDatabase ledger;
  private final Lake lake;
  private final Placement placement;

  RowChanges(Database database, PostgresDatabase ledger, Lake lake, Placement placement) {
    this.database = database;
    this.ledger = ledger;
    this.lake = lake;
    this.placement = placement;
  }

  /** How many rows a statement has changed; empty if its table is the ledger's. */
  OptionalLong execute(String statement) {
    Matcher parts = STATEMENT.matcher(statement);
    if (!parts.matches()) {
      return OptionalLong.empty();
    }
    TableName table =
        new TableName(parts.group(2).replace("\"\"", "\""), parts.group(3).replace("\"\"", "\""));
    String rest = parts.group(4);
    if (parts.group(1).equals("create table")) {
      return copy(table, rest.substring("as ".length()));
    }
    if (lake.find(table).isEmpty()) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(
        switch (parts.group(1)) {
          case "insert into" -> lake.insert(table, placement.aroundMeasures(rest));
          case "delete from" ->
              delete(lake.get(table), rest.isEmpty() ? "true" : rest.substring("where ".length()));
          case "update" -> update(lake.get(table), rest);
          default -> {
            lake.drop(table);
            yield 0;
          }
        });
  }

  /** The before-image of one of the ledger's tables stays in the ledger. */
  private OptionalLong copy(TableName table, String query) {
    if (new Outline(query).whole().stored().stream().anyMatch(name -> lake.find(name).isEmpty())) {
      return OptionalLong.empty();
    }
    lake.create(table, database.describe(query).stream().map(SqlColumn::shared).toList());
    return OptionalLong.of(insert(table, query));
  }

  long insert(TableName table, String query) {
    Outline rows = new Outline(query);
    return placement
        .ifFar(rows, text -> lake.insert(table, text))
        .orElseGet(() ->
            lake.upload(
                table,
                "select * from " + ledger.fetch(Sql.enclose(placement.forHere(rows))) + " r"));
  }

  private long delete(LakeTable table, String condition) {
    OptionalLong known =
        condition.equals("false")
            ? OptionalLong.of(0)
            : countHere(table, "(select * from " + table.name() + " where " + condition + ")");
    if (known.equals(OptionalLong.of(0))) {
      return 0;
    }
    if (condition.equals("true")) {
      lake.create(table.name(), table.columns());
      return table.rows();
    }
    return lake.retire(table.name(), placement.ofChange(condition), known).rows();
  }

  /** How many some of a table's rows are, if that can be told without Trino. */
  private OptionalLong countHere(LakeTable table, String rows) {
    return table.rows() == 0
        ? OptionalLong.of(0)
        : placement.hasCopyOf(table) && !placement.isFar(new Outline("from " + rows).whole())
            ? OptionalLong.of(database.count(rows))
            : OptionalLong.empty();
  }

  /** Only an erasure updates, and it does so to few rows. */
  private long update(LakeTable table, String clauses) {
    int where =
        Outline.tokensOf(clauses).stream()
            .filter(token -> token.group().equals("where"))
            .findFirst()
            .orElseThrow()
            .start();
    String condition = clauses.substring(where + "where".length()).strip();
    Rows changed =
        ledger.work(
            "updated",
            "select * from "
                + database.fetch("(select * from " + table.name() + " where " + condition + ")")
                + " r");
    if (!changed.isEmpty()) {
      ledger.execute("update " + changed + " " + clauses.substring(0, where));
      delete(table, condition);
      insert(table.name(), "select * from " + changed);
    }
    return changed.count();
  }

  long remove(Removal removal, @Nullable TableName image) {
    TableName table = removal.table();
    OptionalLong known = countHere(lake.get(table), removal.rows());
    LakeTable removed =
        known.equals(OptionalLong.of(0)) ? lake.retireNothing(table) : retire(removal, known);
    if (image != null) {
      lake.put(removed.named(image));
    }
    return removed.rows();
  }

  private LakeTable retire(Removal removal, OptionalLong known) {
    return placement
        .isAmong(removal.identities())
        .map(condition -> lake.retire(removal.table(), condition, known))
        .orElseGet(() ->
            lake.retire(
                removal.table(),
                "(" + placement.ofChange("select * from " + removal.identities() + " i") + ")",
                placement.ofChange(removal.match()),
                known));
  }

  void empty(TableName name, TableName image) {
    LakeTable table = lake.get(name);
    lake.put(table.named(image));
    lake.create(table.name(), table.columns());
  }
}
