package io.starwright.warehouse.ledger;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Database;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The operators' decisions that have not been withdrawn. Each load takes them as an input. */
public final class StandingDecisions {
  private final Set<List<String>> present;

  StandingDecisions(Database database) {
    this.present =
        Set.copyOf(
            database.list(
                "select distinct target_id, scope, action from etl.decisions where withdrawn_at is"
                    + " null",
                row -> List.of(row.getString(1), row.getString(2), row.getString(3))));
  }

  /**
   * The relation of some rows of {@code etl.decisions}; empty if there are none.
   *
   * @param scope the name of a key set or of a feed
   */
  public Optional<String> of(String targetId, String scope, Action action) {
    return present.contains(List.of(targetId, scope, action.word()))
        ? Optional.of(relation(targetId, action, "scope = " + literal(scope)))
        : Optional.empty();
  }

  /** The same, in any scope. */
  public Optional<String> of(String targetId, Action action) {
    return present.stream()
            .anyMatch(kind -> kind.get(0).equals(targetId) && kind.get(2).equals(action.word()))
        ? Optional.of(relation(targetId, action, "true"))
        : Optional.empty();
  }

  private static String relation(String targetId, Action action, String condition) {
    return sql("(select * from etl.decisions where withdrawn_at is null and target_id = {target}"
            + " and action = {action} and {condition})")
        .with("target", literal(targetId))
        .with("action", literal(action.word()))
        .with("condition", condition)
        .text();
  }
}
