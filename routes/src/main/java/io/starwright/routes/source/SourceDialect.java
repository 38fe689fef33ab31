package io.starwright.routes.source;

import io.starwright.config.model.ConsoleSettings;
import io.starwright.config.model.Link;
import io.starwright.routes.format.RowWriter;
import io.starwright.warehouse.postgres.DriverLog;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What differs between the databases that rows are read from. */
enum SourceDialect {
  POSTGRESQL("jdbc:postgresql:") {
    @Override
    Map<String, String> options(Link link) {
      return Map.of(
          "connectTimeout",
          String.valueOf(link.timeout().toSeconds()),
          "socketTimeout",
          String.valueOf(link.timeout().toSeconds()),
          "ApplicationName",
          "Starwright",
          "binaryTransfer",
          "false");
    }

    @Override
    void prepare(Statement session) throws SQLException {
      session.execute("set time zone 'UTC'");
      // With this on, a scan starts wherever another has got to, and an unchanged table looks
      // changed.
      session.execute("set synchronize_seqscans = off");
      // A database may be set to round doubles to 15 digits.
      session.execute("set extra_float_digits = 3");
    }

    // It sees other roles' transactions only with the right pg_read_all_stats.
    @Override
    Optional<Instant> oldestTransaction(Statement session) throws SQLException {
      try (ResultSet row =
          session.executeQuery(
              "select min(xact_start) from pg_stat_activity where datname = current_database() and"
                  + " backend_type = 'client backend'")) {
        return row.next()
            ? Optional.ofNullable(row.getObject(1, OffsetDateTime.class))
                .map(OffsetDateTime::toInstant)
            : Optional.empty();
      }
    }
  },

