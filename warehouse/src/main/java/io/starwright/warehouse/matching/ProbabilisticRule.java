package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/** Each column adds evidence for or against a pair. The score is the chance that it is a match. */
record ProbabilisticRule(Database database, List<Attribute> attributes, Thresholds thresholds)
    implements Rule {

  static final Thresholds DEFAULTS = new Thresholds(0.8, 0.25);

  /** The most bits that a pair loses for each of its records that has a better match. */
  private static final int RIVALRY = 5;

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
            select _left, _right, _odds, _ceiling, case when {unsure} < {match} then {why} end as _why
            from {scored} s where {score} >= {review}
            """)
                .with("unsure", Scoring.score("_odds - " + 2 * RIVALRY))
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

  /**
   * A record that has a match with fewer differences needs a second one only as often as records
   * have two. Where few do, that keeps two shops of one chain from being joined by their listings.
   */
  private Rows decided(Rows likely) {
    return database
        .workArea()
        .work(
            "decided",
            sql("""
            with best as materialized (
              select _key_id, max(_ceiling) as _best, count(*) as _matches
              from (select unnest([_left, _right]) as _key_id, _ceiling from {likely} where {alone} >= {match}) e group by all),
            rivalry as (select least({most}, -log2((count(*) filter (_matches > 1) + 5) / (count(*) + 10))) as _toll from best)
            select _left, _right, _score, _score >= {match} as _is_match, case when not _is_match then _why end as _why
            from (select p.*, greatest({review}, {score}) as _score
                  from {likely} p cross join rivalry left join best a on a._key_id = _left left join best b on b._key_id = _right) s
            """)
                .with("likely", likely)
                .with(
                    "score",
                    Scoring.score(
                        "_odds - if(a._best > _ceiling + 1, _toll, 0) - if(b._best > _ceiling + 1,"
                            + " _toll, 0)"))
                .with("alone", Scoring.score("_odds"))
                .with("most", RIVALRY)
                .with("match", thresholds.match())
                .with("review", thresholds.review())
                .text());
  }
}
