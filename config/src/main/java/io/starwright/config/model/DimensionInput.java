package io.starwright.config.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One stream of observations of a dimension's members.
 *
 * @param columns the key columns and the columns that this input supplies
 * @param until where a row's end of validity comes from, if rows have one
 */
public record DimensionInput(
    String name,
    Input input,
    List<Column> columns,
    @Nullable Origin changedAt,
    @Nullable Origin until,
    History history,
    RowRules rules) {

  /** The name of the input that a dimension's own {@code from} or {@code sql} describes. */
  public static final String MAIN = "main";

  /** How much of a member's history an extract holds. */
  public enum History {
    PARTIAL,
    COMPLETE
  }

  public boolean isMain() {
    return name.equals(MAIN);
  }

  /** Whether rows bring their own time, so that they do not date from the load's as-of. */
  public boolean isDated() {
    return changedAt != null || input.hasFileTimes();
  }
}
