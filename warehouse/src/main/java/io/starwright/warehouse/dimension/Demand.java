package io.starwright.warehouse.dimension;

import io.starwright.warehouse.sql.SqlColumn;
import org.jspecify.annotations.Nullable;

/**
 * What one reference of one fact asks of a dimension, once the fact's rows are settled.
 *
 * @param placeholders a query of each {@code _member_id} that must be inferred; null if none can be
 * @param newTimes a relation of {@code _key_id} and {@code _at}, for the rows that the load brings
 * @param keptTimes the same for the stored rows that stay
 * @param onlyAdds whether every stored row stays as it is
 */
public record Demand(
    MemberKeys keys,
    @Nullable String placeholders,
    String newTimes,
    String keptTimes,
    boolean onlyAdds) {

  /** The same for rows that are no events, so that none of them is a member's first fact. */
  public Demand timeless() {
    String none = SqlColumn.noRows(SqlColumn.parse("_key_id bigint, _at timestamp"));
    return new Demand(keys, placeholders, none, none, true);
  }
}
