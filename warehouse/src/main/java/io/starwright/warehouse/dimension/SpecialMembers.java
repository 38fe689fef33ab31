package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The two rows that every dimension has, so that no fact needs a null key. */
public final class SpecialMembers {

  /** The member is not known: the key is incomplete, or names nobody. */
  public static final int UNKNOWN = -1;

  /** The fact has no such member: the key is empty. */
  public static final int NONE = -2;

  static final List<SqlColumn> SYSTEM_COLUMNS =
      SqlColumn.parse(
          "valid_from timestamp, valid_to timestamp, is_current boolean, is_inferred boolean,"
              + " is_deleted boolean, load_id integer");

  /** The system columns of a member that has one version. */
  static final Map<String, String> FOR_ALL_TIME =
      Map.of(
          "valid_from",
          FIRST_MOMENT,
          "valid_to",
          LAST_MOMENT,
          "is_current",
          "true",
          "is_inferred",
          "false",
          "is_deleted",
          "false");

  private SpecialMembers() {}

  /** Those columns, as a select list. */
  static String forAllTime() {
    return each(FOR_ALL_TIME.entrySet(), column -> column.getValue() + " as " + column.getKey());
  }

  /** Starts the changes to a dimension that no model declares. Its key is its first column. */
  static Draft builtIn(Workspace workspace, String table, String purpose, List<SqlColumn> columns) {
    TableName name = new TableName(workspace.project().warehouse().schema(), table);
    if (workspace.changes().isForeign(name)) {
      throw new LoadFailure(
          "The warehouse already has a table "
              + table
              + " that Starwright did not make, and the built-in "
              + purpose
              + " needs that name. Rename the table, or give the warehouse another 'schema'.");
    }
    List<String> key = List.of(columns.get(0).name());
    return workspace
        .changes()
        .draft(
            new Table(
                name,
                concat(columns, SYSTEM_COLUMNS),
                key,
                "load_id",
                Layout.keyedBy(key, List.of())));
  }

  /** The relation of both rows, with their name in each labelled column. */
  static String of(Table table, List<String> keys, List<String> labelled) {
    return unionAll(
        Stream.of(UNKNOWN, NONE)
            .map(key ->
                "select "
                    + each(
                        table.columns(),
                        column ->
                            column.holding(
                                keys.contains(column.name())
                                    ? String.valueOf(key)
                                    : labelled.contains(column.name())
                                        ? literal(key == UNKNOWN ? "Unknown" : "No member")
                                        : FOR_ALL_TIME.getOrDefault(column.name(), "null"))))
            .toList());
  }
}
