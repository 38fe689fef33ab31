package io.starwright.warehouse.matching;

import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.MatchRule;

/** The scores from which a pair matches, and from which an operator is asked about it. */
record Thresholds(double match, double review) {

  /** These defaults, with what a rule says instead. */
  Thresholds overriddenBy(MatchRule rule) {
    double chosen = requireNonNullElse(rule.threshold(), match);
    return new Thresholds(chosen, Math.min(chosen, requireNonNullElse(rule.review(), review)));
  }
}
