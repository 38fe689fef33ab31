package io.starwright.warehouse.sql;

import io.starwright.config.model.Place;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Copies that Trino makes of the source tables which it can see. Each stands for an extract, and is
 * known by a checksum of its rows. Types here are in Trino's spelling.
 */
public interface Snapshots {

  /** How the checksum of a snapshot starts, and that of no file. */
  String PREFIX = "trino_";

  /** The column with each row's position in the source's result, from 1. */
  String LINE = "_starwright_line";

  /**
   * A table that never changes.
   *
   * @param table its name for {@link Database#workInWarehouse}
   * @param columns those that come from the source
   * @param bytes about what its rows would take as text
   */
  record Snapshot(String checksum, String table, List<SqlColumn> columns, long rows, long bytes) {}

  List<SqlColumn> columnsOf(Place.Database source);

  /**
   * Copies some columns of a source's rows, but for blank ones. The copy ends with this connection
   * unless it is {@linkplain #keep kept}.
   *
   * @param where a where clause, or nothing
   */
  Snapshot take(Place.Database source, List<SqlColumn> columns, String where);

  /** The text of the highest value that a column has. */
  Optional<String> highest(Snapshot snapshot, String column);

  /** One that this connection has taken, or that was kept. */
  Optional<Snapshot> find(String checksum);

  void keep(String checksum);

  /** The checksums of those that are kept. */
  Set<String> kept();

  void drop(String checksum);

  /** Drops all that are kept but those with the given checksums. */
  default void retain(Set<String> checksums) {
    kept().stream().filter(checksum -> !checksums.contains(checksum)).forEach(this::drop);
  }

  /** A column's name as a source's SQL has it. */
  default String nameInSql(String column) {
    return Sql.quote(column);
  }
}
