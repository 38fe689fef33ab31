package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.Dimension;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Derives members' versions from their observations, by the cheapest way that fits.
 *
 * @param isFirstList whether all that is known is what the one input has just listed
 */
record Derivation(
    Workspace workspace,
    Dimension dimension,
    List<Observations> inputs,
    Members members,
    boolean isFirstList) {

  private static final List<String> MEMBER = List.of("_member_id");

  /**
   * The relation of their versions.
   *
   * @param scope the members; null for all
   * @param since from when each member's changes start versions; null if always
   */
  String of(History history, @Nullable Rows scope, @Nullable String since) {
    if (!Timeline.isDirect(dimension)) {
      return keep(
          "("
              + history.of(
                  timeline(
                          inputs.stream()
                              .map(input -> keep(members.observed(input, scope)))
                              .toList())
                      .combined(),
                  since)
              + ")");
    }
    // The observations of a few members are read three times, and are best found once.
    String observed = scope == null ? members.observed(null) : keep(members.observed(scope));
    Rows several =
        isFirstList
                && inputs
                    .get(0)
                    .intake()
                    .batch()
                    .filter(batch -> !batch.repeatedKeys().isEmpty())
                    .isEmpty()
            ? Rows.none(SqlColumn.parse("_member_id bigint"))
            : workspace
                .database()
                .work(
                    "several",
                    "select _member_id from "
                        + observed
                        + " o group by _member_id having count(*) > 1");
    String single =
        history.ofSingleRows(
            timeline(List.of(several.isEmpty() ? observed : without(observed, several, MEMBER)))
                .direct());
    if (several.isEmpty()) {
      return "(" + single + ")";
    }
    String rows = within(observed, several, MEMBER);
    Timeline timeline = timeline(List.of(rows));
    String derived =
        history.of(
            workspace.database().hasRows(rows, "_state = 'deleted'")
                ? timeline.combined()
                : timeline.direct(),
            since);
    return unionAll(List.of(single, "select * from " + keep("(" + derived + ")")));
  }

  private String keep(String rows) {
    return workspace.database().work("history", "select * from " + rows + " o").relation();
  }

  private Timeline timeline(List<String> observed) {
    return new Timeline(dimension, observed, workspace.horizon());
  }
}
