package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.quote;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/**
 * An embedded DuckDB, whose work area is its temporary tables. If it has a warehouse attached,
 * nothing ever needs to move.
 */
public final class DuckDbDatabase implements Database {

  /** What the name of each work table starts with. No table or column of a model can. */
  public static final String WORK_MARK = "#";

  /** Takes some thousand rows of a result. */
  @FunctionalInterface
  public interface ChunkReader {
    void read(DuckDBDataChunkReader chunk) throws SQLException;
  }

  /** Hands over rows one by one. */
  @FunctionalInterface
  public interface RowSource {
    void into(RowSink rows) throws SQLException;
  }

  /** Takes a row, which it does not keep. */
  @FunctionalInterface
  public interface RowSink {
    void add(List<? extends @Nullable Object> row) throws SQLException;
  }

  private final DuckDBConnection connection;
  private final Channel channel;
  private int workTables;

  DuckDbDatabase(DuckDBConnection connection) {
    this.connection = connection;
    this.channel = new Channel(connection);
  }

  @Override
  public DuckDbDatabase workArea() {
    return this;
  }

  @Override
  public Catalog catalog() {
    return new DuckDbCatalog(this);
  }

  @Override
  public void onStatement(Consumer<Executed> listener) {
    channel.onStatement(listener);
  }

  @Override
  public void cancel() {
    channel.cancel();
  }

  @Override
  public void resume() {
    channel.resume();
  }

  @Override
  public long execute(String statement, @Nullable Object... parameters) {
    return channel.execute(statement, parameters);
  }

  @Override
  public void runScript(String script) {
    channel.plain(script, statement -> statement.execute(script));
  }

  @Override
  public <T> T query(String query, RowReader<T> reader, @Nullable Object... parameters) {
    return channel.query(query, reader, parameters);
  }

  /** Hands over a query's result as vectors, which is many times quicker than by rows. */
  public void stream(String query, ChunkReader reader) {
    // The driver ends a result that fails midway as if it were complete. Only its transaction
    // tells.
    channel.inTransaction(() -> {
      streamUnchecked(query, reader);
      try {
        return number("select 1");
      } catch (DatabaseFailure aborted) {
        channel.execute("rollback");
        channel.execute("begin");
        // Read by rows, it fails with its cause. The transaction is lost either way.
        query(query, Database.each(_ -> true));
        throw new LoadFailure(
            "A query of the work area failed midway, perhaps for lack of memory or disk space.",
            aborted);
      }
    });
  }

  private void streamUnchecked(String query, ChunkReader reader) {
    channel.prepared(
        query,
        new Object[0],
        prepared -> {
          try (DuckDBChunkedResult result =
              prepared.unwrap(DuckDBPreparedStatement.class).query()) {
            while (result.nextChunk()) {
              channel.requireNotCancelled();
              reader.read(result.chunk());
            }
          }
          return this;
        });
  }

  @Override
  public List<SqlColumn> describe(String query) {
    return list("describe " + query, row -> column(row.getString(1), row.getString(2)));
  }

  /** The same for a statement of any kind, such as one that describes a table itself. */
  List<SqlColumn> columnsOf(String query) {
    return channel.prepared(
        query,
        new Object[0],
        prepared -> {
          ResultSetMetaData result = prepared.getMetaData();
          List<SqlColumn> columns = new ArrayList<>();
          for (int i = 1; i <= result.getColumnCount(); i++) {
            columns.add(column(result.getColumnLabel(i), result.getColumnTypeName(i)));
          }
          return columns;
        });
  }

  static SqlColumn column(String name, String type) {
    return new SqlColumn(name, type.equals("DOUBLE") ? SqlColumn.DOUBLE : type);
  }

  @Override
  public List<SqlColumn> describeInWarehouse(String query) {
    return describe(query);
  }

  @Override
  public Rows work(String purpose, String query) {
    String name = quote(nextName(purpose));
    execute("create temporary table " + name + " as\n" + query);
    return new Rows(name, count(name));
  }

