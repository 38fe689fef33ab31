package io.starwright.config.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One stream of observations of a dimension's members.
 *
 * @param columns the key columns and the columns that this input supplies
 * @param system the one that it reads, in a dimension with several
 * @param until where a row's end of validity comes from, if rows have one
 */
public record DimensionInput(
    String name,
    Input input,
    List<Column> columns,
    @Nullable Origin changedAt,
    @Nullable Origin until,
    History history,
    Dimension.Deletes deletes,
    RowRules rules,
    @Nullable SourceSystem system) {

  /** The name of the input that a dimension's own {@code from} or {@code sql} describes. */
  public static final String MAIN = "main";

  /** How much of a member's history an extract holds. */
  public enum History {
    PARTIAL,
    COMPLETE
  }

  /** Whether its rows bring members, as opposed to further columns of them. */
  public boolean isMain() {
    return name.equals(MAIN) || system != null;
  }

  /** The source columns of a system's ids. */
  public List<Origin.Source> idParts() {
    Origin id = Column.find(columns, SourceSystem.ID_COLUMN).orElseThrow().origin();
    return id instanceof Origin.Joined joined ? joined.parts() : List.of((Origin.Source) id);
  }

  public boolean tracksDeletes() {
    return deletes == Dimension.Deletes.TRACK;
  }

  /** The name of its own table among those that each input has. */
  public String ownName(String purpose) {
    return name.equals(MAIN) ? purpose : purpose + "_" + name;
  }

  /** Whether rows bring their own time, so that they do not date from the load's as-of. */
  public boolean isDated() {
    return changedAt != null || input.hasFileTimes();
  }
}
