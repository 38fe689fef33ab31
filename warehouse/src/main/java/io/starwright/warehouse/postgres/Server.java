package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Link;
import io.starwright.warehouse.sql.Channel;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.SqlColumn;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** One connection to PostgreSQL, and the bulk ways in and out of it. */
final class Server implements AutoCloseable {

  static {
    DriverLog.silence();
  }

  private final PGConnection connection;
  private final Channel channel;
  private volatile boolean isCopying;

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
    set maintenance_work_mem = '256MB'; set temp_buffers = '128MB'
    """)
        .with("schema", quote(schema))
        .with("patience", Math.min(Integer.MAX_VALUE, Math.max(1000, patience.toMillis())))
        .text();
  }

  static Server connect(Link link, String schema) {
    Properties options = link.account();
    options.putAll(
        Map.of(
            "ApplicationName", "Starwright",
            "tcpKeepAlive", "true",
            "loginTimeout", String.valueOf(Math.max(10, link.timeout().toSeconds())),
            "defaultRowFetchSize", "10000",
            // A statement is rarely run twice, and a kept plan would outlive the tables that are
            // exchanged.
            "prepareThreshold", "0"));
    Server server;
    try {
      Connection connection = new Driver().connect(link.url(), options);
      if (connection == null) {
        throw new SQLException("that is no URL of a PostgreSQL database");
      }
      server = new Server(connection);
    } catch (SQLException e) {
      throw new LoadFailure(
          "The warehouse "
              + link
              + " cannot be opened: "
              + link.scrub(String.valueOf(e.getMessage()).replace(link.url(), "its url")));
    }
    try {
      server.configure(usualSettings(schema, link.timeout()));
      
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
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

  Channel channel() {
    return channel;
  }

  long execute(String statement, @Nullable Object... parameters) {
    return channel.execute(statement, parameters);
  }

  List<String> texts(String query, @Nullable Object... parameters) {
    return channel.texts(query, parameters);
  }

  <T> List<T> list(String query, Database.RowReader<T> reader, @Nullable Object... parameters) {
    return channel.list(query, reader, parameters);
  }

  /** Runs any number of statements, just as they are written. */
  void script(String script) {
    channel.plain(
        script,
        statement -> {
          statement.setEscapeProcessing(false);
          return statement.execute(script);
        });
  }

  void createSchema(String schema) {
    // Even with "if not exists", the statement takes a right that an existing schema does not call
    // for.
    if (texts("select 1 from pg_namespace where nspname = ?", schema).isEmpty()) {
      execute("create schema " + quote(schema));
    }
  }

  /** Takes rough statistics, which do for a table that no user queries. */
  void sample(String table) {
    script(
        "set default_statistics_target = 5; analyze "
            + table
            + "; reset default_statistics_target");
  }

  List<SqlColumn> describe(String query) {
    return channel.query(
        "select * from (" + query + "\n) described limit 0",
        result -> {
          List<SqlColumn> columns = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            columns.add(Types.fromServer(result.getMetaData(), i));
          }
          return columns;
        });
  }

  /** Adds the result of a query in DuckDB to a table, and returns how many rows it has. */
  long copyIn(String table, List<SqlColumn> columns, DuckDbDatabase workArea, String query) {
    String copy = "copy " + table + " from stdin (format binary)";
    return copying(
        copy, statement -> Upload.run(workArea, query, connection.getCopyAPI(), copy, columns));
  }

  /** Writes the result of a query to a file as CSV, and returns the length of its longest row. */
  int copyOut(String query, Path file) {
    String copy = "copy (" + query + "\n) to stdout (format csv)";
    return copying(
        copy,
        statement -> {
          int longest = 0;
          try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
            CopyOut rows = connection.getCopyAPI().copyOut(copy);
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

  private <T> T copying(String copy, Channel.Call<Statement, T> call) {
    isCopying = true;
    try {
      return channel.plain(copy, call);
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
    channel.close();
  }
}