  @Override
  public Rows workInWarehouse(String purpose, String query) {
    return work(purpose, query);
  }

  @Override
  public Rows extend(Rows table, String query) {
    return new Rows(
        table.relation(), table.count() + execute("insert into " + table + "\n" + query));
  }

  @Override
  public Rows upload(
      String purpose,
      List<SqlColumn> columns,
      Iterable<? extends List<? extends @Nullable Object>> rows) {
    return receive(
        purpose,
        columns,
        sink -> {
          for (List<? extends @Nullable Object> row : rows) {
            sink.add(row);
          }
        });
  }

  /** {@link #upload} for rows that come from another database as they are read. */
  public Rows receive(String purpose, List<SqlColumn> columns, RowSource rows) {
    String name = nextName(purpose);
    execute(
        "create temporary table "
            + quote(name)
            + " ("
            + Sql.each(columns, SqlColumn::definition)
            + ")");
    AtomicLong count = new AtomicLong();
    try (DuckDBAppender appender = connection.createAppender("temp", "main", name)) {
      rows.into(row -> {
        appender.beginRow();
        for (Object value : row) {
          append(appender, value);
        }
        appender.endRow();
        count.incrementAndGet();
      });
    } catch (SQLException e) {
      throw new DatabaseFailure(e, "append to " + name);
    }
    return new Rows(quote(name), count.get());
  }

  private static void append(DuckDBAppender appender, @Nullable Object value) throws SQLException {
    switch (value) {
      case Integer number -> appender.append(number);
      case Long number -> appender.append(number);
      case Double number -> appender.append(number);
      case Boolean flag -> appender.append(flag);
      case Instant moment -> appender.append(LocalDateTime.ofInstant(moment, ZoneOffset.UTC));
      case null -> appender.appendNull();
      default -> appender.append((String) value);
    }
  }

  @Override
  public String fetch(Object relation) {
    return relation.toString();
  }

  @Override
  public Nearness keepNear(TableName table) {
    return Nearness.NO_CACHE_ASKED;
  }

  @Override
  public void copyNear(TableName table) {}

  @Override
  public long insert(TableName table, List<SqlColumn> columns, String query) {
    return execute("insert into " + table + "\n" + query);
  }

  @Override
  public boolean isNear(String relation) {
    return true;
  }

  @Override
  public String joinOnSame(String left, String right, Collection<String> columns) {
    return Sql.same(left, right, columns);
  }

  /**
   * DuckDB divides exact numbers without their scale, and all but the narrowest in more than a
   * double's precision.
   */
  @Override
  public String average(String sum, String count, String type) {
    Matcher decimal = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)").matcher(type);
    if (!decimal.matches() && !type.contains("INT")) {
      return Sql.quotient(sum, count);
    }
    int scale = decimal.matches() ? Integer.parseInt(decimal.group(2)) : 0;
    boolean isNarrow =
        decimal.matches()
            ? Integer.parseInt(decimal.group(1)) <= 4
            : type.matches("(TINY|SMALL)INT");
    return Sql.sql(
            isNarrow
                ? "({digits} / ({count} * 1e{scale}))"
                : "finalize(to_aggregate_state({'count': cast({count} as ubigint), 'value':"
                    + " {digits}}, 'avg', ['decimal(38,{scale})']))")
        .with("digits", "cast(replace(cast(" + sum + " as varchar), '.', '') as hugeint)")
        .with("count", count)
        .with("scale", scale)
        .text();
  }

  @Override
  public <T> T inTransaction(Supplier<T> work) {

    return channel.inTransaction(work);
  }

  Channel channel() {
    return channel;
  }

  DuckDbDatabase duplicate() {
    try {
      return new DuckDbDatabase(connection.duplicate());
    } catch (SQLException e) {
      throw new DatabaseFailure(e, "connect");
    }
  }

  /** A name that no work table has had. */
  public String nextName(String purpose) {
    workTables++;
    return WORK_MARK + purpose + "_" + workTables;
  }

  @Override
  public void close() {
    channel.close();
  }
}
