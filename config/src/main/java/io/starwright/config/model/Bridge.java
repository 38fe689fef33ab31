package io.starwright.config.model;

import java.util.List;

/**
 * A many-to-many relation, in which each owner is shared out among some members.
 *
 * @param pairs its source's rows, which are read, checked and kept as a fact's are
 * @param owner the end that facts point to, for each member of which the weights add up to 1
 */
public record Bridge(
    Fact pairs, Reference.ToMember owner, Reference.ToMember member, Weights weights, Times times) {

  /** What becomes of an owner's weights if they do not add up to 1. */
  public enum Weights {
    NORMALIZE,
    CHECK
  }

  /** How the source says when a pair holds. */
  public enum Times {
    /** It does not, so each holds for all time. */
    NONE,
    /** Each file lists all pairs at its time. */
    SNAPSHOTS,
    /** By a start, an end or both. An end that is a date includes its whole day. */
    THROUGH_END,
    /** The same, but an end is the first moment at which the pair no longer holds. */
    BEFORE_END
  }

  /** The columns of a pair beside its keys. It has those that the source supplies. */
  public static final String WEIGHT = "weight";

  public static final String START = "valid_from";
  public static final String END = "valid_to";

  /** With 18 digits or fewer, DuckDB would multiply an amount by it in 64 bits, and overflow. */
  public static final ColumnType WEIGHT_TYPE = new ColumnType(ColumnType.Kind.DECIMAL, 19, 12);

  public String name() {
    return pairs.name();
  }

  public String table() {
    return pairs.table();
  }

  public boolean has(String column) {
    return Column.find(pairs.columns(), column).isPresent();
  }

  public BridgeTable bridgeTable() {
    return new BridgeTable(
        name(),
        table(),
        new BridgeTable.End(owner.name(), owner.dimension()),
        new BridgeTable.End(member.name(), member.dimension()),
        List.of(new BridgeTable.Value(WEIGHT, WEIGHT_TYPE)));
  }
}
