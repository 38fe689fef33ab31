package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;

/** For {@code track: after_first_fact}: the time of each member's earliest fact. */
final class FirstFacts {

  private final Draft draft;

  FirstFacts(Target target) {
    this.draft =
        target.draft(
            "first_facts",
            SqlColumn.parse("_member_id bigint, _at timestamp"),
            List.of("_member_id"));
  }

  /** Brings the times up to date, and returns the members whose time has changed. */
  Rows update(List<Demand> demands) {
    boolean incremental =
        !draft.startsEmpty()
            && demands.stream()
                .allMatch(demand -> demand.onlyAdds() && demand.keys().settle().isEmpty());
    List<String> times =
        new ArrayList<>(
            List.of(
                "select _member_id, _at from "
                    + draft.stored()
                    + " f where "
                    + (incremental && !demands.isEmpty())));
    for (Demand demand : demands) {
      for (String facts :
          incremental
              ? List.of(demand.newTimes())
              : List.of(demand.newTimes(), demand.keptTimes())) {
        times.add(
            sql("select o._member_id, f._at from {facts} f join {owners} o on o._key_id = f._key_id"
                    + " and f._at >= o._since and f._at < o._until")
                .with("facts", facts)
                .with("owners", demand.keys().owners())
                .text());
      }
    }
    return draft.synchronize(
        "true",
        "(select _member_id, min(_at) as _at from "
            + unionAll(times)
            + " t where _member_id is not null group by _member_id)");
  }

  String all() {
    return draft.future();
  }
}
