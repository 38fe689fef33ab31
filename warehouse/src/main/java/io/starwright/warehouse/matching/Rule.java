package io.starwright.warehouse.matching;

import io.starwright.warehouse.sql.Rows;
import java.util.List;

/** A match rule at work. */
sealed interface Rule permits ExactRule, FuzzyRule, ProbabilisticRule {

  /** What the rule needs in a prepared record. */
  List<Prepared> prepared();

  /** What the rule learns from all records, as one line of text. */
  default String learn(Rows prepared) {
    return "";
  }

  /** Records are compared if they share one of these: portable SQL on a record {@code r}. */
  List<String> blockingKeys(String learned);

  /** The pairs that match or are doubtful: _left, _right, _score, _is_match and _why. */
  Rows pairs(Pool pool, String learned);
}
