package io.starwright.warehouse.fact;

import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A time that no row of a fact is later than. Most changes to members are later, so the stored
 * facts need not be searched for those that must follow them.
 */
final class LatestTime {
  private static final String FIGURE = "latest time";

  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final FactTable table;
  private final Draft facts;
  private final Draft figures;
  private final Optional<Instant> stored;

  LatestTime(Workspace workspace, Target target, FactTable table, Draft facts) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.table = table;
    this.facts = facts;
    this.figures = workspace.ledger(Ledger.BATCH_FIGURES);
    this.stored =
        target.isRedefined()
            ? Optional.empty()
            : database
                .list(
                    "select value from etl.batch_figures where target_id = ? and input = '' and"
                        + " figure = ? order by _written desc limit 1",
                    row -> Instant.ofEpochSecond((long) row.getDouble(1)),
                    target.id(),
                    FIGURE)
                .stream()
                .findFirst();
  }

  /** Whether some stored row may have a time at or after a moment. */
  boolean mayReach(Instant moment) {
    return stored.filter(moment::isAfter).isEmpty();
  }

  /** Takes the rows that the load adds, if there are any. */
  void extend(Optional<String> incoming) {
    Optional<Instant> before =
        facts.startsEmpty() ? Optional.empty() : stored.or(() -> latestOf(facts.stored()));
    Optional<Instant> now =
        Stream.concat(before.stream(), incoming.flatMap(this::latestOf).stream())
            .max(Instant::compareTo);
    if (now.isPresent() && !now.equals(stored)) {
      figures.add(
          database.upload(
              "latest",
              Ledger.BATCH_FIGURES.valueColumns(),
              List.of(
                  List.of(
                      target.id(),
                      "",
                      workspace.load().id(),
                      FIGURE,
                      (double) now.get().getEpochSecond()))));
    }
  }

  /** It is rounded up to a second, which a double holds exactly. */
  private Optional<Instant> latestOf(String rows) {
    return database
        .list(
            "select max(" + table.time("r") + ") as latest from " + rows + " r",
            row -> Optional.ofNullable(Database.instantOrNull(row, "latest")))
        .getFirst()
        .map(time -> time.plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS));
  }
}
