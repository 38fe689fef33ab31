package io.starwright.config.model;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What to do with rows of one file that agree in key and time and differ otherwise.
 *
 * @param usual the rule for what has none of its own
 * @param picks the rules of single columns and references, by name
 * @param order the column that says which row is earlier, before their times and lines do
 * @param alternateKeys columns in which rows with different keys are equal if they are one thing
 */
public record DuplicateRules(
    Pick usual, Map<String, Pick> picks, @Nullable Column order, List<List<Column>> alternateKeys) {

  /** Whose value is taken. */
  public enum Pick {
    /** Nobody's: an operator chooses. */
    QUARANTINE,
    /** The first line's, be it null. */
    FIRST,
    LAST,
    /** The earliest that is not null. */
    EARLIEST,
    LATEST,
    MOST_FREQUENT,
    LEAST_FREQUENT
  }

  /** Whether the row that loads may have values from several. */
  public boolean mixesRows() {
    return !picks.isEmpty() || usual.compareTo(Pick.LAST) > 0;
  }

  /** All that decides which values load. */
  public List<Object> substance() {
    return List.of(
        usual,
        new TreeMap<>(picks),
        order == null ? "" : order.name(),
        alternateKeys.stream().map(key -> key.stream().map(Column::name).toList()).toList());
  }
}
