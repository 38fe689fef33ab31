package io.starwright.config.model;

import java.time.ZoneId;
import java.util.List;

/** Where a table's rows come from. */
public sealed interface Input {

  /** The source tables that are read, never none. */
  List<SourceTable> tables();

  /** The zone of timestamps that have no offset. */
  default ZoneId timezone() {
    return tables().get(0).timezone();
  }

  /** The rows of one source table. */
  record From(SourceTable table) implements Input {
    @Override
    public List<SourceTable> tables() {
      return List.of(table);
    }
  }

  /**
   * The result of a query over source tables.
   *
   * @param place its file and line, for messages
   */
  record Query(Snippet query, List<SourceTable> tables, String place) implements Input {}

  /** Whether each row has a time through the name of its file. */
  default boolean hasFileTimes() {
    return this instanceof From from && from.table().fileTime() != null;
  }
}
