package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Combinations;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.dimension.JunkDimension;
import io.starwright.warehouse.evolution.StoredRows;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The columns that a fact has moved to junk dimensions. A stored row keeps only the id of their
 * combination. The combinations are kept in {@code etl}, and each junk dimension is derived from
 * them.
 */
final class Flags {

  private final Database database;
  private final List<String> names;
  private final Draft combinations;
  private final Map<Reference, JunkDimension> dimensions = new LinkedHashMap<>();

  Flags(Workspace workspace, Fact fact, Target target, Function<String, Target> targets) {
    this.database = workspace.database();
    this.names = fact.flags().stream().map(Column::name).toList();
    this.combinations =
        target.draft(
            StoredRows.FLAGS,
            concat(
                List.of(SqlColumn.of(StoredRows.FLAGS_ID, ColumnType.INTEGER)),
                fact.flags().stream().map(SqlColumn::of).toList()),
            List.of(StoredRows.FLAGS_ID));
    if (combinations.isRewritten()) {
      // Other columns, or other types, make other combinations.
      combinations.clear();
    }
    if (combinations.storedAs() == null) {
      // Even while the fact has no rows, a change of the model looks there for its flags.
      combinations.add(SqlColumn.noRows(combinations.table().columns()));
    }
    for (Reference.ToMember junk : fact.junk()) {
      dimensions.put(
          junk, new JunkDimension(database, targets.apply(junk.table()), junk.dimension()));
    }
  }

  /** Adds the flags to stored rows. */
  String addTo(String rows) {
    return StoredRows.withFlags(rows, combinations.future(), names);
  }

  /**
   * Adds the id and the junk keys to rows that have the flags, given the same flags in the work
   * area.
   */
  String key(String rows, String flags) {
    Rows keys =
        database.work(
            "junk_keys",
            sql("select *, {keys} from {all} c")
                .with(
                    "keys",
                    each(
                        dimensions.entrySet(),
                        junk ->
                            junk.getValue().key(StoredRows.FLAGS_ID)
                                + " as "
                                + quote(junk.getKey().keyColumn())))
                .with("all", Combinations.keyed(database, combinations, flags, 1))
                .text());
    return sql("(select r.*, {columns} from {rows} r left join {keys} k on {same})")
        .with("columns", names("k", keyColumns()))
        .with("rows", database.fetch(rows))
        .with("keys", keys)
        .with("same", same("k", "r", names))
        .text();
  }

  /** The columns that {@link #key} adds. */
  List<String> keyColumns() {
    return concat(
        List.of(StoredRows.FLAGS_ID),
        dimensions.keySet().stream().map(Reference::keyColumn).toList());
  }

  /** Gives the dimensions the combinations that facts have come to need. */
  void extend() {
    for (JunkDimension dimension : dimensions.values()) {
      if (combinations.hasChanges() || combinations.startsEmpty() || dimension.isOutdated()) {
        dimension.derive(database.fetch(combinations.future()), StoredRows.FLAGS_ID);
      }
    }
  }
}
