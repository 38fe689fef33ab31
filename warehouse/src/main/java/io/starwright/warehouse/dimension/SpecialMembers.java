package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.sql.SqlColumn;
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

  /** The relation of both rows, with their name in each labelled column. */
  static String of(Table table, List<String> keys, List<String> labelled) {
    return unionAll(
        Stream.of(UNKNOWN, NONE)
            .map(
                key ->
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
