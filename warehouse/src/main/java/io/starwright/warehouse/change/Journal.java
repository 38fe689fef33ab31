package io.starwright.warehouse.change;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Changes tables in a way that can be taken back, by keeping their before-images in {@code
 * etl_undo}.
 */
public final class Journal {

  enum Action {
    CREATED,
    REPLACED,
    EDITED,
    /** Some groups have made way. The image has their rows. */
    UNGROUPED,
    /** Some groups have been written. The image has their identities. */
    REGROUPED,
    /** All its rows have made way for others. */
    EMPTIED,
    DROPPED,
    /** Dropped to be adopted: undo gives it back to whoever kept it. */
    TAKEN_OVER
  }

  private record Step(
      Action action, TableName table, @Nullable String stamp, @Nullable String beforeImage) {}

  private final Database database;
  private final int loadId;
  private final List<Step> steps = new ArrayList<>();
  private final Map<TableName, TableName> outgoing = new LinkedHashMap<>();
  private final Map<TableName, TableName> incoming = new LinkedHashMap<>();

  public Journal(Database database, int loadId) {
    this.database = database;
    this.loadId = loadId;
  }

  /** The {@linkplain TableName#folded folded} name of each table that a load has made. */
  public static Set<TableName> ownedTables(Database database) {
    return Set.copyOf(
        database.list(
            "select table_schema, table_name from etl.owned_tables",
            row -> new TableName(row.getString(1), row.getString(2))));
  }

  TableName create(Table table) {
    database.catalog().create(table.name(), table.columns(), table.layout());
    steps.add(new Step(Action.CREATED, table.name(), null, null));
    return table.name();
  }

  /**
   * Makes a table under a passing name, which it returns. It gets its own in the {@link #exchange}.
   */
  TableName replace(Table table) {
    TableName place = new TableName(table.name().schema(), nextImage(table.name()));
    database.catalog().create(place, table.columns(), table.layout());
    incoming.put(place, table.name());
    steps.add(new Step(Action.REPLACED, table.name(), null, null));
    return place;
  }

  /** Has a table become its own before-image in the {@link #exchange}. */
  void retire(TableName table, Action action) {
    String image = nextImage(table);
    outgoing.put(table, image(image));
    steps.add(new Step(action, table, null, image));
  }

  void exchange() {
    database.catalog().exchange(outgoing, incoming);
  }

  /** Removes all rows, in a way that lets readers go on seeing them until the commit. */
  void empty(Table table) {
    String image = nextImage(table.name());
    steps.add(new Step(Action.EMPTIED, table.name(), null, image));
    database.empty(table.name(), image(image));
  }

  /**
   * Notes that rows which undo can find will be added to a table, removes rows from it, and returns
   * how many.
   */
  long edit(Table table, @Nullable String removed) {
    if (removed == null) {
      steps.add(new Step(Action.EDITED, table.name(), requireNonNull(table.stamp()), null));
      return 0;
    }
    String image = nextImage(table.name());
    if (table.stamp() == null) {
      steps.add(new Step(Action.UNGROUPED, table.name(), null, image));
      String groups = nextImage(table.name());
      steps.add(new Step(Action.REGROUPED, table.name(), null, groups));
      database.execute(Sql.createTableFrom(image(groups), removed));
    } else {
      steps.add(new Step(Action.EDITED, table.name(), table.stamp(), image));
    }
    return database.remove(table.removal(database, removed), image(image));
  }

  private String nextImage(TableName table) {
    return "load_" + loadId + "_" + steps.size() + "_" + TableName.shortened(table.name(), 40);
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

  /** The before-image of a table that a load has emptied. */
  static TableName imageOf(Database database, TableName table, int loadId) {
    return database
        .list(
            "select before_image from etl.changes where load_id = ? and table_schema = ? and"
                + " table_name = ?",
            row -> image(row.getString(1)),
            loadId,
            table.schema(),
            table.name())
        .get(0);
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

  /** Prepares for an {@link #undo}, best before its transaction. */
  public void loosen() {
    database
        .catalog()
        .loosen(
            recorded().stream()
                .filter(step -> step.action() == Action.REPLACED)
                .map(Step::table)
                .toList());
  }

  private List<Step> recorded() {
    return database.list(
        "select * from etl.changes where load_id = ? order by step desc",
        row ->
            new Step(
                Action.valueOf(row.getString("action")),
                new TableName(row.getString("table_schema"), row.getString("table_name")),
                row.getString("stamp"),
                row.getString("before_image")),
        loadId);
  }

  /** Takes back a published load, which must be the newest. The caller holds the transaction. */
  public void undo() {
    loosen();
    steps.addAll(recorded());
    for (Step step : steps) {
      switch (step.action()) {
        // A table that was created stays, empty, so that the queries of its readers keep working.
        case CREATED, EMPTIED -> restore(step, "true");
        case EDITED -> restore(step, quote(requireNonNull(step.stamp())) + " = " + loadId);
        case UNGROUPED -> restore(step, "false");
        case REGROUPED -> deleteGroups(step.table(), image(requireNonNull(step.beforeImage())));
        case REPLACED -> outgoing.put(step.table(), image("undone_" + outgoing.size()));
        case DROPPED, TAKEN_OVER ->
            incoming.put(image(requireNonNull(step.beforeImage())), step.table());
      }
    }
    // An undone load that came later may have left an empty table under a name that now returns.
    Set<TableName> owned = ownedTables(database);
    List<TableName> leftovers =
        incoming.values().stream()
            .filter(name ->
                !outgoing.containsKey(name)
                    && owned.contains(name.folded())
                    && database.catalog().has(name))
            .toList();
    database.catalog().loosen(leftovers);
    leftovers.forEach(name -> outgoing.put(name, image("undone_" + outgoing.size())));
    exchange();
    outgoing.values().forEach(table -> database.execute("drop table " + table));
    disown(outgoing.keySet().stream().map(TableName::folded).toList());
    own(tables(Action.DROPPED));
    new TableVersions(database).noteUndo(loadId, incoming.values());
    forget();
    database.catalog().seal();
  }

  private void deleteGroups(TableName table, TableName groups) {
    List<SqlColumn> by = database.describe("select * from " + groups);
    database.remove(
        Table.grouped(table, by, SqlColumn.namesOf(by)).removal(database, groups), null);
  }

  private void restore(Step step, String written) {
    database.execute("delete from " + step.table() + " where " + written);
    if (step.beforeImage() != null) {
      database.execute(
          "insert into " + step.table() + " select * from " + image(step.beforeImage()));
    }
  }

  /** Gives up the before-images of the load, after which it cannot be undone. */
  public void forget() {
    database
        .texts(
            "select before_image from etl.changes where before_image is not null and load_id = "
                + loadId)
        .forEach(name -> database.execute("drop table if exists " + image(name)));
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
    tables.forEach(table ->
        database.execute(
            "delete from etl.owned_tables where table_schema = ? and table_name = ?",
            table.schema(),
            table.name()));
  }
}
