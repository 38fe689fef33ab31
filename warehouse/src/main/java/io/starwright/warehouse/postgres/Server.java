package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Link;
import io.starwright.warehouse.sql.Channel;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.SqlColumn;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/** One connection to PostgreSQL, and the bulk ways in and out of it. */
final class Server implements AutoCloseable {

  static {
    DriverLog.silence();
  }

  private final PGConnection connection;
  private final Channel channel;
  private volatile boolean isCopying;
  private final Pipeline pipeline = new Pipeline();
  private final Queue<ByteBuffer> spareBuffers = new ConcurrentLinkedQueue<>();
  private final Set<String> schemas = new HashSet<>();
  private @Nullable CopyIn copy;

  private final List<String> settings = new ArrayList<>();

  private Server(Connection connection) throws SQLException {
    this.connection = connection.unwrap(PGConnection.class);
    this.channel = new Channel(connection);
  }

  /** What the generated SQL relies on, whatever the database's defaults are. */
  private static String usualSettings(String schema, Duration patience) {
    return sql("""
    set timezone = 'UTC'; set standard_conforming_strings = on; set search_path = {schema}, public;
    set statement_timeout = 0; set idle_in_transaction_session_timeout = 0; set lock_timeout = {patience};
    set default_transaction_isolation = 'read committed'; set jit = off; set work_mem = '128MB';
    set maintenance_work_mem = '256MB'; set temp_buffers = '128MB'; set extra_float_digits = 3
    """)
        .with("schema", quote(schema))
        .with("patience", Math.min(Integer.MAX_VALUE, Math.max(1000, patience.toMillis())))
        .text();
  }

  static Server connect(Link link, String schema) {
    return connect(link, schema, Lease.Use.ANY);
  }

