package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Peers;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows screens a dimension as one input would leave it: the latest values of each key. */
final class MemberPeers implements Supplier<Peers> {

  private final Database database;
  private final Observations input;
  private final Batch batch;
  private final boolean isWholeList;
  private @Nullable Rows current;

  /** Takes whether the keys that the batch lacks are about to be deleted. */
  MemberPeers(Database database, Observations input, Batch batch, boolean isWholeList) {
    this.database = database;
    this.input = input;
    this.batch = batch;
    this.isWholeList = isWholeList;
  }

  @Override
  public Peers get() {
    List<String> key = batch.identity();
    Rows changed =
        database.work(
            "changed",
            sql("""
            select * from (
              select *, {time} as _time from {rows} r
              qualify row_number() over (partition by {key} order by _time desc nulls last, _file desc, _read desc) = 1) i
            where not exists (select 1 from {current} o where {match} and ({same} or i._time < o._at))
            """)
                .with("time", batch.changedAt())
                .with("rows", batch.remaining())
                .with("key", names(key))
                .with("current", current())
                .with("match", matching("i", "o", key))
                .with("same", same("i", "o", input.columns()))
                .text());
    return new Peers(
        changed.relation(),
        without(current(), changed, key),
        "(select c._read, c._file, c._line, o.* from "
            + current()
            + " o join "
            + changed
            + " c on "
            + matching("c", "o", key)
            + ")",
        Map.of());
  }

  private Rows current() {
    if (current == null) {
      List<String> key = batch.feed().normalKey();
      String latest =
          sql("""
          (select _at, {columns} from {stored} o where _state = 'live'
           and not exists (select 1 from {stored} l where l._key_id = o._key_id and l._at > o._at and l._state <> 'unreadable'))
          """)
              .with("columns", names(input.columns()))
              .with("stored", input.draft().stored())
              .text();
      String keyed =
          "(select *, "
              + each(key, part -> part + " as _id" + (key.indexOf(part) + 1))
              + " from "
              + database.fetch(latest)
              + " o)";
      current =
          database.work(
              "current",
              "select * from "
                  + (isWholeList ? within(keyed, batch.all(), batch.identity()) : keyed)
                  + " c");
    }
    return current;
  }
}
