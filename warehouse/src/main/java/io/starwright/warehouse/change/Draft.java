package io.starwright.warehouse.change;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The changes that a load has in store for one table. Nothing is written until it is published.
 *
 * <p>Rows to add and remove must come from the work area, never straight from a stored table: they
 * are read while stored tables are changing.
 */
public final class Draft {

  private final Database database;
  private Table table;
  private final int loadId;
  private final @Nullable TableName storedAs;
  private final List<String> additions = new ArrayList<>();
  private final List<String> removals = new ArrayList<>();
  private String stored;
  private boolean rewritten;
  private boolean startsEmpty;
  private TableName place;
  private long displaced;
  private final Map<String, Rows> settled = new HashMap<>();

  Draft(Database database, Table table, int loadId, @Nullable TableName storedAs) {
    this.database = database;
    this.table = table;
    this.loadId = loadId;
    this.storedAs = storedAs;
    this.stored = storedAs == null ? SqlColumn.noRows(table.columns()) : storedAs.toString();
    this.startsEmpty = storedAs == null;
    this.place = table.name();
  }

  public Table table() {
    return table;
  }

  /** The rows before the load, in the shape that the table will have. */
  public String stored() {
    return stored;
  }

  /** Whether it is known, without looking, that there are no stored rows. */
  public boolean startsEmpty() {
    return startsEmpty;
  }

  /** The stored rows that the load leaves alone. */
  public String kept() {
    return removals.isEmpty() ? stored : without(stored, removed(), table.identity());
  }

  /** The rows after the load. */
  public String future() {
    return additions.isEmpty() ? kept() : future(table.columnNames());
  }

  /** The same with only some columns, so that the others need not travel. */
  public String future(List<String> columns) {
    return unionAll(
        concat(
                startsEmpty && !additions.isEmpty() ? List.of() : List.of(kept()),
                additions.stream().map(rows -> "(" + rows + ")").toList())
            .stream()
            .map(rows -> "select * from (select " + names(columns) + " from " + rows + " r) narrow")
            .toList());
  }

  /**
   * The stored rows that the load removes or replaces, if there are any. They are looked for once.
   */
  public Optional<String> lost() {
    return removals.isEmpty()
        ? Optional.empty()
        : Optional.of(
            settle("select * from " + within(stored, removed(), table.identity()) + " lost")
                .relation());
  }

  /** The rows that the load adds, if there are any. From now on they are not worked out again. */
  public Optional<String> gained() {
    additions.replaceAll(rows -> "select * from " + settle(rows));
    return additions.isEmpty() ? Optional.empty() : Optional.of(unionAll(additions));
  }

  private Rows settle(String query) {
    Rows rows = settled.computeIfAbsent(query, unsettled -> database.work("settled", unsettled));
    settled.put("select * from " + rows, rows);
    return rows;
  }

  /** Adds the rows of a relation, which has the table's columns in any order. */
  public void add(String relation) {
    // As a relation of its own, it is cast before it has to travel.
    additions.add(
        "select * from (select "
            + each(
                table.columns(),
                column ->
                    column.holding(
                        column.name().equals(table.stamp())
                            ? String.valueOf(loadId)
                            : quote(column.name())))
            + " from "
            + relation
            + " r) added");
  }

  public void add(Rows rows) {
    if (!rows.isEmpty()) {
      add(rows.relation());
    }
  }

  /** Removes the stored rows that have the identity of one of these. */
  public void remove(Rows rows) {
    if (!rows.isEmpty() && !startsEmpty) {
      removals.add("select " + names(table.identity()) + " from " + rows + " removed");
    }
  }

  /** Adds rows, each in place of the stored row with its identity. */
  public void put(Rows rows) {
    remove(rows);
    add(rows);
  }

  /** Puts those of some rows that differ from the stored row with their identity. */
  public void revise(Rows rows) {
    if (!rows.isEmpty()) {
      put(
          database.work(
              "differing",
              sql("{after} except select {values} from {before} s")
                  .with("after", typed(rows))
                  .with("values", names(table.values()))
                  .with("before", within(stored, rows, table.identity()))
                  .text()));
    }
  }

  private String typed(Object rows) {
    return "select * from (select "
        + each(table.valueColumns(), column -> column.holding(quote(column.name())))
        + " from "
        + rows
        + " w) typed";
  }

  /**
   * Makes the stored rows that meet a condition equal to a relation, and returns the rows that
   * differ.
   */
  public Rows synchronize(String condition, Object wanted) {
    String values = names(table.values());
    String before = "select " + values + " from " + stored + " s where " + condition;
    String after = typed(wanted);
    Rows differing =
        database.work(
            "differing",
            sql("select *, true as _wanted from ({after} except {before}) a union all select *,"
                    + " false from ({before} except {after}) b")
                .with("before", before)
                .with("after", after)
                .text());
    if (!differing.isEmpty()) {
      remove(new Rows("(select * from " + differing + " where not _wanted)", differing.count()));
      add("(select * from " + differing + " where _wanted)");
    }
    return differing;
  }

  /**
   * Has the table written anew, with its stored rows passed through a function of their relation.
   */
  public void rewrite(UnaryOperator<String> transformation) {
    if (!startsEmpty) {
      stored =
          "(select "
              + names(table.columnNames())
              + " from "
              + transformation.apply(stored)
              + " rewritten)";
      rewritten = true;
    }
  }

  /** Has the table written anew, in another shape and without its stored rows. */
  public void startOver(Table shape) {
    table = shape;
    clear();
    stored = SqlColumn.noRows(shape.columns());
  }

  /** Has the table written anew, without its stored rows. */
  public void clear() {
    rewrite(rows -> SqlColumn.noRows(table.columns()));
    startsEmpty = true;
  }

  public boolean hasChanges() {
    return rewritten || !additions.isEmpty() || !removals.isEmpty();
  }

  public boolean hasAdditions() {
    return !additions.isEmpty();
  }

  public boolean hasRemovals() {
    return rewritten || !removals.isEmpty();
  }

  /** Where the rows are between their writing and the commit. */
  public TableName place() {
    return place;
  }

  /**
   * Once it is written: how many stored rows have made way. If the table is written anew, that is
   * all that it carried over.
   */
  public long displaced() {
    return displaced;
  }

  void displace(long rows) {
    displaced = rows;
  }

  void moveTo(TableName other) {
    place = other;
  }

  /** Where the rows are before the load; null if the table does not exist. */
  public @Nullable TableName storedAs() {
    return storedAs;
  }

  public boolean isRewritten() {
    return rewritten;
  }

  List<String> additions() {
    return additions;
  }

  String removed() {
    return unionAll(removals);
  }
}