  static Server connect(Link link, String schema, Lease.Use use) {
    Properties options = link.driverSettings();
    options.putAll(
        Map.of(
            "ApplicationName", "Starwright",
            "tcpKeepAlive", "true",
            "loginTimeout", String.valueOf(Math.max(10, link.timeout().toSeconds())),

            // A statement is rarely run twice, and a kept plan would outlive the tables that are
            // exchanged.
            "prepareThreshold", "0"));
    Server server;
    try {
      Connection connection = Lease.connect(link.url(), options, use);
      if (connection == null) {
        throw new SQLException("that is no URL of a PostgreSQL database");
      }
      server = new Server(connection);
    } catch (SQLException e) {
      throw new LoadFailure(
          "The warehouse "
              + link
              + " cannot be opened: "
              + link.explain(String.valueOf(e.getMessage()).replace(link.url(), "its url")));
    }
    try {
      server.configure(usualSettings(schema, link.timeout()));

      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  /**
   * Makes all that follows one transaction that is never committed, whose results come in pieces.
   * The server computes those on one core.
   */
  void freeze() {
    channel.freeze();
    try {
      connection.setDefaultFetchSize(10_000);
    } catch (SQLException e) {
      throw new DatabaseFailure(e, "begin");
    }
  }

  /** Runs statements that make settings, now and after each {@link #reset}. */
  void configure(String statements) {
    settings.add(statements);
    script(statements);
  }

  void reset() {
    script("reset role; reset all; " + String.join("; ", settings));
  }

  /** The connection, once it has done all that was put off. */
  Channel channel() {
    settle();
    return channel;
  }

  void settle() {
    try {
      pipeline.await();
    } catch (RuntimeException e) {
      abandon();
      throw e;
    }
  }

  /**
   * Runs statements without waiting for them. If they fail, so does whatever next needs the
   * connection.
   */
  void later(String script) {
    pipeline.add(0, () -> run(script));
  }

  /**
   * Waits for what was put off, whatever comes of it, and ends a {@code COPY} that was left
   * unfinished.
   */
  void abandon() {
    try {
      pipeline.await();
    } catch (LoadFailure moot) {
      // The caller has a failure of its own to report.
    }
    try {
      if (copy != null && copy.isActive()) {
        copy.cancelCopy();
      }
    } catch (SQLException broken) {
      // The next statement fails too.
    }
    schemas.clear();
    isCopying = false;
  }

  long execute(String statement, @Nullable Object... parameters) {
    return channel().execute(statement, parameters);
  }

  List<String> texts(String query, @Nullable Object... parameters) {
    return channel().texts(query, parameters);
  }

  <T> List<T> list(String query, Database.RowReader<T> reader, @Nullable Object... parameters) {
    return channel().list(query, reader, parameters);
  }

  /** Runs any number of statements, just as they are written. */
  void script(String script) {
    settle();
    run(script);
  }

  private void run(String script) {
    channel.plain(
        script,
        statement -> {
          statement.setEscapeProcessing(false);
          return statement.execute(script);
        });
  }

  void createSchema(String schema) {
    if (!schemas.add(schema)) {
      return;
    }
    // Even with "if not exists", the statement takes a right that an existing schema does not call
    // for.
    if (texts("select 1 from pg_namespace where nspname = ?", schema).isEmpty()) {
      execute("create schema " + quote(schema));
    }
  }

  /**
   * Takes statistics from a sample of about so many rows, unless autovacuum is at the table and so
   * sees to that.
   */
  void sample(String table, int rows) {
    script(
        "set default_statistics_target = "
            + rows / 300
            + "; analyze (skip_locked) "
            + table
            + "; reset default_statistics_target");
  }

  /** Takes rough statistics, which do for a table that no user queries. */
  void sample(String table) {
    sample(table, 1500);
  }

  List<SqlColumn> describe(String query) {
    return channel()
        .query(
            "select * from (" + query + "\n) described limit 0",
            result -> {
              List<SqlColumn> columns = new ArrayList<>();
              for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                columns.add(Types.fromServer(result.getMetaData(), i));
              }
              return columns;
            });
  }

  /**
   * Adds some columns of a query in DuckDB to a table, and returns how many rows they have. The
   * server takes them in {@link #later}.
   */
  long copyIn(String table, List<SqlColumn> columns, DuckDbDatabase workArea, String query) {
    String statement =
        "copy " + table + " (" + names(SqlColumn.namesOf(columns)) + ") from stdin (format binary)";
    try {
      later(
          statement,
          0,
          () -> {
            isCopying = true;
            copy = connection.getCopyAPI().copyIn(statement);
          });
      long rows =
          Upload.run(
              workArea,
              query,
              columns,
              new Upload.Sink() {
                @Override
                public ByteBuffer borrow(int length) {
                  ByteBuffer spare = spareBuffers.poll();
                  return ( // A far larger one would take up room in the pipeline for nothing.
                      spare != null && spare.capacity() >= length && spare.capacity() / 2 <= length
                          ? spare
                          : ByteBuffer.allocate(length + length / 8))
                      .clear()
                      .limit(length);
                }

                @Override
                public void send(ByteBuffer bytes) {
                  later(
                      statement,
                      bytes.capacity(),
                      () -> {
                        requireNonNull(copy)
                            .writeToCopy(bytes.array(), bytes.arrayOffset(), bytes.limit());
                        spareBuffers.add(bytes);
                      });
                }
              });
      pipeline.add(
          0,
          () -> {
            // A trigger can drop rows without a word.
            long taken = copying(statement, _ -> requireNonNull(copy).endCopy());
            if (taken != rows) {
              throw new LoadFailure(
                  rows + " rows were sent to " + table + ", and the server took " + taken + ".");
            }
          });
      return rows;
    } catch (RuntimeException | Error e) {
      abandon();
      throw e;
    }
  }

  private interface Step {
    void run() throws SQLException;
  }

  private void later(String statement, int bytes, Step step) {
    pipeline.add(
        bytes,
        () -> {
          channel.requireNotCancelled();
          try {
            step.run();
          } catch (SQLException e) {
            throw new DatabaseFailure(e, statement);
          }
        });
  }

  /** Writes the result of a query to a file as CSV, and returns the length of its longest row. */
  int copyOut(String query, Path file) {
    String statement = "copy (" + query + "\n) to stdout (format csv)";
    settle();
    return copying(
        statement,
        _ -> {
          int longest = 0;
          try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
            CopyOut rows = connection.getCopyAPI().copyOut(statement);
            for (byte[] row = rows.readFromCopy(); row != null; row = rows.readFromCopy()) {
              out.write(row);
              longest = Math.max(longest, row.length);
            }
          } catch (IOException e) {
            // The connection can do nothing else until all the rows have come.
            close();
            throw new UncheckedIOException(e);
          }
          return longest;
        });
  }

  private <T> T copying(String statement, Channel.Call<Statement, T> call) {
    isCopying = true;
    try {
      return channel.plain(statement, call);
    } finally {
      isCopying = false;
    }
  }

  void cancel() {
    channel.cancel();
    if (isCopying) {
      try {
        connection.cancelQuery();
      } catch (SQLException unreachable) {
        // The next statement is refused instead.
      }
    }
  }

  @Override
  public void close() {
    pipeline.close();
    channel.close();
  }
}
