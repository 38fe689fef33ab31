package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Link;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.sql.Channel;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.SqlColumn;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoDriver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One session with Trino. It starts with its first statement, as many commands need only the
 * ledger.
 */
final class Coordinator implements AutoCloseable {

  /** The codes with which Trino blames a query, but for those of a cancelled or forbidden one. */
  private static final int FIRST_OBJECTION = 5;

  private static final int LAST_OBJECTION = 0xFFFF;
  private static final int SYNTAX_ERROR = 1;

  private static final Pattern NULL_SAFE = Pattern.compile("(?i)distinct\\s+from");

  private final WarehouseSettings.Trino settings;
  private final String schema;
  private volatile Consumer<Database.Executed> listener = executed -> {};
  private volatile @Nullable Channel channel;
  private volatile boolean isCancelled;
  private final Errands errands = new Errands(this::forErrands);
  private @Nullable TrinoConnection connection;

  Coordinator(WarehouseSettings.Trino settings, String schema) {
    this.settings = settings;
    this.schema = schema;
  }

  /** A session of its own, for another thread or for a user's settings. */
  Coordinator another() {
    return new Coordinator(settings, schema);
  }

  private Coordinator forErrands() {
    Coordinator session = another();
    session.onStatement(executed -> listener.accept(executed));
    return session;
  }

  Errands errands() {
    return errands;
  }

  String catalog() {
    return quote(settings.catalog());
  }

  private Channel channel() {
    Channel open = channel;
    if (open == null) {
      connection = connect();
      open = new Channel(connection);
      open.onStatement(executed ->
          listener.accept(
              new Database.Executed(
                  "/* Trino */ " + withoutRows(executed.sql()), executed.time())));
      channel = open;
      if (isCancelled) {
        open.cancel();
      }
    }
    return open;
  }

  /**
   * A statement without the rows that {@link Ferry#inText} has written into it, which no log may
   * keep.
   */
  private static String withoutRows(String statement) {
    return statement
        .replaceAll("\\(values (?:'[^']*+'|[^'v]++)*+v \\(", "(values ...) v (")
        .replaceAll("split\\('[-\\d,]++'", "split('...'");
  }

  private TrinoConnection connect() {
    Link link = settings.link();
    try {
      TrinoConnection connection =
          requireNonNull(new TrinoDriver().connect(link.url(), link.driverSettings()))
              .unwrap(TrinoConnection.class);
      connection.setSchema(schema.toLowerCase(Locale.ROOT));
      connection.setTimeZoneId("UTC");
      connection.setLocale(Locale.US);
      connection.setClientInfo("ApplicationName", "starwright");
      // Counting distinct values adds to each write, and most tables last for one load.
      connection.setSessionProperty(
          settings.catalog() + ".collect_extended_statistics_on_write", "false");
      return connection;
    } catch (SQLException e) {
      throw unreachable(e);
    }
  }

  private LoadFailure unreachable(Throwable cause) {
    Link link = settings.link();
    return new LoadFailure(
        "The warehouse "
            + link
            + " cannot be reached: "
            + link.scrub(String.valueOf(cause.getMessage()).replace(link.url(), "its url")));
  }

  void onStatement(Consumer<Database.Executed> listener) {
    this.listener = listener;
  }

  /** Does some work with another catalog and schema, or none, for the names that lack them. */
  <T> T within(@Nullable String otherCatalog, @Nullable String otherSchema, Supplier<T> work) {
    use(otherCatalog, otherSchema);
    try {
      return work.get();
    } finally {
      use(settings.catalog(), schema.toLowerCase(Locale.ROOT));
    }
  }

  private void use(@Nullable String sessionCatalog, @Nullable String sessionSchema) {
    channel();
    try {
      requireNonNull(connection).setCatalog(sessionCatalog);
      connection.setSchema(sessionSchema);
    } catch (SQLException e) {
      throw unreachable(e);
    }
  }

  void note(String remark) {
    listener.accept(new Database.Executed("-- " + remark, Duration.ZERO));
  }

  /** Runs a statement, and returns how many rows it changed. */
  long execute(String statement) {
    return run(
        statement,
        open -> {
          if (!open.execute(statement)) {
            return open.getLargeUpdateCount();
          }
          try (ResultSet result = open.getResultSet()) {
            Database.each(row -> true).read(result);
          }
          return 0L;
        });
  }

  <T> T query(String query, Database.RowReader<T> reader) {
    return run(
        query,
        open -> {
          try (ResultSet result = open.executeQuery(query)) {
            return reader.read(result);
          }
        });
  }

  List<String> texts(String query) {
    return query(query, Database.each(row -> row.getString(1)));
  }

  /** The columns that a query would give. It is not run. */
  List<SqlColumn> describe(String query) {
    execute("prepare described from " + query);
    try {
      return query(
          "describe output described",
          Database.each(
              row -> Types.fromTrino(row.getString("Column Name"), row.getString("Type"))));
    } finally {
      // The text would go along with every later request.
      execute("deallocate prepare described");
    }
  }

  private <T> T run(String text, Channel.Call<Statement, T> call) {
    errands.awaitFor(text);
    return channel()
        .plain(
            text,
            statement -> {
              try {
                // With dynamic filters, a join in Trino 476 loses the pairs that are equal in being
                // null.
                requireNonNull(connection)
                    .setSessionProperty(
                        "enable_dynamic_filtering",
                        String.valueOf(!NULL_SAFE.matcher(text).find()));
                return call.on(statement);
              } catch (SQLException e) {
                throw new SQLException(messageOf(e), e.getSQLState(), e.getErrorCode(), e);
              }
            });
  }

  /** A line and column of generated SQL would only mislead. */
  private String messageOf(SQLException failure) {
    String message =
        String.valueOf(failure.getMessage())
            .replaceFirst("^Query failed \\(#\\w+\\): (line \\d+:\\d+: )?", "");
    return failure.getErrorCode() == 0 && message.startsWith("Error executing query")
        ? requireNonNull(unreachable(requireNonNullElse(failure.getCause(), failure)).getMessage())
        : message;
  }

  /** Whether Trino has failed over what a query says, so that another engine may well run it. */
  static boolean isObjection(DatabaseFailure failure) {
    int code = failure.vendorCode();
    return code == SYNTAX_ERROR || (code >= FIRST_OBJECTION && code <= LAST_OBJECTION);
  }

  void cancel() {
    isCancelled = true;
    Optional.ofNullable(channel).ifPresent(Channel::cancel);
    errands.sessions().forEach(Coordinator::cancel);
  }

  void resume() {
    isCancelled = false;
    Optional.ofNullable(channel).ifPresent(Channel::resume);
    errands.sessions().forEach(Coordinator::resume);
  }

  @Override
  public void close() {
    errands.close();
    Optional.ofNullable(channel).ifPresent(Channel::close);
  }
}
