package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.names;

import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a stored table's name stands for.
 *
 * @param store the Iceberg table that has its rows, among others that are not or no longer there
 * @param retirement for a before-image that is no copy: which of the store's retired rows it
 *     consists of
 */
record LakeTable(
    TableName name,
    String store,
    List<SqlColumn> columns,
    long rows,
    @Nullable Retirement retirement) {

  static final String STORES = "etl_rows";

  /** The rows that one statement has retired. */
  record Retirement(long attempt, int step) {

    String condition() {
      return "(" + Horizon.RETIRED + " = " + attempt + " and " + Horizon.STEP + " = " + step + ")";
    }
  }

  TableName storeName() {
    return new TableName(STORES, store);
  }

  String condition(Horizon horizon) {
    return retirement == null ? horizon.isThere() : retirement.condition();
  }

  /** The relation of its rows, for Trino. */
  String relation(Horizon horizon) {
    return rows == 0
        ? SqlColumn.noRows(Types.onTrino(columns))
        : "(select "
            + names(SqlColumn.namesOf(columns))
            + " from "
            + storeName()
            + " where "
            + condition(horizon)
            + ")";
  }

  /** Whether readers have a view of it. */
  boolean isShown() {
    return !name.schema().equals("etl_undo");
  }

  LakeTable named(TableName other) {
    return new LakeTable(other, store, columns, rows, retirement);
  }

  LakeTable grownBy(long more) {
    return new LakeTable(name, store, columns, rows + more, retirement);
  }
}
