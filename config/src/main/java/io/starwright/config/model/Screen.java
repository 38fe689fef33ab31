package io.starwright.config.model;

import java.util.Locale;

/**
 * A rule that good data meets.
 *
 * @param line where the model has it
 */
public record Screen(
    String name, ScreenRule rule, Action action, Category category, Severity severity, int line) {

  /** What happens to a load in which the rule is broken. */
  public enum Action {
    TAG,
    REJECT,
    STOP,
    ASK
  }

  /** What is wrong with data that fails. */
  public enum Category {
    COMPLETENESS,
    VALIDITY,
    UNIQUENESS,
    CONSISTENCY,
    PLAUSIBILITY
  }

  /** How much a failure matters. */
  public enum Severity {
    LOW(5),
    MEDIUM(20),
    HIGH(50),
    CRITICAL(100);

    private final int penalty;

    Severity(int penalty) {
      this.penalty = penalty;
    }

    /** What a failure takes off a row's quality score of 100. */
    public int penalty() {
      return penalty;
    }
  }

  /** What a screen looks at, in the order in which a load runs them. */
  public enum Kind {
    DRIFT,
    COLUMN,
    ROW,
    STRUCTURE,
    AGGREGATE
  }

  public Kind kind() {
    return rule.kind();
  }

  public boolean rejects() {
    return action == Action.REJECT;
  }

  /** One of a screen's choices, as the model spells it. */
  public static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }
}
