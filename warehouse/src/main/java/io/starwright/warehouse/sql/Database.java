package io.starwright.warehouse.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection to the warehouse, with a private work area in DuckDB. Every method throws {@link
 * DatabaseFailure} if the database refuses.
 *
 * <p>SQL that reads only work tables runs in DuckDB, and may use all of its dialect. SQL that names
 * a stored table runs in the warehouse, and must keep to what every warehouse knows, except within
 * relations that read only work tables. What cannot do so must {@link #fetch} its stored rows.
 */
public interface Database extends AutoCloseable {

  /** Makes a value from the current row of a result. */
  @FunctionalInterface
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** A statement that has run. */
  record Executed(String sql, Duration time) {

    /** Lets connections that run side by side share a listener. */
    public static Consumer<Executed> inTurn(Consumer<Executed> listener) {
      return executed -> {
        synchronized (listener) {
          listener.accept(executed);
        }
      };
    }
  }

  /** The DuckDB that holds the work area. It may know nothing of the stored tables. */
  DuckDbDatabase workArea();

  Catalog catalog();

  void onStatement(Consumer<Executed> listener);

  /**
   * Ends the running statement from another thread, and refuses further ones until {@link #resume}.
   */
  void cancel();

  void resume();

  /** Runs a statement, and returns how many rows it changed. */
  long execute(String statement, @Nullable Object... parameters);

  /** Runs any number of statements in the warehouse, just as they are written. */
  void runScript(String script);

  /** Hands the whole result of a query to a reader. */
  <T> T query(String query, RowReader<T> reader, @Nullable Object... parameters);

  default <T> List<T> list(String query, RowReader<T> reader, @Nullable Object... parameters) {
    return query(query, each(reader), parameters);
  }

  /** Reads all the rows of a result. */
  static <T> RowReader<List<T>> each(RowReader<T> reader) {
    return result -> {
      List<T> values = new ArrayList<>();
      while (result.next()) {
        values.add(reader.read(result));
      }
      return values;
    };
  }

  default List<String> texts(String query) {
    return list(query, row -> row.getString(1));
  }

  /** The one number that a query gives; zero for null. */
  default long number(String query) {
    return list(query, row -> row.getLong(1)).get(0);
  }

  default long count(Object relation) {
    return number("select count(*) from " + relation + " counted");
  }

  default boolean hasRows(Object relation, String condition) {
    return !texts("select 'found' from " + relation + " r where " + condition + " limit 1")
        .isEmpty();
  }

  /** The columns that a query would give. It is not run. */
  List<SqlColumn> describe(String query);

  /** The same for a query in the warehouse's own SQL. */
  List<SqlColumn> describeInWarehouse(String query);

  /** Keeps the result of a query in a work table until the connection closes. */
  Rows work(String purpose, String query);

  /** The same for a query in the warehouse's own SQL, such as a user's measure. */
  Rows workInWarehouse(String purpose, String query);

  /**
   * Makes an expression that has a user's SQL in it fit for a query on some rows. It keeps DuckDB's
   * meaning wherever the query runs.
   */
  default String keepingMeaning(String expression, Object rows) {
    return expression;
  }

  /** Empty if the warehouse cannot read a source by itself. */
  default Optional<Snapshots> snapshots() {
    return Optional.empty();
  }

  /** Adds the result of a query to a work table. */
  Rows extend(Rows table, String query);

  /** Frees the memory of a work table that nothing will read again. */
  default void discard(Rows table) {
    execute("drop table " + table);
  }

  /** Puts values from Java into a work table, in bulk. */
  default Rows upload(
      String purpose,
      List<SqlColumn> columns,
      Iterable<? extends List<? extends @Nullable Object>> rows) {
    return workArea().upload(purpose, columns, rows);
  }

  /** A relation with the rows of another, which DuckDB's own SQL can read. It may be a copy. */
  String fetch(Object relation);

  /** How a table has come near the incoming rows. */
  enum Nearness {
    NO_CACHE_ASKED,
    READ,
    CACHED
  }

  /**
   * Says that many incoming rows will be joined to a stored table, which is then best done near
   * them.
   */
  Nearness keepNear(TableName table);

  /** The same for a table that is not worth keeping beyond the load. */
  void copyNear(TableName table);

  /**
   * Adds the result of a query to a stored table with these columns, and returns how many rows it
   * has.
   */
  long insert(TableName table, List<SqlColumn> columns, String query);

  /**
   * Deletes rows, and returns how many.
   *
   * @param image a new table that keeps them, or null
   */
  default long remove(Removal removal, @Nullable TableName image) {
    if (image != null) {
      execute(Sql.createTableFrom(image, removal.rows()));
    }
    return execute(removal.statement());
  }

  /** Moves all of a table's rows to a new one. Readers go on seeing them until the commit. */
  default void empty(TableName table, TableName image) {
    execute(Sql.createTableFrom(image, table));
    execute("delete from " + table);
  }

  /**
   * Whether the rows of a relation are in DuckDB, so that its own kinds of join can be used on
   * them.
   */
  boolean isNear(String relation);

  /** {@link Sql#same} for a join that has no other condition to find its pairs by. */
  String joinOnSame(String left, String right, Collection<String> columns);

  /**
   * What {@code avg} gives, to the last digit, for values of a type that have this sum and count.
   */
  String average(String sum, String count, String type);

  /** {@link Sql#within} where a null equals a null. */
  default String withinGroups(Object rows, Object groups, Collection<String> columns) {
    return "(select * from "
        + rows
        + " x where exists (select 1 from "
        + groups
        + " y where "
        + joinOnSame("x", "y", columns)
        + "))";
  }

  /** Does all of the work or none of it. Inside another transaction, it is part of that. */
  default void transaction(Runnable work) {
    inTransaction(() -> {
      work.run();
      return this;
    });
  }

  <T> T inTransaction(Supplier<T> work);

  /** Reads a timestamp column, which always holds UTC. */
  static Instant instant(ResultSet row, String column) throws SQLException {
    return row.getObject(column, LocalDateTime.class).toInstant(ZoneOffset.UTC);
  }

  static @Nullable Instant instantOrNull(ResultSet row, String column) throws SQLException {
    return row.getObject(column, LocalDateTime.class) == null ? null : instant(row, column);
  }

  @Override
  void close();
}
