package io.starwright.warehouse.aggregate;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.star.StarQuery;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** One aggregate's part in a load. It is computed again whenever a table that it reads changes. */
public final class AggregateLoad {

  private final Workspace workspace;
  private final Target target;
  private final Aggregate aggregate;
  private final StarQuery query;
  private final Draft draft;

  public AggregateLoad(Workspace workspace, Target target, Aggregate aggregate) {
    this.workspace = workspace;
    this.target = target;
    this.aggregate = aggregate;
    this.query = StarQuery.of(aggregate);
    // Few BI tools read the 128-bit integer that DuckDB gives for a sum of integers.
    List<SqlColumn> columns =
        computed(() -> workspace.database().describeInWarehouse(query.overNothing())).stream()
            .map(
                column ->
                    column.type().equals("HUGEINT")
                        ? new SqlColumn(column.name(), "DECIMAL(38,0)")
                        : column)
            .toList();
    this.draft = target.draftAnew(Table.whole(target.table(), columns));
  }

  private <T> T computed(Supplier<T> work) {
    try {
      return work.get();
    } catch (DatabaseFailure e) {
      throw new LoadFailure(aggregate.table() + " cannot be computed: " + e.getMessage(), e);
    }
  }

  public Aggregate aggregate() {
    return aggregate;
  }

  public void refresh(Draft facts, Function<Reference, Draft> dimensions) {
    if (!target.isRedefined()
        && !draft.hasChanges()
        && !facts.hasChanges()
        && query.references().stream().map(dimensions).noneMatch(Draft::hasChanges)) {
      return;
    }
    Rows groups =
        computed(
            () ->
                workspace
                    .database()
                    .workInWarehouse(
                        "groups",
                        query.over(
                            facts.future(), reference -> dimensions.apply(reference).future())));
    draft.clear();
    draft.add(groups);
    workspace.findings().tally(aggregate.table()).add(Count.GROUPS, groups.count());
  }
}
