package io.starwright.warehouse.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The stored tables themselves, as opposed to their rows. Here warehouses differ most. */
public interface Catalog {

  /** A table under the name that it really has. */
  record Entry(TableName name, List<SqlColumn> columns) {}

  /** Every table but the before-images, by {@linkplain TableName#folded folded} name. */
  Map<TableName, Entry> tables();

  /** For a load: the way to find one of those tables by its folded name, as they are now. */
  default Function<TableName, Optional<Entry>> finder() {
    Map<TableName, Entry> tables = tables();
    return name -> Optional.ofNullable(tables.get(name));
  }

  Map<TableName, Entry> beforeImages();

  /** Groups columns, which come in their order, as {@link #tables} gives them. */
  static Map<TableName, Entry> byTable(List<Map.Entry<TableName, SqlColumn>> columns) {
    Map<TableName, Entry> tables = new HashMap<>();
    for (Map.Entry<TableName, SqlColumn> column : columns) {
      Entry table =
          tables.computeIfAbsent(
              column.getKey().folded(), name -> new Entry(column.getKey(), new ArrayList<>()));
      // A server can have two tables whose names differ only in letter case.
      if (table.name().equals(column.getKey())) {
        table.columns().add(column.getValue());
      }
    }
    return tables;
  }

  boolean has(TableName table);

  /** The comments of each table in a schema, by its name. */
  Map<String, Comments> comments(String schema);

  default Comments comments(TableName table) {
    return comments(table.schema()).getOrDefault(table.name(), Comments.NONE);
  }

  /** Sets some of a table's comments. No reader waits for that. */
  void comment(TableName table, Comments comments);

  /** The room that some tables take, with their indexes. A view takes none. */
  long bytesOnDisk(Collection<TableName> tables);

  /** Whether a text can have the character with the code zero. */
  boolean holdsNul();

  /** Makes a schema, unless it is there. */
  void createSchema(String schema);

  /**
   * Makes an empty table, and its schema if need be. It has no index until it is {@linkplain #index
   * filled}.
   */
  void create(TableName table, List<SqlColumn> columns, Layout layout);

  /** Whether a table can be given a layout without being written anew. */
  default boolean suits(TableName table, Layout layout) {
    return true;
  }

  /**
   * Says that a load may change a table's rows. What would make that quicker is built meanwhile,
   * until the tables are {@linkplain #loosen loosened}.
   */
  default void expectChanges(TableName table, Layout layout) {}

  /** Makes a table ready for the rows of a query. */
  default void makeRoom(TableName table, Layout layout, String query) {}

  /**
   * Builds the keys and indexes that a table lacks, under names that follow the one it will have.
   */
  default void index(TableName table, TableName finalName, Layout layout) {}

  /**
   * Ends the constraints that would hinder an {@link #exchange}. It is best done before that one's
   * transaction.
   */
  default void loosen(Collection<TableName> outgoing) {}

  /**
   * Moves tables out of the way, and others in. Readers may have to wait from here until the
   * commit. A table's comments pass to the one that takes its name.
   *
   * @param outgoing where each table goes
   * @param incoming the name that each table takes
   */
  void exchange(Map<TableName, TableName> outgoing, Map<TableName, TableName> incoming);

  /** Before an {@link #exchange}: gives tables the comments of those that they will replace. */
  default void handOnComments(Set<TableName> outgoing, Map<TableName, TableName> incoming) {
    incoming.forEach((table, name) -> {
      if (outgoing.contains(name) && !name.isInternal()) {
        comment(table, comments(table).lacking(comments(name)));
      }
    });
  }

  /** Is the last thing in a transaction that changes the star. */
  default void seal() {}

  /** After an erasure: drops what the warehouse's statistics quote of a table's earlier values. */
  default void forgetSamples(TableName table) {}

  /** After the commit: brings up to date whatever need not change together with a table's rows. */
  default void tidy(TableName table, Layout layout, long changedRows) {}

  /**
   * After a load: now and then, wins back the room of deleted rows, unless the warehouse sees to
   * that.
   */
  default void reclaimRoom(int loadId) {}

  /**
   * Gives up the earlier states of tables that the warehouse keeps for itself, once they are old.
   */
  default void expireSnapshots() {}
}
