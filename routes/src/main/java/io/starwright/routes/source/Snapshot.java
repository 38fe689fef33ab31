package io.starwright.routes.source;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Link;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.component.jdbc.DefaultConnectionStrategy;
import org.apache.camel.component.jdbc.JdbcComponent;
import org.apache.camel.component.jdbc.JdbcEndpoint;
import org.apache.camel.component.jdbc.JdbcProducer;

/**
 * One read-only transaction on a source, in which all its tables look as they did at one moment.
 */
final class Snapshot implements AutoCloseable {
  private static final int FETCH_SIZE = 5000;

  /** Takes the whole of a result. */
  @FunctionalInterface
  interface ResultReader<T> {
    T read(ResultSet rows) throws SQLException;
  }

  private final Connection connection;
  private final JdbcEndpoint endpoint;
  private final Instant settled;

  Snapshot(Connection connection, SourceDialect dialect, Link link, CamelContext camel)
      throws SQLException {
    this.connection = connection;
    this.settled = dialect.begin(connection, link);
    this.endpoint =
        new JdbcEndpoint("jdbc:source", camel.getComponent("jdbc", JdbcComponent.class), null);
    endpoint.setResetAutoCommit(false);
  }

  /**
   * The moment before which every transaction that began is known to be in the snapshot, as far as
   * the database tells.
   */
  Instant settled() {
    return settled;
  }

  UnaryOperator<String> quoting() throws SQLException {
    return SourceDialect.quoting(connection);
  }

  String quote(String identifier) throws SQLException {
    return SourceDialect.quote(connection, identifier);
  }

  /**
   * Runs a query through Camel's JDBC producer. Its own results are a map for each row, with times
   * in the machine's zone, so the reader gets the result set in their place.
   */
  <T> T query(String sql, ResultReader<T> reader) throws SQLException {
    AtomicReference<T> result = new AtomicReference<>();
    DefaultConnectionStrategy inSnapshot =
        new DefaultConnectionStrategy() {
          @Override
          public Connection getConnection(DataSource unused) {
            return connection;
          }
        };
    Exchange exchange = endpoint.createExchange();
    exchange.getIn().setBody(sql);
    try (JdbcProducer producer =
        new JdbcProducer(
            endpoint, null, inSnapshot, 0, new HashMap<>(Map.of("fetchSize", FETCH_SIZE))) {
          @Override
          protected boolean setResultSet(Exchange answer, Connection open, ResultSet rows)
              throws SQLException {
            result.set(reader.read(rows));
            rows.getStatement().close();
            // The connection stays open, for the next table.
            return false;
          }
        }) {
      producer.process(exchange);
    } catch (SQLException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new SQLException(e.getMessage(), e);
    }
    return requireNonNull(result.get());
  }

  @Override
  public void close() throws SQLException {
    SourceDialect.end(connection);
  }
}
