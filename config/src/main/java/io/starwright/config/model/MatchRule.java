package io.starwright.config.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A way to tell that two records are of one member.
 *
 * @param threshold the score, from 0 to 1, from which they are; null for the kind's default
 * @param review the score from which an operator is asked; null for the kind's default
 */
public record MatchRule(
    Kind kind, List<Column> columns, @Nullable Double threshold, @Nullable Double review) {

  /** How values are compared, once they are standardized. */
  public enum Kind {
    /** All are equal. */
    EXACT,
    /** They are alike. */
    FUZZY,
    /** The evidence of each is weighed as the data suggests. */
    PROBABILISTIC
  }

  public String describe() {
    return kind.name().toLowerCase(Locale.ROOT)
        + " "
        + columns.stream().map(Column::name).collect(joining(", "));
  }
}
