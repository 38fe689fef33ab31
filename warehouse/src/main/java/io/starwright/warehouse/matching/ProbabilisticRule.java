package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/** Each column adds evidence for or against a pair. The score is the chance that it is a match. */
record ProbabilisticRule(Database database, List<Attribute> attributes, Thresholds thresholds)
    implements Rule {

  static final Thresholds DEFAULTS =
      new Thresholds(Double.parseDouble(System.getProperty("th", "0.8")), 0.3);

  /**
   * A pair whose records each have a better match would join two groups, so an error costs more. It
   * loses the bits by which it is worse, up to so many.
   */
  private static final int BRIDGE_TOLL = Integer.getInteger("toll", 6);

  @Override
  public List<Prepared> prepared() {
    return attributes.stream().flatMap(attribute -> attribute.prepared().stream()).toList();
  }

  @Override
  public String learn(Rows prepared) {
    return new Training(database.workArea(), attributes, prepared)
        .learn(thresholds.review())
        .text();
  }

  @Override
  public List<String> blockingKeys(String learned) {
    return Weights.parse(learned).keys().stream().map(key -> key.sql(attributes)).toList();
  }

  @Override
  public Rows pairs(Pool pool, String learned) {
    Database work = database.workArea();
    Weights weights = Weights.parse(learned);
    Rows candidates =
        new Blocking(work, pool)
            .byKeys(blockingKeys(learned))
            .byWordsIfSmall(attributes)
            .candidates();
    Rows records = new Shares(database, attributes).addTo(pool, candidates);
    Scoring scoring = new Scoring(attributes, weights);
    Rows likely =
        work.work(
            "likely",
            sql("""
            select _left, _right, _odds, case when {unsure} < {match} then {why} end as _why
            from {scored} s where {score} >= {review}
            """)
                .with("unsure", Scoring.score("_odds - " + BRIDGE_TOLL))
                .with("score", Scoring.score("_odds"))
                .with("match", thresholds.match())
                .with("review", thresholds.review())
                .with("why", scoring.why())
                .with("scored", scoring.of(new Comparison(attributes).of(candidates, records)))
                .text());
    Rows pairs = decided(likely);
    work.discard(likely);
    work.discard(candidates);
    work.discard(records);
    return pairs;
  }

  private Rows decided(Rows likely) {
    return database
        .workArea()
        .work(
            "decided",
            sql("""
            with best as materialized (
              select _key_id, max(_odds) as _best from (select unnest([_left, _right]) as _key_id, _odds from {likely}) e group by all)
            select _left, _right, _score, _score >= {match} as _is_match, case when not _is_match then _why end as _why
            from (select p.*, {score} as _score from {likely} p join best a on a._key_id = _left join best b on b._key_id = _right) s
            where _score >= {review}
            """)
                .with("likely", likely)
                .with(
                    "score",
                    Scoring.score(
                        "_odds - least(%s, %s * (least(a._best, b._best) - _odds))".formatted(BRIDGE_TOLL, System.getProperty("gap", "1"))))
                .with("match", thresholds.match())
                .with("review", thresholds.review())
                .text());
  }
}
