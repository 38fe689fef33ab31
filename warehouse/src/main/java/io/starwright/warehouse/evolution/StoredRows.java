package io.starwright.warehouse.evolution;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.change.ChangeSet;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.Map;

/**
 * The rows of a stored table with all the columns that its model declared, those that a fact has
 * moved to junk dimensions included.
 */
public record StoredRows(String relation, List<String> columns) {

  /** The purpose of a fact's table of the combinations of its flags. */
  public static final String FLAGS = "flags";

  /** The column by which a fact refers to that table. */
  public static final String FLAGS_ID = "_flags";

  static StoredRows of(ChangeSet changes, Definition stored) {
    List<String> own = SqlColumn.namesOf(changes.columnsOf(stored.table()));
    TableName combinations = TableName.etl(stored.id(), FLAGS);
    // An undone load leaves the tables that it made, so the fact's column says whether it has
    // flags.
    List<String> flags =
        SqlColumn.namesOf(changes.columnsOf(combinations)).stream()
            .filter(column -> own.contains(FLAGS_ID) && !column.startsWith("_"))
            .toList();
    return new StoredRows(
        withFlags(stored.table().toString(), combinations, flags), concat(own, flags));
  }

  public static String withFlags(String rows, Object combinations, List<String> flags) {
    return flags.isEmpty()
        ? rows
        : sql("(select f.*, {flags} from {rows} f left join {combinations} c on c.{id} = f.{id})")
            .with("flags", names("c", flags))
            .with("rows", rows)
            .with("combinations", combinations)
            .with("id", FLAGS_ID)
            .text();
  }

  /** The value that a column gets from these rows, which is null if they have nothing for it. */
  String valueOf(String column, Map<String, Carried> carried) {
    Carried value = carried.getOrDefault(column, Carried.from(column));
    return value.reads() == null || columns.contains(value.reads()) ? value.expression() : "null";
  }

  /** The rows as a changed model takes them over, in the work area's reach. */
  String carriedTo(Database database, List<SqlColumn> wanted, Map<String, Carried> carried) {
    return sql("(select {columns} from {rows} earlier)")
        .with("columns", each(wanted, column -> column.holding(valueOf(column.name(), carried))))
        .with("rows", database.fetch(relation))
        .text();
  }
}
