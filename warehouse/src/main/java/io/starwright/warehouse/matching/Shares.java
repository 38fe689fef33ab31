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
            select coalesce(sum(n * (n - 1)) / sum(n) / sum(n), 1),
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

  /** The records of a pool that are in some pairs, each with the share of each of its values. */
  Rows addTo(Pool pool, Rows pairs, List<Double> rareShares) {
    Rows sample =
        database.work(
            "sample",
            sql("select {codes} from {everyone} r where {sampled}")
                .with("codes", each(attributes, Attribute::code))
                .with("everyone", pool.everyone())
                .with("sampled", Pool.sample(Pool.FEW, pool.population()))
                .text());
    String counted = database.fetch(sample);
    List<String> columns = new ArrayList<>();
    List<String> joins = new ArrayList<>();
    for (int i = 0; i < attributes.size(); i++) {
      Attribute attribute = attributes.get(i);
      columns.add(
          "r.%s, r.%s, cast(greatest(c%s.share, %s) as float) as %s"
              .formatted(
                  attribute.text(), attribute.code(), i, rareShares.get(i), attribute.share()));
      joins.add(
          sql("""
          left join (select {value} as code, (count(*) - 1) / (sum(count(*)) over () + {unseen}) as share
                     from {counted} r where {value} is not null group by {value} qualify count(*) >= {telling}) c{i}
            on c{i}.code = {value}
          """)
              .with("value", attribute.whole("r"))
              .with("unseen", UNSEEN_STRANGERS)
              .with("counted", counted)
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
                select r._key_id, r._source, {columns}
                from (select * from {records} r where _key_id in (select unnest([_left, _right]) from {pairs})) r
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
