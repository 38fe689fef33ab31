package io.starwright.warehouse.sql;

import java.util.List;
import java.util.Set;

/**
 * A reader's connection that is given over to users' SQL, which names the star's tables without
 * their schema.
 */
public interface UserQueries {

  /**
   * Fails unless a query leaves the warehouse as it is, where the database would not see to that.
   */
  void requireHarmless(String query);

  /**
   * Fails unless a query is one {@code select} that reads nothing but some tables and those in
   * {@code etl}: no file, and no other part of the server.
   */
  void requireConfined(String query, Set<TableName> tables);

  /**
   * The columns that a query would give. If it is not valid, the connection stays fit for others.
   */
  List<SqlColumn> columnsOf(String query);

  /** Runs a query, and returns how many rows it gave. */
  long run(String query, Listing.Sink sink);

  static LoadFailure notReadOnly() {
    return new LoadFailure("A query is read-only, and this one would change the warehouse.");
  }

  /** The refusal of a query that is not confined. */
  static LoadFailure outOfReach(String name) {
    return new LoadFailure(
        "A query here can read only the star and the etl schema. It cannot use " + name + ".");
  }
}
