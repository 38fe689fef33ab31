package io.starwright.warehouse.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on one JDBC connection: times them, lets another thread end them, and groups them
 * in transactions.
 */
public final class Channel implements AutoCloseable {

  /** What is done with a statement. */
  @FunctionalInterface
  public interface Call<S extends Statement, T> {
    T on(S statement) throws SQLException;
  }

  private interface Opener<S extends Statement> {
    S open() throws SQLException;
  }

  private final Connection connection;

  /**
   * DuckDB plans a prepared statement again when it runs, which is half the time of a small one.
   */
  private final boolean plansTwice;

  private Consumer<Database.Executed> listener = executed -> {};
  private boolean inTransaction;
  private volatile @Nullable Statement running;
  private volatile boolean cancelled;

  public Channel(Connection connection) {
    this.connection = connection;
    this.plansTwice = connection instanceof DuckDBConnection;
  }

  public void onStatement(Consumer<Database.Executed> listener) {
    this.listener = listener;
  }

  /**
   * Ends the running statement from another thread, and refuses further ones until {@link #resume}.
   */
  public void cancel() {
    cancelled = true;
    Statement statement = running;
    if (statement != null) {
      new Thread(() -> interrupt(statement), "cancel").start();
    }
  }

  /**
   * An interrupt that comes just before a statement starts is forgotten, so it is repeated until
   * that has ended.
   */
  private static void interrupt(Statement statement) {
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

  public void requireNotCancelled() {
    if (cancelled) {
      throw new LoadFailure("Cancelled.");
    }
  }

  /** Runs a statement, and returns how many rows it changed. */
  public long execute(String statement, @Nullable Object... parameters) {
    if (plansTwice && parameters.length == 0) {
      return plain(
          statement, direct -> direct.execute(statement) ? 0 : direct.getLargeUpdateCount());
    }
    return prepared(
        statement, parameters, prepared -> prepared.execute() ? 0 : prepared.getLargeUpdateCount());
  }

  public <T> T query(String query, Database.RowReader<T> reader, @Nullable Object... parameters) {
    return plansTwice && parameters.length == 0
        ? plain(query, direct -> read(direct.executeQuery(query), reader))
        : prepared(query, parameters, prepared -> read(prepared.executeQuery(), reader));
  }

  private static <T> T read(ResultSet result, Database.RowReader<T> reader) throws SQLException {
    try (result) {
      return reader.read(result);
    }
  }

  public <T> List<T> list(
      String query, Database.RowReader<T> reader, @Nullable Object... parameters) {
    return query(query, Database.each(reader), parameters);
  }

  public List<String> texts(String query, @Nullable Object... parameters) {
    return list(query, row -> row.getString(1), parameters);
  }

  public <T> T prepared(
      String statement, @Nullable Object[] parameters, Call<PreparedStatement, T> call) {
    return run(
        statement,
        () -> connection.prepareStatement(statement),
        prepared -> {
          for (int i = 0; i < parameters.length; i++) {
            Object value = parameters[i];
            prepared.setObject(
                i + 1,
                value instanceof Instant moment
                    ? LocalDateTime.ofInstant(moment, ZoneOffset.UTC)
                    : value);
          }
          return call.on(prepared);
        });
  }

  /** For text in which a question mark is no parameter. The call must run it. */
  public <T> T plain(String text, Call<Statement, T> call) {
    return run(text, connection::createStatement, call);
  }

  private <S extends Statement, T> T run(String text, Opener<S> opener, Call<S, T> call) {
    long start = System.nanoTime();
    try (S statement = opener.open()) {
      running = null;
      if (!text.startsWith("rollback")) {
        running = statement;
        requireNotCancelled();
      }
      T result = call.on(statement);
      listener.accept(new Database.Executed(text, Duration.ofNanos(System.nanoTime() - start)));
      return result;
    } catch (SQLException e) {
      throw new DatabaseFailure(e, text);
    }
  }

  /** Does all of the work or none of it. Inside another transaction, it is part of that. */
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

  /** Makes all that follows one transaction on one snapshot, which is never committed. */
  public void freeze() {
    try {
      connection.setAutoCommit(false);
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      inTransaction = true;
    } catch (SQLException e) {
      throw new DatabaseFailure(e, "begin");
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
