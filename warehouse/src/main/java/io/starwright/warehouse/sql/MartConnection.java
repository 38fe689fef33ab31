package io.starwright.warehouse.sql;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A connection to another warehouse, which gets copies of tables and has no ledger. */
public interface MartConnection extends AutoCloseable {

  /**
   * A table or view that the mart has.
   *
   * @param comment empty if it has none
   */
  record Relation(List<SqlColumn> columns, String comment) {}

  Channel channel();

  Optional<Relation> find(TableName name);

  /** Starts a transaction's work in a schema, which it makes if need be. */
  void enter(String schema);

  /** Makes an empty table, with the key if that is of any use there. */
  void create(TableName name, List<SqlColumn> columns, List<String> key);

  /** Brings the rows of a Parquet file into the mart for one transaction, as a relation. */
  String receive(Path file, List<SqlColumn> columns);

  @Override
  void close();
}
