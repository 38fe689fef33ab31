package io.starwright.config.model;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The table that a {@link Bridge} or a {@link Hierarchy} has in the star.
 *
 * @param near the end that facts are joined to. Each of its dimension's versions has rows
 * @param far the end that facts are shared out or rolled up to. It names current versions
 * @param values what a row says of its two ends
 */
public record BridgeTable(String name, String table, End near, End far, List<Value> values) {

  /** A dimension in one role. */
  public record End(String role, Dimension dimension) {
    public String keyColumn() {
      return role + "_key";
    }

    public String durableKeyColumn() {
      return role + "_durable_key";
    }
  }

  /** A column of the table. */
  public record Value(String name, ColumnType type) {}

  public List<End> ends() {
    return List.of(near, far);
  }

  /** The columns that tell its rows apart. */
  public List<String> key() {
    return List.of(near.keyColumn(), far.keyColumn(), "valid_from");
  }

  /** All its columns, in order. */
  public List<Value> columns() {
    return Stream.of(
            ends().stream().map(end -> new Value(end.keyColumn(), ColumnType.INTEGER)),
            values.stream(),
            Stream.of(
                new Value("valid_from", ColumnType.TIMESTAMP),
                new Value("valid_to", ColumnType.TIMESTAMP),
                new Value("is_current", ColumnType.BOOLEAN)),
            ends().stream().map(end -> new Value(end.durableKeyColumn(), ColumnType.INTEGER)),
            Stream.of(new Value("load_id", ColumnType.INTEGER)))
        .flatMap(Function.identity())
        .toList();
  }

  public List<String> tableColumns() {
    return columns().stream().map(Value::name).toList();
  }
}
