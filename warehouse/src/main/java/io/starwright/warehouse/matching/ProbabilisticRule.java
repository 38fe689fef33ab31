package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/** Each column adds evidence for or against a pair. The score is the chance that it is a match. */
record ProbabilisticRule(Database database, List<Attribute> attributes, Thresholds thresholds)
    implements Rule {

  static final Thresholds DEFAULTS = new Thresholds(0.8, 0.4);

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
    Rows records =
        new Shares(database, attributes)
            .addTo(
                pool,
                candidates,
                weights.columns().stream().map(Weights.OfColumn::rareShare).toList());
    Scoring scoring = new Scoring(attributes, weights);
    Rows pairs =
        work.work(
            "likely",
            sql("""
            select _left, _right, _score, _score >= {match} as _is_match, case when not _is_match then {why} end as _why
            from {scored} s where _score >= {review}
            """)
                .with("match", thresholds.match())
                .with("review", thresholds.review())
                .with("why", scoring.why())
                .with("scored", scoring.of(new Comparison(attributes).of(candidates, records)))
                .text());
    work.discard(candidates);
    work.discard(records);
    return pairs;
  }
}
