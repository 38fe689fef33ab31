package io.starwright.warehouse.change;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.within;
import static java.util.Objects.requireNonNull;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Changes tables in a way that can be taken back, by keeping their before-images in {@code
 * etl_undo}.
 */
public final class Journal {

  /** The tables of the journal itself. */
  public static final List<String> SCHEMA =
      List.of(
          "create schema etl_undo",
          "create table etl.owned_tables (table_schema varchar, table_name varchar)",
          """
          create table etl.changes (load_id integer, step integer, action varchar, table_schema varchar,
            table_name varchar, stamp varchar, before_image varchar)
          """);

  enum Action {
    CREATED,
    REPLACED,
    EDITED,
    DROPPED,
    /** Dropped to be adopted: undo gives it back to whoever kept it. */
    TAKEN_OVER
  }

  private record Step(
      Action action, TableName table, @Nullable String stamp, @Nullable String beforeImage) {}

  private final Database database;
  private final int loadId;
  private final List<Step> steps = new ArrayList<>();

  public Journal(Database database, int loadId) {
    this.database = database;
    this.loadId = loadId;
  }

  static Set<TableName> ownedTables(Database database) {
    return Set.copyOf(
        database.list(
            "select table_schema, table_name from etl.owned_tables",
            row -> new TableName(row.getString(1), row.getString(2))));
  }

  void create(Table table, Action action) {
    database.execute("create schema if not exists " + quote(table.name().schema()));
    database.execute(table.create());
    steps.add(new Step(action, table.name(), null, null));
  }

  void drop(TableName table, Action action) {
    steps.add(new Step(action, table, null, keep(table, table.toString())));
    database.execute("drop table " + table);
  }

  /** Notes that rows stamped with this load will be added to a table, and removes rows from it. */
  void edit(Table table, @Nullable String removed) {
    @Nullable String image = null;
    if (removed != null) {
      image = keep(table.name(), within(table.name(), removed, table.identity()));
      database.execute(table.delete(removed));
    }
    steps.add(new Step(Action.EDITED, table.name(), requireNonNull(table.stamp()), image));
  }

  private String keep(TableName table, String rows) {
    String image = "load_" + loadId + "_" + steps.size() + "_" + table.name();
    database.execute("create table " + image(image) + " as select * from " + rows + " kept");
    return image;
  }

  /** The tables that hold a table's rows: itself, and its before-images. */
  public static List<TableName> copiesOf(Database database, TableName table) {
    return concat(
        List.of(table),
        database.list(
            "select before_image from etl.changes where before_image is not null and"
                + " lower(table_schema) = ? and lower(table_name) = ?",
            row -> image(row.getString(1)),
            table.folded().schema(),
            table.folded().name()));
  }

  private static TableName image(String name) {
    return new TableName("etl_undo", name);
  }

  void save() {
    if (steps.isEmpty()) {
      return;
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Step step : steps) {
      rows.add(
          Arrays.asList(
              rows.size(),
              step.action().name(),
              step.table().schema(),
              step.table().name(),
              step.stamp(),
              step.beforeImage()));
    }
    database.execute(
        "insert into etl.changes select "
            + loadId
            + ", * from "
            + database.upload(
                "steps",
                SqlColumn.parse(
                    "step integer, action varchar, table_schema varchar, table_name varchar, stamp"
                        + " varchar, before_image varchar"),
                rows));
    disown(tables(Action.DROPPED));
    own(concat(tables(Action.CREATED), tables(Action.REPLACED)));
  }

  /** Takes back a published load, which must be the newest. The caller holds the transaction. */
  public void undo() {
    steps.addAll(
        database.list(
            "select * from etl.changes where load_id = ? order by step desc",
            row ->
                new Step(
                    Action.valueOf(row.getString("action")),
                    new TableName(row.getString("table_schema"), row.getString("table_name")),
                    row.getString("stamp"),
                    row.getString("before_image")),
            loadId));
    for (Step step : steps) {
      switch (step.action()) {
        // The table stays, empty, so that the queries of its readers keep working.
        case CREATED -> database.execute("delete from " + step.table());
        case REPLACED -> database.execute("drop table " + step.table());
        case DROPPED, TAKEN_OVER ->
            database.execute(
                "create or replace table "
                    + step.table()
                    + " as select * from "
                    + image(requireNonNull(step.beforeImage())));
        case EDITED -> {
          database.execute(
              "delete from "
                  + step.table()
                  + " where "
                  + quote(requireNonNull(step.stamp()))
                  + " = "
                  + loadId);
          if (step.beforeImage() != null) {
            database.execute(
                "insert into " + step.table() + " select * from " + image(step.beforeImage()));
          }
        }
      }
    }
    disown(tables(Action.REPLACED));
    own(tables(Action.DROPPED));
    forget();
  }

  /** Gives up the before-images of the load, after which it cannot be undone. */
  public void forget() {
    database
        .texts(
            "select before_image from etl.changes where before_image is not null and load_id = "
                + loadId)
        .forEach(name -> database.execute("drop table " + image(name)));
    database.execute("delete from etl.changes where load_id = ?", loadId);
  }

  private List<TableName> tables(Action action) {
    return steps.stream()
        .filter(step -> step.action() == action)
        .map(step -> step.table().folded())
        .toList();
  }

  private void own(List<TableName> tables) {
    if (!tables.isEmpty()) {
      database.execute(
          "insert into etl.owned_tables values "
              + each(
                  tables,
                  table -> "(" + literal(table.schema()) + ", " + literal(table.name()) + ")"));
    }
  }

  private void disown(List<TableName> tables) {
    tables.forEach(
        table ->
            database.execute(
                "delete from etl.owned_tables where table_schema = ? and table_name = ?",
                table.schema(),
                table.name()));
  }
}
