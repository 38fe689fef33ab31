package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.ArrayList;
import java.util.List;

/**
 * How common each value is: the chance that a stranger has it too. It is counted anew in each
 * round, so that what is learned holds no values. Of many records a sample is counted.
 */
record Shares(Database database, List<Attribute> attributes) {

  /** Few records are counted as if among so many more, since they say little of what is common. */
  static final int UNSEEN_STRANGERS = 20;

  /** A value that a sample has less often may be there by chance. */
  private static final int LEAST_TELLING_COUNT = 3;

  /**
   * Of one column: the mean share of all its values, and of those too rare for a sample to tell.
   */
  record Typical(double share, double rareShare) {}

  Typical typical(Attribute attribute, Rows prepared) {
    return database
        .workArea()
        .list(
            sql("""
            select coalesce(sum(n * n) / sum(n) / sum(n), 1),
                   greatest(1, sum(n * (n - 1)) filter (n < {rare}) / sum(n) filter (n < {rare})) / (coalesce(sum(n), 0) + {unseen})
            from (select count(*) as n from {prepared} r where {value} is not null group by {value}) c
            """)
                .with("rare", LEAST_TELLING_COUNT * Math.max(1, prepared.count() / Pool.FEW))
                .with("unseen", UNSEEN_STRANGERS)
                .with("prepared", prepared)
                .with("value", attribute.whole("r"))
                .text(),
            row -> new Typical(row.getDouble(1), row.getDouble(2)))
        .get(0);
  }

  /**
   * The records of a pool that are in some pairs, each with the share of each of its values, or
   * null for a rare one.
   */
  Rows addTo(Pool pool, Rows pairs) {
    Rows sample =
        database.work(
            "sample",
            sql("select {codes} from {everyone} r where {sampled}")
                .with("codes", each(attributes, one -> one.code() + ", " + one.text()))
                .with("everyone", pool.everyone())
                .with("sampled", Pool.sample(Pool.FEW, pool.population()))
                .text());
    String counted = database.fetch(sample);
    List<String> columns = new ArrayList<>();
    List<String> joins = new ArrayList<>();
    for (int i = 0; i < attributes.size(); i++) {
      Attribute attribute = attributes.get(i);
      columns.add(
          "r.%s, r.%s, cast(c%s.share as float) as %s, cast(w%s.share as float) as %s"
              .formatted(
                  attribute.text(),
                  attribute.code(),
                  i,
                  attribute.share(),
                  i,
                  attribute.wordShare()));
      joins.add(
          sql("""
          left join (select {value} as code, (count(*) - 1) / (sum(count(*)) over () + {unseen}) as share
                     from {counted} r where {value} is not null group by {value} qualify count(*) >= {telling}) c{i}
            on c{i}.code = {value}
          left join (select _key_id, min(coalesce(share, 0)) as rarest, rarest as share
                     from (select _key_id, unnest(string_split({text}, ' ')) as word from paired where contains({text}, ' ')) p
                     left join (select word, (count(*) - 1) / ({size} + {unseen}) as share
                                from (select unnest(string_split({text}, ' ')) as word from {counted}) s
                                group by word having count(*) >= {telling}) t using (word)
                     group by _key_id having rarest > 0) w{i} on w{i}._key_id = r._key_id
          """)
              .with("value", attribute.whole("r"))
              .with("unseen", UNSEEN_STRANGERS)
              .with("counted", counted)
              .with("size", sample.count())
              .with("text", attribute.text())
              .with("telling", LEAST_TELLING_COUNT)
              .with("i", i)
              .text());
    }
    Rows records =
        database
            .workArea()
            .work(
                "compared",
                sql("""
                with paired as not materialized (select * from {records} r where _key_id in (select unnest([_left, _right]) from {pairs}))
                select r._key_id, r._source, {columns} from paired r
                {joins}
                """)
                    .with("columns", String.join(", ", columns))
                    .with("records", pool.records())
                    .with("pairs", pairs)
                    .with("joins", String.join("\n", joins))
                    .text());
    database.discard(sample);
    return records;
  }
}
