package io.starwright.config.model;

import java.util.List;

/**
 * A tree of one dimension's members, in which each names its parent.
 *
 * @param parent the dimension's columns that hold the parent's key
 * @param maxRows the most rows of its bridge that one load may work out
 */
public record Hierarchy(
    String name,
    String table,
    List<Column> parent,
    Reference.Missing missing,
    Cycles cycles,
    long maxRows) {

  /** What a load does when a member is its own ancestor. */
  public enum Cycles {
    STOP,
    WARN
  }

  public static final String DEPTH = "depth";
  public static final String IS_TOP = "is_top";
  public static final String IS_LEAF = "is_leaf";

  public BridgeTable bridgeTable(Dimension dimension) {
    return new BridgeTable(
        name,
        table,
        new BridgeTable.End("descendant", dimension),
        new BridgeTable.End("ancestor", dimension),
        List.of(
            new BridgeTable.Value(DEPTH, ColumnType.INTEGER),
            new BridgeTable.Value(IS_TOP, ColumnType.BOOLEAN),
            new BridgeTable.Value(IS_LEAF, ColumnType.BOOLEAN)));
  }

  /** All that decides its rows, beside those of its dimension. */
  public List<Object> substance() {
    return List.of(parent.stream().map(Column::name).toList(), missing, cycles);
  }
}
