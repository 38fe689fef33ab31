package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Quarantines the rows of a batch that have an unreadable value or no key, and fails the load if
 * they are too many.
 */
record Unreadable(Database database, Batch batch, String fileNames) {

  /** Takes the way to tell whether only the changes of a table were read. */
  void quarantine(BooleanSupplier readsChanges) {
    Feed feed = batch.feed();
    // The model has asked for these, however many they are.
    if (!feed.lookups().isEmpty()) {
      batch.quarantine(
          Batch.Cause.UNREADABLE,
          "(select *, _problem as _reason from "
              + batch.remaining()
              + " r where _problem in ("
              + each(feed.lookups(), lookup -> literal(lookup.downReason()))
              + "))");
    }
    String emptyKey =
        feed.key().stream()
            .map(part ->
                ", case when "
                    + quote(part)
                    + " is null then "
                    + literal(feed.field(part).label() + ": the key is empty")
                    + " end")
            .collect(joining());
    long unreadable =
        batch.quarantine(
            Batch.Cause.UNREADABLE,
            sql("(select *, coalesce(_problem{emptyKey}) as _reason from {rows} r where _problem is"
                    + " not null or {keyless})")
                .with("emptyKey", emptyKey)
                .with("rows", batch.remaining())
                .with("keyless", anyOf(feed.key(), part -> quote(part) + " is null"))
                .text());
    // Where only the changes are read, one bad row can well be all that there is.
    boolean isHopeless = unreadable == batch.read() && !readsChanges.getAsBoolean();
    if (unreadable > 0
        && (isHopeless || feed.rules().unreadable().isExceeded(unreadable, batch.read()))) {
      List<String> samples =
          database.texts(
              sql("select _source || ' line ' || _line || ': ' || _reason from {rows} q join"
                      + " {files} f using (_file) order by _file, _line limit 5")
                  .with("rows", batch.quarantined())
                  .with("files", fileNames)
                  .text());
      throw new LoadFailure(
          feed.table()
              + ": "
              + unreadable
              + " of "
              + batch.read()
              + " rows cannot be read"
              + (isHopeless ? "" : ", which is more than max_unreadable allows")
              + ". The first:\n  "
              + String.join("\n  ", samples));
    }
  }
}
