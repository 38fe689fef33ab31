package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what a probabilistic rule learns from. A sample of the records is matched against all of
 * them by every conceivable key, and some more are paired at random to show how strangers compare.
 */
final class Training {
  private static final int TRIAL_RECORDS = 4000;
  private static final int RANDOM_RECORDS = 3000;
  private static final int STRANGERS_OF_A_RECORD = 15;

  /** The usual rates between strangers count as much as so many pairs. */
  private static final double PRIOR_STRANGERS = 200;

  private final Database work;
  private final List<Attribute> attributes;
  private final Comparison comparison;
  private final Shares shares;
  private final Rows prepared;
  private final Pool trial;

  Training(Database work, List<Attribute> attributes, Rows prepared) {
    this.work = work;
    this.attributes = attributes;
    this.comparison = new Comparison(attributes);
    this.shares = new Shares(work, attributes);
    this.prepared = prepared;
    this.trial =
        new Pool(
            "(select *, %s as _is_fresh from %s)"
                .formatted(Pool.sample(TRIAL_RECORDS, prepared.count()), prepared),
            Math.min(TRIAL_RECORDS, prepared.count()),
            prepared.relation(),
            prepared.count());
  }

  /** Takes the score from which a pair is worth finding. */
  Weights learn(double review) {
    List<Shares.Typical> typical =
        attributes.stream().map(attribute -> shares.typical(attribute, prepared)).toList();
    List<Double> rareShares = typical.stream().map(Shares.Typical::rareShare).toList();
    List<BlockingKey> keys =
        BlockingKey.conceivable(
            IntStream.range(0, attributes.size())
                .boxed()
                .sorted(Comparator.comparing(column -> typical.get(column).share()))
                .toList());
    List<List<Double>> inStrangers = inStrangers(rareShares);
    Rows compared =
        compare(
            new Blocking(work, trial)
                .byKeys(keys.stream().map(key -> key.sql(attributes)).toList())
                .byWordsIfSmall(attributes)
                .candidates(),
            rareShares);
    Weights weights =
        new Estimation(patterns(compared, inStrangers), universe(), attributes.size())
            .weights(inStrangers, rareShares, keys);
    if (!trial.isSmall()) {
      weights =
          weights.withKeys(
              BlockingKey.choose(keys, yields(compared, weights, review), trial.fresh()));
    }
    work.discard(compared);
    return weights;
  }

  private Rows compare(Rows pairs, List<Double> rareShares) {
    Rows records = shares.addTo(trial, pairs, rareShares);
    Rows compared = work.work("trial", "select * from " + comparison.of(pairs, records));
    work.discard(records);
    work.discard(pairs);
    return compared;
  }

  private List<List<Double>> inStrangers(List<Double> rareShares) {
    Rows compared =
        compare(
            work.work(
                "strangers",
                sql("""
                with shuffled as (
                  select _key_id, row_number() over (order by md5(cast(_key_id as varchar))) as _place
                  from {prepared} where {sampled})
                select a._key_id as _left, b._key_id as _right, 0 as _keys
                from shuffled a cross join range(1, {each} + 1) s(_step) join shuffled b on b._place = a._place + _step
                """)
                    .with("prepared", prepared)
                    .with("sampled", Pool.sample(RANDOM_RECORDS, prepared.count()))
                    .with("each", STRANGERS_OF_A_RECORD)
                    .text()),
            rareShares);
    List<List<Double>> rates = new ArrayList<>();
    for (Attribute attribute : attributes) {
      rates.add(
          work.list(
              sql("""
              select (count(c._left) + {prior} * _usual) / (sum(count(c._left)) over () + {prior})
              from (values {levels}) l(_level, _usual) left join {compared} c on c.{level} = l._level
              group by _level, _usual order by _level
              """)
                  .with("prior", PRIOR_STRANGERS)
                  .with(
                      "levels",
                      Stream.of(Agreement.values())
                          .map(level -> "(" + level.sql() + ", " + level.usualInStrangers + ")")
                          .collect(joining(", ")))
                  .with("compared", compared)
                  .with("level", Comparison.level(attribute))
                  .text(),
              row -> row.getDouble(1)));
    }
    work.discard(compared);
    return rates;
  }

  private List<Estimation.Pattern> patterns(Rows compared, List<List<Double>> inStrangers) {
    return work.list(
        sql("""
        select concat({levels}) as _levels, _source, round(-({surprise})) as _surprise, count(*)
        from {compared} where _surprise > {least} group by all order by all
        """)
            .with(
                "levels",
                each(
                    attributes,
                    attribute ->
                        "coalesce(cast(" + Comparison.level(attribute) + " as varchar), '-')"))
            .with(
                "surprise",
                IntStream.range(0, attributes.size())
                    .mapToObj(
                        i ->
                            "coalesce(log2("
                                + Scoring.chanceOfStrangers(attributes.get(i), inStrangers.get(i))
                                + "), 0)")
                    .collect(joining(" + ")))
            .with("compared", compared)
            // What a record has with dozens of strangers cannot be a match, whatever is learned.
            .with("least", Estimation.bits(prepared.count() + 1.0) - 5)
            .text(),
        Training::pattern);
  }

  private static Estimation.Pattern pattern(ResultSet row) throws SQLException {
    Agreement[] all = Agreement.values();
    List<@Nullable Agreement> levels = new ArrayList<>();
    row.getString(1).chars().forEach(digit -> levels.add(digit == '-' ? null : all[digit - '0']));
    return new Estimation.Pattern(levels, row.getString(2), row.getDouble(3), row.getLong(4));
  }

  private Estimation.Universe universe() {
    record Source(String name, long records, long tried) {}
    List<Source> sources =
        work.list(
            "select _source, count(*), count(*) filter (_is_fresh) from "
                + trial.records()
                + " group by all order by all",
            row -> new Source(row.getString(1), row.getLong(2), row.getLong(3)));
    Map<String, Double> within = new TreeMap<>();
    double across = pairs(prepared.count(), sources.stream().mapToLong(Source::tried).sum());
    for (Source source : sources) {
      if (source.name() != null) {
        within.put(source.name(), pairs(source.records(), source.tried()));
        across -= pairs(source.records(), source.tried());
      }
    }
    return new Estimation.Universe(within, across, prepared.count());
  }

  /** How many pairs of some records have one of the tried ones in them. */
  private static double pairs(long records, long tried) {
    return tried * (tried - 1) / 2.0 + (double) tried * (records - tried);
  }

  private Map<Long, BlockingKey.Yield> yields(Rows compared, Weights weights, double review) {
    Map<Long, BlockingKey.Yield> yields = new TreeMap<>();
    work.list(
            sql("select _keys, count(*), count(*) filter (_score >= {review}) from {scored} s group"
                    + " by all")
                .with("review", review)
                .with("scored", new Scoring(attributes, weights).of(compared.relation()))
                .text(),
            row -> Map.entry(row.getLong(1), new BlockingKey.Yield(row.getLong(2), row.getLong(3))))
        .forEach(entry -> yields.put(entry.getKey(), entry.getValue()));
    return yields;
  }
}
