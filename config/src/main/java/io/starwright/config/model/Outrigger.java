package io.starwright.config.model;

import java.util.List;
import java.util.stream.Stream;

/**
 * A dimension's reference to another dimension, or to the calendar.
 *
 * @param reference each origin in its {@code by} is a constant, or a {@linkplain Origin.Declared
 *     column} of the dimension that refers
 * @param added those of the columns that the dimension has only for this reference
 */
public record Outrigger(Reference reference, List<Column> added, Version version) {

  /** Which version of the other dimension's member a row points to. */
  public enum Version {
    AT_THE_TIME,
    CURRENT
  }

  public String name() {
    return reference.name();
  }

  /** The column that holds the other table's key. */
  public String keyColumn() {
    return reference.keyColumn();
  }

  public String targetTable() {
    return reference.table();
  }

  public String targetKeyColumn() {
    return reference instanceof Reference.ToMember role
        ? role.dimension().keyColumn()
        : CalendarColumn.KEY;
  }

  public List<Origin> by() {
    return reference instanceof Reference.ToMember role
        ? role.by()
        : List.of(((Reference.ToDay) reference).by());
  }

  /** The dimension's columns that name the other member. */
  public List<Column> columns() {
    return by().stream()
        .flatMap(origin ->
            origin instanceof Origin.Declared declared
                ? Stream.of(declared.column())
                : Stream.empty())
        .toList();
  }

  /** Whether each new version of the other member starts a version of those that refer to it. */
  public boolean startsVersions() {
    return version == Version.AT_THE_TIME
        && reference instanceof Reference.ToMember role
        && role.dimension().isVersioned();
  }

  /** All that decides its keys, beside the rows of both dimensions. */
  public List<Object> substance() {
    return List.of(
        targetTable(),
        by().stream()
            .map(origin -> origin instanceof Origin.Declared own ? own.column().name() : origin)
            .toList(),
        startsVersions(),
        reference instanceof Reference.ToMember role
            ? List.of(role.match().stream().map(Column::name).toList(), role.missing())
            : List.of());
  }
}
