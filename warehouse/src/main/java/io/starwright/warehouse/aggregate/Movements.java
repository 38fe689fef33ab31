package io.starwright.warehouse.aggregate;

import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.config.model.Join;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.star.StarQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows that a load takes out of a star and puts into it, as one query sees that star. */
final class Movements {

  private final Database database;
  private final StarQuery query;
  private final Function<String, Draft> drafts;
  private final List<String> leaving = new ArrayList<>();
  private final List<String> arriving = new ArrayList<>();

  /** No table of the star may be written anew. */
  Movements(Database database, StarQuery query, Function<String, Draft> drafts) {
    this.database = database;
    this.query = query;
    this.drafts = drafts;
    Draft facts = drafts.apply(query.fact().table());
    String columns = "select " + names(query.columnsAt(null)) + " from ";
    facts.lost().ifPresent(rows -> leaving.add(columns + rows + " lost"));
    facts.gained().ifPresent(rows -> arriving.add(columns + rows + " gained"));
    // A fact whose member has changed stays where it is, but leaves one group for another.
    pointsToChange(null)
        .map(condition ->
            database.workInWarehouse("moved", columns + facts.kept() + " x where " + condition))
        .filter(moved -> !moved.isEmpty())
        .ifPresent(moved -> List.of(leaving, arriving).forEach(rows -> rows.add(columns + moved)));
  }

  /**
   * True of a row {@code x} that leads to a row which the query sees changed; empty if none can.
   */
  private Optional<String> pointsToChange(@Nullable Join place) {
    return query.joinsFrom(place).stream()
        .flatMap(join ->
            changedKeys(join)
                .map(keys -> "x." + quote(join.column()) + " in (select _key from " + keys + " c)")
                .stream())
        .reduce((one, other) -> one + " or " + other);
  }

  /** A key that only comes or only goes is not among them, as its facts come or go too. */
  private Optional<Rows> changedKeys(Join join) {
    Draft dimension = drafts.apply(join.table());
    String key = quote(join.key());
    List<String> keys = new ArrayList<>();
    if (dimension.lost().isPresent() && dimension.gained().isPresent()) {
      keys.add(
          sql("select l.{key} as _key from {lost} l join {gained} g on g.{key} = l.{key} where not"
                  + " {same}")
              .with("key", key)
              .with("lost", dimension.lost().get())
              .with("gained", dimension.gained().get())
              .with("same", same("l", "g", query.columnsAt(join)))
              .text());
    }
    pointsToChange(join)
        .ifPresent(condition ->
            keys.add(
                "select x."
                    + key
                    + " as _key from "
                    + dimension.stored()
                    + " x where "
                    + condition));
    return keys.isEmpty()
        ? Optional.empty()
        : Optional.of(database.work("changed", "select * from " + unionAll(keys) + " k"))
            .filter(rows -> !rows.isEmpty());
  }

  /** Some measures of the rows that leave each group; empty if none do. */
  Optional<String> leaving(StarQuery totals) {
    return over(totals, leaving, join -> drafts.apply(join.table()).stored());
  }

  /** The same of the rows that arrive. */
  Optional<String> arriving(StarQuery totals) {
    return over(totals, arriving, join -> drafts.apply(join.table()).future(query.columnsAt(join)));
  }

  private static Optional<String> over(
      StarQuery totals, List<String> facts, Function<Join, String> dimensions) {
    return facts.isEmpty()
        ? Optional.empty()
        : Optional.of("(" + totals.over(unionAll(facts), dimensions) + ")");
  }
}
