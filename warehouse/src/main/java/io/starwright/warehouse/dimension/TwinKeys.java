package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.Dimension;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The keys that stand for a lower one, because a file has shown both with one alternate key. */
final class TwinKeys {

  private final Database database;
  private final Dimension dimension;
  private final List<String> old;
  private final List<String> member;
  private final Draft pairs;

  TwinKeys(Database database, Target target, Dimension dimension) {
    this.database = database;
    this.dimension = dimension;
    this.old = numbered("_old", dimension.key().size());
    this.member = numbered("_new", dimension.key().size());
    this.pairs =
        target.draft(
            "twins",
            Stream.of(old, member)
                .flatMap(
                    side ->
                        side.stream()
                            .map(
                                name ->
                                    SqlColumn.of(
                                        name, dimension.key().get(side.indexOf(name)).type())))
                .toList(),
            old);
  }

  /**
   * Takes in what a batch shows. Keys part again when one file has both and they are no twins, or
   * when a whole list has only the one that yielded.
   */
  void update(Intake intake, Batch batch, boolean isWholeList) {
    String found =
        intake
            .twins()
            .map(Rows::relation)
            .orElse(
                SqlColumn.noRows(
                    concat(
                        SqlColumn.parse("_read integer, _file integer, _line bigint"),
                        pairs.table().valueColumns())));
    Rows joined =
        database.work(
            "joined",
            sql("select * from {found} t qualify row_number() over (partition by {old} order by"
                    + " _file desc) = 1")
                .with("found", within(found, batch.remaining(), Batch.ROW))
                .with("old", names(old))
                .text());
    if (!pairs.startsEmpty()) {
      pairs.remove(
          database.work(
              "parted",
              sql("""
              select p.* from {pairs} p join {good} y on y._key = {old}
              where {old} not in (select {old} from {joined})
                and (exists (select 1 from {good} k where k._key = {member} and k._file = y._file)
                  or ({isWholeList} and not exists (select 1 from {listed} k where k._key = {member})))
              """)
                  .with("pairs", database.fetch(pairs.stored()))
                  .with("good", keysIn(batch, batch.remaining()))
                  .with("listed", keysIn(batch, batch.all()))
                  .with("old", Feed.normalText(dimension, old))
                  .with("member", Feed.normalText(dimension, member))
                  .with("joined", joined)
                  .with("isWholeList", isWholeList)
                  .text()));
    }
    pairs.put(
        database.work(
            "twins",
            "select * from " + without(joined, pairs.stored(), concat(old, member)) + " n"));
  }

  private static String keysIn(Batch batch, String rows) {
    return "(select _file, "
        + asText(batch.identity())
        + " as _key from "
        + rows
        + " r where "
        + batch.isFresh()
        + ")";
  }

  /** The query of {@code _old1...} and {@code _new1...}, if there is any pair. */
  Optional<String> aliases() {
    return Optional.of("select " + names(concat(old, member)) + " from " + pairs.future() + " t")
        .filter(query -> database.hasRows(pairs.future(), "true"));
  }
}
