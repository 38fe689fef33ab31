package io.starwright.warehouse.ledger;

import io.starwright.config.model.DimensionInput;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** The counts of one table, or of one further input of a dimension, in one load. */
public final class Tally {

  private final String table;
  private final String input;
  private final Map<Count, Long> counts = new EnumMap<>(Count.class);

  private final Map<Count, String> examples = new EnumMap<>(Count.class);

  Tally(String table, String input) {
    this.table = table;
    this.input = input;
  }

  public String table() {
    return table;
  }

  public String input() {
    return input;
  }

  /** The table's name, with the input's if that is not the main one. */
  public String label() {
    return input.equals(DimensionInput.MAIN) ? table : table + " (" + input + ")";
  }

  public void add(Count count, long rows) {
    counts.merge(count, rows, Long::sum);
  }

  /** Counts rows, and remembers their relation, so that a plan can show some. */
  public void add(Count count, long rows, Object relation) {
    add(count, rows);
    illustrate(count, relation);
  }

  public void illustrate(Count count, Object relation) {
    examples.putIfAbsent(count, relation.toString());
  }

  /** The relation of some of the counted rows, if one is known and there are any. */
  public Optional<String> examples(Count count) {
    return Optional.ofNullable(examples.get(count)).filter(relation -> get(count) > 0);
  }

  public long get(Count count) {
    return counts.getOrDefault(count, 0L);
  }
}
