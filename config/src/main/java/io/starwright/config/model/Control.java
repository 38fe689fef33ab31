package io.starwright.config.model;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A total of a fact that must agree with a figure from outside the warehouse.
 *
 * @param by the groups in which the two are compared
 */
public record Control(
    String name,
    Fact fact,
    List<Attribute> by,
    Snippet measure,
    Against against,
    Tolerance tolerance,
    Action action) {

  /**
   * The rows that the expected totals are summed from.
   *
   * @param total null to count the rows
   */
  public record Against(
      Input input, List<Origin> by, @Nullable Origin total, RowRules rules, Coverage coverage) {}

  /** Whether a group of the fact that the outside rows lack is a difference. */
  public enum Coverage {
    LISTED,
    ALL
  }

  /** A difference passes if it is within either bound. */
  public record Tolerance(BigDecimal amount, BigDecimal percent) {}

  /** What happens to a load that brings a difference. */
  public enum Action {
    WARN,
    ASK,
    STOP
  }
}
