package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * One connection to the warehouse, with a private work area. Every method throws {@link
 * DatabaseFailure} if the database refuses.
 */
public final class Database implements AutoCloseable {

  /** Makes a value from the current row of a result. */
  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** A statement that has run. */
  public record Executed(String sql, Duration time) {}

  private final DuckDBConnection connection;
  private Consumer<Executed> listener = executed -> {};
  private int workTables;
  private boolean inTransaction;
  private volatile @Nullable PreparedStatement running;
  private volatile boolean cancelled;

  Database(DuckDBConnection connection) {
    this.connection = connection;
  }

  public void onStatement(Consumer<Executed> listener) {
    this.listener = listener;
  }

  /**
   * Ends the running statement from another thread, and refuses further ones until {@link #resume}.
   */
  public void cancel() {
    cancelled = true;
    PreparedStatement statement = running;
    if (statement != null) {
      new Thread(() -> interrupt(statement), "cancel").start();
    }
  }

  /**
   * DuckDB forgets an interrupt that comes just before a statement starts, so it is repeated until
   * that has ended.
   */
  private static void interrupt(PreparedStatement statement) {
    try {
      while (!statement.isClosed()) {
        statement.cancel();
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
    } catch (SQLException alreadyOver) {
      // The next statement is refused instead.
    }
  }

  public void resume() {
    cancelled = false;
  }

  /** Runs a statement, and returns how many rows it changed. */
  public long execute(String statement, @Nullable Object... parameters) {
    return run(
        statement, parameters, prepared -> prepared.execute() ? 0 : prepared.getLargeUpdateCount());
  }

  /** Hands the whole result of a query to a reader. */
  public <T> T query(String query, RowReader<T> reader, @Nullable Object... parameters) {
    return run(
        query,
        parameters,
        prepared -> {
          try (ResultSet result = prepared.executeQuery()) {
            return reader.read(result);
          }
        });
  }

  public <T> List<T> list(String query, RowReader<T> reader, @Nullable Object... parameters) {
    return query(
        query,
        result -> {
          List<T> values = new ArrayList<>();
          while (result.next()) {
            values.add(reader.read(result));
          }
          return values;
        },
        parameters);
  }

  public List<String> texts(String query) {
    return list(query, row -> row.getString(1));
  }

  /** The one number that a query gives; zero for null. */
  public long number(String query) {
    return list(query, row -> row.getLong(1)).get(0);
  }

  public long count(Object relation) {
    return number("select count(*) from " + relation + " counted");
  }

  public boolean hasRows(Object relation, String condition) {
    return !texts("select 'found' from " + relation + " r where " + condition + " limit 1")
        .isEmpty();
  }

  /** The columns that a query would give. It is not run. */
  public List<SqlColumn> describe(String query) {
    return list("describe " + query, row -> new SqlColumn(row.getString(1), row.getString(2)));
  }

  /** Keeps the result of a query in the work area until the connection closes. */
  public Rows work(String purpose, String query) {
    String name = quote(nextName(purpose));
    execute("create temporary table " + name + " as\n" + query);
    return new Rows(name, count(name));
  }

  /** Adds the result of a query to a work table. */
  public Rows extend(Rows table, String query) {
    return new Rows(
        table.relation(), table.count() + execute("insert into " + table + "\n" + query));
  }

  /** Frees the memory of a work table that nothing will read again. */
  public void discard(Rows table) {
    execute("drop table " + table);
  }

  /** Puts values from Java into a work table, in bulk. */
  public Rows upload(
      String purpose,
      List<SqlColumn> columns,
      Iterable<? extends List<? extends @Nullable Object>> rows) {
    String name = nextName(purpose);
    execute(
        "create temporary table "
            + quote(name)
            + " ("
            + each(columns, SqlColumn::definition)
            + ")");
    long count = 0;
    try (DuckDBAppender appender = connection.createAppender("temp", "main", name)) {
      for (List<? extends @Nullable Object> row : rows) {
        appender.beginRow();
        for (Object value : row) {
          append(appender, value);
        }
        appender.endRow();
        count++;
      }
    } catch (SQLException e) {
      throw new DatabaseFailure(e, "append to " + name);
    }
    return new Rows(quote(name), count);
  }

  private static void append(DuckDBAppender appender, @Nullable Object value) throws SQLException {
    if (value == null) {
      appender.appendNull();
    } else if (value instanceof Integer number) {
      appender.append(number);
    } else if (value instanceof Long number) {
      appender.append(number);
    } else if (value instanceof Boolean flag) {
      appender.append(flag);
    } else if (value instanceof Instant moment) {
      appender.append(LocalDateTime.ofInstant(moment, ZoneOffset.UTC));
    } else {
      appender.append((String) value);
    }
  }

  /** Does all of the work or none of it. Inside another transaction, it is part of that. */
  public void transaction(Runnable work) {
    inTransaction(
        () -> {
          work.run();
          return this;
        });
  }

  public <T> T inTransaction(Supplier<T> work) {
    if (inTransaction) {
      return work.get();
    }
    execute("begin");
    inTransaction = true;
    try {
      T result = work.get();
      execute("commit");
      return result;
    } catch (RuntimeException | Error e) {
      try {
        execute("rollback");
      } catch (DatabaseFailure also) {
        e.addSuppressed(also);
      }
      throw e;
    } finally {
      inTransaction = false;
    }
  }

  /** Reads a timestamp column, which always holds UTC. */
  public static Instant instant(ResultSet row, String column) throws SQLException {
    return row.getObject(column, LocalDateTime.class).toInstant(ZoneOffset.UTC);
  }

  public static @Nullable Instant instantOrNull(ResultSet row, String column) throws SQLException {
    return row.getObject(column, LocalDateTime.class) == null ? null : instant(row, column);
  }

  Database duplicate() {
    try {
      return new Database(connection.duplicate());
    } catch (SQLException e) {
      throw new DatabaseFailure(e, "connect");
    }
  }

  private String nextName(String purpose) {
    workTables++;
    return "_" + purpose + "_" + workTables;
  }

  /** Runs a user's script, which may be several statements. */
  public void runScript(String script) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(script);
    } catch (SQLException e) {
      throw new DatabaseFailure(e, script);
    }
  }

  private interface Call<T> {
    T on(PreparedStatement statement) throws SQLException;
  }

  private <T> T run(String statement, @Nullable Object[] parameters, Call<T> call) {
    long start = System.nanoTime();
    try (PreparedStatement prepared = connection.prepareStatement(statement)) {
      running = statement.equals("rollback") ? null : prepared;
      if (cancelled && running != null) {
        throw new LoadFailure("Cancelled.");
      }
      for (int i = 0; i < parameters.length; i++) {
        Object value = parameters[i];
        prepared.setObject(
            i + 1,
            value instanceof Instant moment
                ? LocalDateTime.ofInstant(moment, ZoneOffset.UTC)
                : value);
      }
      T result = call.on(prepared);
      listener.accept(new Executed(statement, Duration.ofNanos(System.nanoTime() - start)));
      return result;
    } catch (SQLException e) {
      throw new DatabaseFailure(e, statement);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new DatabaseFailure(e, "close");
    }
  }
}
