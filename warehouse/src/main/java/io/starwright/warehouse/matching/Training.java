package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.sql;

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
import org.jspecify.annotations.Nullable;

/**
 * Gathers what a probabilistic rule learns from. A sample of the records is matched against all of
 * them by every conceivable key, and some more are paired at random to show how strangers compare.
 */
final class Training {
  private static final int TRIAL_RECORDS = 4000;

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
                .sorted(Comparator.comparingDouble(column -> typical.get(column).share()))
                .toList());
    StrangerSurvey survey = new StrangerSurvey(work, attributes, prepared);
    Rows candidates =
        new Blocking(work, trial)
            .byKeys(keys.stream().map(key -> key.sql(attributes)).toList())
            .byWordsIfSmall(attributes)
            .candidates();
    Rows compared = compare(work.extend(candidates, survey.randomPairs()));
    List<Strangers> strangers = survey.measure(compared, keys, rareShares);
    String found = "(select * from " + compared + " where _keys <> -1)";
    Weights weights =
        new Estimation(patterns(found, strangers), universe(), strangers).weights(keys);
    if (!trial.isSmall()) {
      List<BlockingKey> chosen =
          BlockingKey.choose(keys, yields(found, weights, review), trial.fresh());
      weights =
          weights.withKeys(
              BlockingKey.withReserves(
                  chosen, keys, typical.stream().map(Shares.Typical::share).toList()));
    }
    work.discard(compared);
    return weights;
  }

  private Rows compare(Rows pairs) {
    Rows records = shares.addTo(trial, pairs);
    Rows compared = work.work("trial", "select * from " + comparison.of(pairs, records));
    work.discard(records);
    work.discard(pairs);
    return compared;
  }

  private List<Pattern> patterns(String compared, List<Strangers> strangers) {
    return work.list(
        sql("""
        select concat({levels}) as _levels, _source, round({surprise}) as _surprise, count(*)
        from {surprises} s where _surprise > {least} group by all order by all
        """)
            .with(
                "levels",
                each(
                    attributes,
                    attribute -> "coalesce(cast(" + attribute.level() + " as varchar), '-')"))
            .with(
                "surprise", Scoring.sum(attributes.size(), i -> "coalesce(_surprise" + i + ", 0)"))
            .with("surprises", Strangers.surprises(compared, attributes, strangers))
            // What a record has with dozens of strangers cannot be a match, whatever is learned.
            .with("least", Estimation.bits(prepared.count() + 1.0) - 5)
            .text(),
        Training::pattern);
  }

  private static Pattern pattern(ResultSet row) throws SQLException {
    Agreement[] all = Agreement.values();
    List<@Nullable Agreement> levels = new ArrayList<>();
    row.getString(1).chars().forEach(digit -> levels.add(digit == '-' ? null : all[digit - '0']));
    return Pattern.of(levels, row.getString(2), row.getDouble(3), row.getLong(4));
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

  private Map<Long, BlockingKey.Yield> yields(String compared, Weights weights, double review) {
    Map<Long, BlockingKey.Yield> yields = new TreeMap<>();
    work.list(
            sql("select _keys, count(*), count(*) filter ({score} >= {review}) from {scored} s"
                    + " group by all")
                .with("review", review)
                .with("score", Scoring.score("_odds"))
                .with("scored", new Scoring(attributes, weights).of(compared))
                .text(),
            row -> Map.entry(row.getLong(1), new BlockingKey.Yield(row.getLong(2), row.getLong(3))))
        .forEach(entry -> yields.put(entry.getKey(), entry.getValue()));
    return yields;
  }
}
