package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.toCollection;

import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The rows of a batch that only repeat a stored observation, and leave nothing to be done about it.
 * Most of a full list does. One join takes them out, so that the {@link ObservationMerge} works on
 * the changes alone. It need not find them all.
 */
record Repeats(Workspace workspace, Observations observations, Batch batch) {
  /** Takes them out of the batch, and returns their relation; empty if they are not looked for. */
  Optional<String> takeOut() {
    // Rows are found by their values, which spares a join to the keys.
    if (observations.draft().startsEmpty()
        || observations.isRedefined()
        || !observations.columns().containsAll(batch.feed().key())) {
      return Optional.empty();
    }
    List<String> equal = new ArrayList<>(concat(batch.feed().key(), List.of("_read")));
    if (observations.input().isDated()) {
      equal.add(Field.CHANGED_AT);
    }
    if (batch.feed().reading() != Feed.Reading.WHOLE) {
      equal.add("_file");
    }
    List<String> alike =
        observations.columns().stream()
            .filter(column -> !equal.contains(column))
            .collect(toCollection(ArrayList::new));
    if (batch.feed().has(Field.UNTIL)) {
      alike.add(Field.UNTIL);
    }
    String before = batch.remaining();
    Rows changes =
        workspace
            .database()
            .work(
                "changes",
                sql("select * from {rows} r where not exists (select 1 from {observed} o where"
                        + " {equal} and {alike})")
                    .with("rows", before)
                    .with("observed", repeatable())
                    .with("equal", matching("r", "o", equal))
                    .with("alike", same("r", "o", alike))
                    .text());
    batch.takeAsUnchangedAllBut(changes);
    return Optional.of(without(before, changes, Batch.ROW));
  }

  /** The observations that a fresh row would be compared with, as that row would look. */
  private String repeatable() {
    Database database = workspace.database();
    String stored = observations.draft().stored();
    String rows =
        "(select * from "
            + stored
            + " o where _state = 'live' and _read >= "
            + observations.lastAddition()
            + ")";
    if (!observations.input().isDated()) {
      rows =
          within(
              rows,
              "(select _key_id, max(_at) as _at from " + stored + " l group by _key_id)",
              Observations.IDENTITY);
    } else if (database.hasRows(stored, "_state = 'deleted'")) {
      // A member that has come back may be observed at another time than its row states.
      rows =
          without(
              rows,
              "(select _key_id from " + stored + " d where _state = 'deleted')",
              List.of("_key_id"));
    }
    if (!batch.repeatedKeys().isEmpty()) {
      // Of two rows with one key, the unchanged one may be what overrules the other.
      List<String> key = batch.feed().key();
      rows =
          without(
              rows,
              "(select "
                  + each(
                      key, part -> batch.identity().get(key.indexOf(part)) + " as " + quote(part))
                  + " from "
                  + batch.repeatedKeys()
                  + " k)",
              key);
    }
    return sql("(select {load} as _read, _last_file as _file, _at as _changed_at, _until, {columns}"
            + " from {rows} o)")
        .with("load", workspace.load().id())
        .with("columns", names(observations.columns()))
        .with("rows", rows)
        .text();
  }
}
