package io.starwright.routes.source;

import io.starwright.config.model.Project;
import io.starwright.warehouse.ledger.Checksums;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A source's replication slot, which makes PostgreSQL keep its log. Reading moves it nowhere: it is
 * only ever moved up to a position that the warehouse has published.
 */
record Slot(Connection connection, String name) {
  static String nameFor(Project project, String source) {
    String words = String.join("_", project.name(), source, project.environment());
    String plain = words.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
    return "starwright_"
        + plain.substring(0, Math.min(plain.length(), 40))
        + Checksums.of(words).substring(0, 6);
  }

  /**
   * Where the log that it keeps starts; empty if there is no such slot, or the server has given its
   * log up.
   */
  Optional<LogSequenceNumber> start() throws SQLException {
    return ask("select confirmed_flush_lsn from pg_replication_slots where slot_name = ? and"
            + " wal_status <> 'lost'")
        .map(LogSequenceNumber::valueOf);
  }

  void create() throws SQLException {
    ask("select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = ?");
    ask("select lsn from pg_create_logical_replication_slot(?, 'pgoutput')");
  }

  void advance(LogSequenceNumber published) throws SQLException {
    ask("select end_lsn from pg_replication_slot_advance(?, '" + published.asString() + "')");
  }

  /**
   * Commits a message whose text is a position just before it. To read up to it is to have read all
   * that committed before that.
   */
  LogSequenceNumber mark() throws SQLException {
    return ask("select here from (select pg_current_wal_insert_lsn()::text as here,"
            + " pg_current_xact_id() offset 0) now, pg_logical_emit_message(true, ?, here)")
        .map(LogSequenceNumber::valueOf)
        .orElseThrow();
  }

  private Optional<String> ask(String query) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setString(1, name);
      try (ResultSet row = statement.executeQuery()) {
        return row.next() ? Optional.ofNullable(row.getString(1)) : Optional.empty();
      }
    }
  }
}
