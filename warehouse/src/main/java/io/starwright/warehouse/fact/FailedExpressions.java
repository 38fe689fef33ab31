package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Column;
import io.starwright.config.model.Fact;
import io.starwright.warehouse.ledger.Workspace;
import java.util.List;

/**
 * Tells of expressions that fail on values from several rows. No one row is at fault, and to
 * quarantine the last to arrive would make the order matter, so the column is left empty.
 */
final class FailedExpressions {

  private FailedExpressions() {}

  /** Takes rows with the {@code _problem} that {@link Expressions} gives them. */
  static void warn(Workspace workspace, Fact fact, String rows) {
    List<String> key = fact.key().stream().map(Column::name).toList();
    workspace
        .database()
        .list(
            sql("select _problem, count(*), min({sample}) from {rows} r where _problem is not null"
                    + " group by 1 order by 1")
                .with(
                    "sample",
                    key.isEmpty() ? "'line ' || _line" : "'the key ' || " + joined(key, ", "))
                .with("rows", rows)
                .text(),
            row ->
                fact.table()
                    + ": "
                    + row.getString(1)
                    + ", so it is empty: "
                    + row.getString(3)
                    + (row.getLong(2) > 1 ? " and " + (row.getLong(2) - 1) + " more" : ""))
        .forEach(workspace.findings()::warn);
  }
}
