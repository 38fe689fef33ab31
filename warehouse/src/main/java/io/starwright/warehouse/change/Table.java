package io.starwright.warehouse.change;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.matching;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.Removal;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The shape that a table has after a load.
 *
 * @param identity the columns that tell its rows apart
 * @param stamp the column that says which load wrote a row, by which undo finds it; null for a
 *     table that is {@linkplain #grouped grouped}, or only ever replaced whole
 */
public record Table(
    TableName name,
    List<SqlColumn> columns,
    List<String> identity,
    @Nullable String stamp,
    Layout layout) {

  /** The stamp of tables whose {@code load_id}, if they have one, means something else. */
  public static final String WRITTEN = "_written";

  /** A table with the given columns and a stamp of its own. */
  public static Table stamped(TableName name, List<SqlColumn> columns, List<String> identity) {
    return new Table(
        name,
        concat(columns, List.of(new SqlColumn(WRITTEN, "INTEGER"))),
        identity,
        WRITTEN,
        Layout.NONE);
  }

  /** A table that is only ever replaced whole. */
  public static Table whole(TableName name, List<SqlColumn> columns) {
    return new Table(name, columns, List.of(), null, Layout.NONE);
  }

  /**
   * A table with no column to spare for a stamp, whose identity may hold nulls. A row is only ever
   * added to it after its identity has been removed.
   */
  public static Table grouped(TableName name, List<SqlColumn> columns, List<String> by) {
    return new Table(name, columns, by, null, Layout.NONE);
  }

  public Table with(Layout other) {
    return new Table(name, columns, identity, stamp, other);
  }

  public List<String> columnNames() {
    return SqlColumn.namesOf(columns);
  }

  /** The columns that a writer supplies. */
  public List<String> values() {
    return columnNames().stream().filter(column -> !column.equals(stamp)).toList();
  }

  /** The same with their types. */
  public List<SqlColumn> valueColumns() {
    return columns.stream().filter(column -> !column.name().equals(stamp)).toList();
  }

  String insert(String query) {
    return "insert into " + name + "\n" + query;
  }

  /** The rows with the identities in a relation. */
  Removal removal(Database database, Object identities) {
    return new Removal(
        name,
        identities.toString(),
        stamp == null ? database.joinOnSame("x", "y", identity) : matching("x", "y", identity));
  }
}
