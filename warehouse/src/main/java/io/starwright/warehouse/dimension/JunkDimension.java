package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Layout;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;

/** The table of a junk dimension, derived from the numbered combinations of all a fact's flags. */
public final class JunkDimension {

  private final Database database;
  private final Target target;
  private final Dimension dimension;
  private final List<String> flags;
  private final Draft draft;

  public JunkDimension(Database database, Target target, Dimension dimension) {
    this.database = database;
    this.target = target;
    this.dimension = dimension;
    this.flags = dimension.columns().stream().map(Column::name).toList();
    List<String> key = List.of(dimension.keyColumn());
    this.draft =
        target.draftAnew(
            new Table(
                target.table(),
                concat(
                    List.of(SqlColumn.of(dimension.keyColumn(), ColumnType.INTEGER)),
                    dimension.columns().stream().map(SqlColumn::of).toList(),
                    SpecialMembers.SYSTEM_COLUMNS,
                    List.of(SqlColumn.of(dimension.durableKeyColumn(), ColumnType.INTEGER))),
                key,
                "load_id",
                Layout.keyedBy(key, List.of())));
    if (draft.isRewritten()) {
      draft.clear();
    }
  }

  /** Whether it must be derived even if the combinations are the same as before. */
  public boolean isOutdated() {
    return target.isRedefined() || draft.startsEmpty();
  }

  /**
   * The key of a combination: the lowest id of those that agree in this dimension's flags. Ids only
   * rise, so it never changes.
   */
  public String key(String id) {
    return sql("case when {empty} then {none} else min({id}) over (partition by {flags}) end")
        .with("empty", allOf(flags, flag -> quote(flag) + " is null"))
        .with("none", SpecialMembers.NONE)
        .with("id", id)
        .with("flags", names(flags))
        .text();
  }

  public void derive(String combinations, String id) {
    List<String> keys = List.of(dimension.keyColumn(), dimension.durableKeyColumn());
    List<String> labelled =
        dimension.columns().stream()
            .filter(column -> column.type().equals(ColumnType.TEXT))
            .map(Column::name)
            .toList();
    draft.synchronize(
        "true",
        database.work(
            "junk",
            sql("""
            select distinct {keys}, {flags}, {system} from (select *, {key} as _key from {combinations} c) k where _key > 0
            union all by name select * exclude (load_id) from {special} s
            """)
                .with("keys", each(keys, column -> "_key as " + quote(column)))
                .with("flags", names(flags))
                .with("system", SpecialMembers.forAllTime())
                .with("key", key(id))
                .with("combinations", combinations)
                .with("special", SpecialMembers.of(draft.table(), keys, labelled))
                .text()));
  }
}
