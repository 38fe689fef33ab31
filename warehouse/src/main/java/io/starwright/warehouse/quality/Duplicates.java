package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.RowRules;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/** Judges the rows of one file that agree in key and time. */
final class Duplicates {

  private final Database database;
  private final Batch batch;
  private final Feed feed;

  Duplicates(Database database, Batch batch) {
    this.database = database;
    this.batch = batch;
    this.feed = batch.feed();
  }

  void resolve() {
    if (ascends()) {
      return;
    }
    Rows repeated =
        database.work(
            "repeated",
            sql("select {key} from {rows} r group by {key} having count(*) > 1")
                .with("key", names(batch.identity()))
                .with("rows", batch.remaining())
                .text());
    batch.setRepeatedKeys(repeated);
    if (repeated.isEmpty()) {
      return;
    }
    List<String> group = concat(List.of("_read", "_file"), batch.identity(), List.of("_time"));
    List<String> values =
        feed.fieldNames().stream()
            .filter(name -> !feed.key().contains(name) && !name.equals(Field.CHANGED_AT))
            .toList();
    String contested =
        sql("(select *, coalesce({time}, {first}) as _time from {rows} r)")
            .with("time", batch.changedAt())
            .with("first", FIRST_MOMENT)
            .with("rows", within(batch.remaining(), repeated, batch.identity()))
            .text();
    Rows variants =
        database.work(
            "variants",
            sql("""
            select *, count(*) over rivals as _variants, min(_first_line) over rivals as _earliest, max(_last_line) over rivals as _latest
            from (select {columns}, min(_line) as _first_line, max(_line) as _last_line from {rows} c group by {columns}) v
            window rivals as (partition by {group})
            """)
                .with("columns", names(concat(group, values)))
                .with("rows", contested)
                .with("group", names(group))
                .text());
    String isChosen =
        switch (feed.rules().duplicates()) {
          case QUARANTINE -> "v._variants = 1";
          case FIRST -> "v._first_line = v._earliest";
          case LAST -> "v._last_line = v._latest";
        };
    Rows losers =
        database.work(
            "losers",
            sql("""
            select c._read, c._file, c._line, v._variants, v._earliest, v._latest,
              case when {chosen} then 'UNCHANGED' else 'SUPERSEDED' end as _outcome
            from {rows} c join {variants} v on {same}
            where not ({chosen} and c._line = v._first_line)
            """)
                .with("chosen", isChosen)
                .with("rows", contested)
                .with("variants", variants)
                .with("same", same("c", "v", concat(group, values)))
                .text());
    if (feed.rules().duplicates() != RowRules.Duplicates.QUARANTINE) {
      batch.setAside(losers.relation());
      return;
    }
    batch.setAside("(select * from " + losers + " where _variants = 1)");
    if (database.hasRows(losers, "_variants > 1")) {
      batch.quarantine(
          Batch.Cause.DUPLICATE,
          sql("""
          (select r.*, 'the key ' || {key} || ' has ' || l._variants || ' different rows between lines ' || l._earliest || ' and ' || l._latest
             || '; remove the wrong ones, or set duplicates: first or last' as _reason
           from {rows} r join {losers} l on {match} where l._variants > 1)
          """)
              .with("key", joined(feed.key(), ", "))
              .with("rows", batch.all())
              .with("losers", losers)
              .with("match", matching("r", "l", Batch.ROW))
              .text());
    }
  }

  /** Most extracts come in key order, which proves in one cheap pass that no key repeats. */
  private boolean ascends() {
    String key = batch.identity().size() == 1 ? "_id1" : "row(" + names(batch.identity()) + ")";
    return !database.hasRows(
        sql("(select _key, lag(_key) over () as _before from (select {key} as _key from {rows} r)"
                + " k)")
            .with("key", key)
            .with("rows", batch.remaining())
            .text(),
        "_before >= _key");
  }
}