  MARIADB("jdbc:mariadb:", "jdbc:mysql:") {
    @Override
    Map<String, String> options(Link link) {
      // Left to its defaults, the driver lets a server ask for this machine's files, and reads any
      // small integer as true.
      Map<String, String> options =
          new HashMap<>(
              Map.of(
                  "connectTimeout",
                  String.valueOf(link.timeout().toMillis()),
                  "socketTimeout",
                  String.valueOf(link.timeout().toMillis()),
                  "allowLocalInfile",
                  "false",
                  "tinyInt1isBit",
                  "false",
                  "yearIsDateType",
                  "false"));
      // The driver insists on TLS, which a server on this machine seldom has, and has no need of.
      if (ConsoleSettings.isLoopback(
          link.url().replaceFirst("^jdbc:\\w+://([^/:?,]+)(:\\d+)?([/?].*)?$", "$1"))) {
        options.put("sslMode", "disable");
      }
      return options;
    }

    @Override
    void prepare(Statement session) throws SQLException {
      session.execute("set time_zone = '+00:00'");
    }

    // The server's text of a FLOAT has only six digits, and the driver takes the day 0 for the last
    // of the month before.
    @Override
    Optional<Detour> detourFor(String column, String typeName) {
      return switch (typeName.toUpperCase(Locale.ROOT).replace(" UNSIGNED", "")) {
        case "FLOAT" ->
            Optional.of(
                new Detour(
                    column + " + 0e0",
                    text ->
                        plain(String.valueOf((float) Double.parseDouble(text)))
                            .replaceFirst("\\.0$", "")));
        case "DATETIME" ->
            Optional.of(
                new Detour(
                    "cast(" + column + " as char)",
                    text -> text.startsWith("0000-00-00") ? "" : withoutTrailingZeros(text)));
        default -> Optional.empty();
      };
    }

    // A TIMESTAMP is an instant, which the session shows in UTC. A DATETIME has no zone. The
    // driver's own text of either passes through the machine's zone, which may lack the hour.
    @Override
    Cell cell(ResultSetMetaData columns, int index) throws SQLException {
      if (columns.getColumnTypeName(index).equalsIgnoreCase("BIT")
          && columns.getPrecision(index) > 1) {
        return row ->
            Optional.ofNullable(row.getBytes(index))
                .map(bits -> new BigInteger(1, bits).toString())
                .orElse(null);
      }
      if (columns.getColumnType(index) != Types.TIMESTAMP) {
        return super.cell(columns, index);
      }
      String zone = columns.getColumnTypeName(index).equalsIgnoreCase("TIMESTAMP") ? "Z" : "";
      GregorianCalendar utc = GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
      return row ->
          Optional.ofNullable(row.getTimestamp(index, utc))
              .map(
                  time -> literal(LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC)) + zone)
              .orElse(null);
    }
  },

  SQLITE("jdbc:sqlite:") {
    @Override
    Map<String, String> options(Link link) {
      // Opening it to read only also keeps a mistyped name from making an empty database.
      return Map.of(
          "open_mode",
          "1",
          "busy_timeout",
          String.valueOf(Math.min(Integer.MAX_VALUE, link.timeout().toMillis())));
    }

    @Override
    String address(String url, Path folder) {
      String file = url.substring("jdbc:sqlite:".length());
      return file.startsWith("file:") ? url : "jdbc:sqlite:" + folder.resolve(file);
    }

    // Each value has a type of its own, whatever its column declares.
    @Override
    Cell cell(ResultSetMetaData columns, int index) {
      return row -> {
        Object value = row.getObject(index);
        return value instanceof byte[] bytes
            ? HexFormat.of().formatHex(bytes)
            : value instanceof Double number
                ? plain(number.toString())
                : Objects.toString(value, null);
      };
    }

    // In a column of text, 10000 comes before 9999. Only texts are at or after the empty one, which
    // an index can tell.
    @Override
    String notBelow(String column, String id) {
      return "(%1$s >= %2$s or (%1$s >= '' and cast(%1$s as numeric) >= %2$s))"
          .formatted(column, id);
    }

    @Override
    String highest(String column) {
      return "max(case when %1$s glob '[0-9]*' and %1$s not glob '*[^0-9]*' then cast(%1$s as numeric) else %1$s end)"
          .formatted(column);
    }

    // A time is text, in any of several spellings. One that SQLite cannot read is always brought.
    @Override
    String notBefore(String column, LocalDateTime time) {
      return "coalesce(julianday(" + column + ") >= julianday('" + literal(time) + "'), true)";
    }
  },

  TRINO("jdbc:trino:") {
    @Override
    void prepare(Statement session) throws SQLException {
      session.execute("set time zone 'UTC'");
    }

    // The driver's own text of a time has a zone's name, and all the zeros of its precision.
    @Override
    Cell cell(ResultSetMetaData columns, int index) throws SQLException {
      return switch (columns.getColumnType(index)) {
        case Types.TIMESTAMP ->
            row ->
                Optional.ofNullable(row.getString(index))
                    .map(SourceDialect::withoutTrailingZeros)
                    .orElse(null);
        case Types.TIMESTAMP_WITH_TIMEZONE ->
            row ->
                Optional.ofNullable(row.getObject(index, ZonedDateTime.class))
                    .map(time ->
                        DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                            time.withZoneSameInstant(ZoneOffset.UTC)))
                    .orElse(null);
        default -> super.cell(columns, index);
      };
    }

    // A longer one overflows the stack of its analyzer.
    @Override
    int longestUnion() {
      return 50;
    }

    @Override
    String notBefore(String column, LocalDateTime time) {
      return column + " >= timestamp '" + literal(time) + "'";
    }
  },

  OTHER {
    // How another driver spells a time is not known.
    @Override
    Cell cell(ResultSetMetaData columns, int index) throws SQLException {
      return switch (columns.getColumnType(index)) {
        case Types.TIMESTAMP ->
            row ->
                Optional.ofNullable(row.getObject(index, LocalDateTime.class))
                    .map(SourceDialect::literal)
                    .orElse(null);
        case Types.TIMESTAMP_WITH_TIMEZONE ->
            row ->
                Optional.ofNullable(row.getObject(index, OffsetDateTime.class))
                    .map(DateTimeFormatter.ISO_OFFSET_DATE_TIME::format)
                    .orElse(null);
        case Types.DATE -> row -> Objects.toString(row.getObject(index, LocalDate.class), null);
        default -> super.cell(columns, index);
      };
    }

    // Nor is the zone in which its session takes a time, which may be any on earth.
    @Override
    Duration zoneDoubt() {
      return Duration.ofHours(14);
    }
  };

  /** Gives one column's value as text. */
  @FunctionalInterface
  interface Cell {
    @Nullable String of(ResultSet row) throws SQLException;
  }

  /**
   * The way to a column whose values would change if they were simply selected: an expression, and
   * what to do with its text.
   */
  record Detour(String selected, UnaryOperator<String> text) {}

  static {
    DriverLog.silence();
  }

  private final String prefixes;

  SourceDialect(String... prefixes) {
    this.prefixes = String.join("|", prefixes);
  }

  static SourceDialect of(String url) {
    return Stream.of(values())
        .filter(dialect -> dialect == OTHER || url.matches("(?s)(" + dialect.prefixes + ").*"))
        .findFirst()
        .orElseThrow();
  }

  Map<String, String> options(Link link) {
    return link.url().startsWith("jdbc:duckdb:")
        ? Map.of(
            "autoinstall_known_extensions",
            "false",
            "duckdb.read_only",
            "true",
            "jdbc_stream_results",
            "true")
        : Map.of();
  }

  String address(String url, Path folder) {
    return url;
  }

  void prepare(Statement session) throws SQLException {}

  /**
   * Starts a read-only transaction, and returns the moment before which it sees every transaction
   * that began.
   */
  Instant begin(Connection connection, Link link) throws SQLException {
    Instant now = Instant.now();
    Instant settled;
    // This is asked before the snapshot begins, or a transaction could commit between the two and
    // be seen by neither.
    try (Statement session = connection.createStatement()) {
      prepare(session);
      settled = oldestTransaction(session).filter(now::isAfter).orElse(now);
    }
    // Trino has no snapshot that spans queries, and ends a transaction whose query is left unread.
    if (this == TRINO) {
      return settled;
    }
    if (this != SQLITE) {
      restrict(connection, link);
    }
    connection.setAutoCommit(false);
    return settled;
  }

  /** Ends what {@link #begin} has started. */
  static void end(Connection connection) throws SQLException {
    if (!connection.isClosed() && !connection.getAutoCommit()) {
      connection.rollback();
    }
  }

  /** How many parts a union may have. This is SQLite's limit. */
  int longestUnion() {
    return 500;
  }

  private void restrict(Connection connection, Link link) throws SQLException {
    for (int level :
        List.of(Connection.TRANSACTION_REPEATABLE_READ, Connection.TRANSACTION_SERIALIZABLE)) {
      if (connection.getMetaData().supportsTransactionIsolationLevel(level)) {
        if (connection.getTransactionIsolation() != level) {
          connection.setTransactionIsolation(level);
        }
        break;
      }
    }
    connection.setReadOnly(true);
    try {
      if (this == OTHER) {
        connection.setNetworkTimeout(
            Runnable::run, (int) Math.min(Integer.MAX_VALUE, link.timeout().toMillis()));
      }
    } catch (SQLFeatureNotSupportedException noNetwork) {
      // Such a driver's time-out can only be set in its url.
    }
  }

  static String quote(Connection connection, String identifier) throws SQLException {
    return quoting(connection).apply(identifier);
  }

  static UnaryOperator<String> quoting(Connection connection) throws SQLException {
    String mark = connection.getMetaData().getIdentifierQuoteString().strip();
    return identifier ->
        mark.isEmpty() ? identifier : mark + identifier.replace(mark, mark + mark) + mark;
  }

  /** When the oldest transaction began that may yet commit rows, if the database tells. */
  Optional<Instant> oldestTransaction(Statement session) throws SQLException {
    return Optional.empty();
  }

  Cell cell(ResultSetMetaData columns, int index) throws SQLException {
    return switch (columns.getColumnType(index)) {
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          row ->
              Optional.ofNullable(row.getBytes(index)).map(HexFormat.of()::formatHex).orElse(null);
      case Types.BOOLEAN, Types.BIT ->
          columns.getPrecision(index) > 1
              ? row -> row.getString(index)
              : row -> row.getObject(index) == null ? null : String.valueOf(row.getBoolean(index));
      case Types.DECIMAL, Types.NUMERIC, Types.DOUBLE, Types.FLOAT, Types.REAL ->
          row -> Optional.ofNullable(row.getString(index)).map(SourceDialect::plain).orElse(null);
      default -> row -> row.getString(index);
    };
  }

  Optional<Detour> detourFor(String column, String typeName) {
    return Optional.empty();
  }

  private static String withoutTrailingZeros(String time) {
    return time.indexOf('.') < 0 ? time : time.replaceFirst("(\\.\\d*[1-9])0+$|\\.0+$", "$1");
  }

  /** The condition that a column's id is at or above another. */
  String notBelow(String column, String id) {
    return column + " >= " + id;
  }

  String highest(String column) {
    return "max(" + column + ")";
  }

  /** A number's text without an exponent. What is no number, such as NaN, stays as it is. */
  static String plain(String number) {
    return (number.indexOf('e') >= 0 || number.indexOf('E') >= 0)
            && number.matches("-?[\\d.]+[eE][-+]?\\d{1,4}")
        ? RowWriter.plain(new BigDecimal(number))
        : number;
  }

  /** The condition that a column's time is at or after another. */
  String notBefore(String column, LocalDateTime time) {
    return column + " >= {ts '" + literal(time) + "'}";
  }

  /** How far off a bound in UTC may be taken. */
  Duration zoneDoubt() {
    return Duration.ZERO;
  }

  static String literal(LocalDateTime time) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
  }

  Connection connect(Link link, Path projectFolder) throws SQLException {
    Properties settings = new Properties();
    settings.putAll(options(link));
    settings.putAll(link.driverSettings());
    return Drivers.forUrl(link.url(), projectFolder)
        .connect(address(link.url(), projectFolder), settings);
  }
}
