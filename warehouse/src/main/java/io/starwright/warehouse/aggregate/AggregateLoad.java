package io.starwright.warehouse.aggregate;

import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Join;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.star.StarQuery;
import io.starwright.warehouse.star.Summary;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One aggregate's part in a load: it rewrites the groups that the load changes. */
public final class AggregateLoad {

  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final Summary summary;
  private final Draft draft;
  private final Draft groups;

  public AggregateLoad(Workspace workspace, Target target, Aggregate aggregate) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.summary = new Summary(aggregate);
    // Few BI tools read the 128-bit integer that DuckDB gives for a sum of integers.
    List<SqlColumn> columns =
        columnsOf(StarQuery.of(aggregate)).stream()
            .map(column ->
                column.type().equals("HUGEINT")
                    ? new SqlColumn(column.name(), "DECIMAL(38,0)")
                    : column)
            .toList();
    this.draft = target.draftAnew(Table.grouped(target.table(), columns, summary.key()));
    this.groups =
        target.draftAnew(
            Table.grouped(
                TableName.etl(target.id(), Summary.PURPOSE),
                columnsOf(summary.query()),
                summary.key()));
  }

  private List<SqlColumn> columnsOf(StarQuery query) {
    return computed(() -> database.describeInWarehouse(query.overNothing()));
  }

  private <T> T computed(Supplier<T> work) {
    try {
      return work.get();
    } catch (DatabaseFailure e) {
      throw new LoadFailure(target.table().name() + " cannot be computed: " + e.getMessage(), e);
    }
  }

  /** Once the changes to the star are complete: follows them. */
  public void refresh() {
    long written =
        computed(() ->
            needsAllGroups()
                ? writeAll()
                : new Regrouping(database, summary, groups, workspace::draftOf)
                    .run()
                    .map(this::write)
                    .orElse(0L));
    if (written > 0) {
      workspace.findings().tally(target.table().name()).add(Count.GROUPS, written);
    }
  }

  private boolean needsAllGroups() {
    Stream<Draft> star =
        Stream.concat(
                Stream.of(summary.aggregate().fact().table()),
                summary.query().joins().stream().map(Join::table))
            .map(workspace::draftOf);
    return !summary.isLocal()
        || target.isRedefined()
        || Stream.concat(Stream.of(draft, groups), star)
            .anyMatch(table -> table.startsEmpty() || table.isRewritten());
  }

  private long writeAll() {
    return replaceWith(
        database.workInWarehouse("groups", summary.query().overFuture(workspace::draftOf)));
  }

  private long replaceWith(Rows all) {
    List.of(draft, groups).forEach(Draft::clear);
    add(all);
    return all.count();
  }

  private long write(Regrouping.Result touched) {
    Rows changed =
        database.workInWarehouse(
            "changed",
            "select * from " + touched.after() + " except select * from " + touched.before());
    if (summary.key().isEmpty()) {
      return changed.isEmpty() ? 0 : replaceWith(changed);
    }
    Rows rewritten =
        database.workInWarehouse(
            "rewritten",
            sql("select {key} from {changed} union (select {key} from {before} except select {key}"
                    + " from {after})")
                .with("key", names(summary.key()))
                .with("changed", changed)
                .with("before", touched.before())
                .with("after", touched.after())
                .text());
    List.of(draft, groups).forEach(table -> table.remove(rewritten));
    add(changed);
    return rewritten.count();
  }

  private void add(Rows rows) {
    if (!rows.isEmpty()) {
      groups.add(rows);
      // As a work table, so that a plan meets any error in a measure.
      draft.add(
          database.workInWarehouse(
              "measures", "select * from " + summary.measuresOf(database, rows) + " m"));
    }
  }
}
