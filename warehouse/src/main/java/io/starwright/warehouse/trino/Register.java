package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.timestamp;
import static java.util.Objects.requireNonNullElse;

import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.postgres.PostgresDatabase;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's record of the Iceberg tables and of the attempts to change them. It changes in the
 * ledger's own transaction, on the connection that holds the writer's lock, so that is what commits
 * an attempt.
 */
final class Register {

  private static final TableName STATE = new TableName("etl_trino", "state");
  private static final TableName ATTEMPTS = new TableName("etl_trino", "attempts");
  private static final TableName TABLES = new TableName("etl_trino", "tables");

  /**
   * What there is only one of.
   *
   * @param id tells this warehouse from others that have the same storage
   * @param shownAttempt up to which the views have caught up
   * @param shownFormat the stored format that the views of the ledger were made for
   * @param lastAttempt the newest that has begun
   */
  record State(
      String catalog,
      String id,
      long shownAttempt,
      int shownFormat,
      long lastAttempt,
      Instant tidiedAt,
      long tidiedAttempt) {}

  /** A name that has stood for a store, or still does, and when it last changed. */
  record Use(TableName name, String store, Instant changedAt, boolean isOver) {}

  private final PostgresDatabase ledger;
  private Optional<String> id = Optional.empty();

  Register(PostgresDatabase ledger) {
    this.ledger = ledger;
  }

  boolean exists() {
    return ledger.catalog().has(STATE);
  }

  /** Empty until the register exists. It never changes, and each table's location has it. */
  Optional<String> id() {
    if (id.isEmpty() && exists()) {
      id = Optional.of(state().id());
    }
    return id;
  }

  void create(String catalog) {
    ledger.transaction(() -> {
      Ledger.format().establish(ledger);
      ledger.runScript(
          """
          create schema etl_trino;
          create table etl_trino.state (catalog varchar, id varchar, shown_attempt bigint, shown_format integer, tidied_at timestamp, tidied_attempt bigint);
          create table etl_trino.attempts (attempt bigint primary key, committed_at timestamp);
          create table etl_trino.tables (table_schema varchar, table_name varchar, store varchar, column_names varchar[], column_types varchar[],
            row_count bigint, retired_by bigint, retired_step integer, changed_at timestamp, is_over boolean)
          """);
      ledger.execute(
          "insert into " + STATE + " values (?, ?, 0, 0, ?, 0)",
          catalog,
          UUID.randomUUID().toString().substring(0, 8),
          Instant.now());
    });
  }

  State state() {
    return ledger
        .list(
            "select *, (select max(attempt) from " + ATTEMPTS + ") as last_attempt from " + STATE,
            row ->
                new State(
                    row.getString("catalog"),
                    row.getString("id"),
                    row.getLong("shown_attempt"),
                    row.getInt("shown_format"),
                    row.getLong("last_attempt"),
                    Database.instant(row, "tidied_at"),
                    row.getLong("tidied_attempt")))
        .get(0);
  }

  /**
   * The id is committed at once: were it lost with a transaction, the next would adopt its rows.
   */
  Horizon begin() {
    return upTo(
        Long.parseLong(
            ledger
                .commitAside(
                    "insert into "
                        + ATTEMPTS
                        + " select coalesce(max(attempt), 0) + 1, null from "
                        + ATTEMPTS
                        + " returning attempt")
                .get(0)));
  }

  Horizon committed() {
    return committedBefore(null);
  }

  Horizon committedBefore(@Nullable Instant moment) {
    return upTo(
        ledger.number(
            "select max(attempt) from "
                + ATTEMPTS
                + " where committed_at "
                + (moment == null ? "is not null" : "<= " + timestamp(moment))));
  }

  private Horizon upTo(long newest) {
    return new Horizon(
        newest,
        ledger.list(
            "select attempt from "
                + ATTEMPTS
                + " where committed_at is null and attempt < ? order by 1",
            row -> row.getLong(1),
            newest));
  }

  void commit(long attempt) {
    ledger.execute(
        "update " + ATTEMPTS + " set committed_at = ? where attempt = ?", Instant.now(), attempt);
  }

  List<LakeTable> tables() {
    return ledger.list(
        "select * from " + TABLES + " where not is_over",
        row -> {
          String[] names = (String[]) row.getArray("column_names").getArray();
          String[] types = (String[]) row.getArray("column_types").getArray();
          return new LakeTable(
              nameIn(row),
              row.getString("store"),
              IntStream.range(0, names.length)
                  .mapToObj(i -> new SqlColumn(names[i], types[i]))
                  .toList(),
              row.getLong("row_count"),
              row.getLong("retired_by") == 0
                  ? null
                  : new LakeTable.Retirement(
                      row.getLong("retired_by"), row.getInt("retired_step")));
        });
  }

  private static TableName nameIn(ResultSet row) throws SQLException {
    return new TableName(row.getString("table_schema"), row.getString("table_name"));
  }

  List<Use> uses() {
    return ledger.list(
        "select table_schema, table_name, store, changed_at, is_over from " + TABLES,
        row ->
            new Use(
                nameIn(row),
                row.getString("store"),
                Database.instant(row, "changed_at"),
                row.getBoolean("is_over")));
  }

  /** Notes that a name stands for its store no longer. Readers may still be at that. */
  void end(LakeTable table) {
    ledger.execute(
        "update " + TABLES + " set is_over = true, changed_at = ? where " + isEntryOf(table),
        Instant.now());
  }

  void put(LakeTable table) {
    LakeTable.Retirement retirement =
        requireNonNullElse(table.retirement(), new LakeTable.Retirement(0, 0));
    ledger.execute("delete from " + TABLES + " where " + isEntryOf(table));
    ledger.execute(
        "insert into " + TABLES + " values (?, ?, ?, ?, ?, ?, ?, ?, ?, false)",
        table.name().schema(),
        table.name().name(),
        table.store(),
        SqlColumn.namesOf(table.columns()).toArray(String[]::new),
        table.columns().stream().map(SqlColumn::type).toArray(String[]::new),
        table.rows(),
        retirement.attempt(),
        retirement.step(),
        Instant.now());
  }

  private static String isEntryOf(LakeTable table) {
    return "not is_over and table_schema = "
        + literal(table.name().schema())
        + " and table_name = "
        + literal(table.name().name());
  }

  /** Fails if this connection is the writer no longer. */
  void requireFence() {
    ledger.count(STATE);
  }

  void noteShown(long attempt) {
    ledger.execute("update " + STATE + " set shown_attempt = ?", attempt);
  }

  /** From any thread. */
  void noteShownFormat(int format) {
    ledger.commitAside("update " + STATE + " set shown_format = " + format + " returning id");
  }

  /** Forgets the names that ended before a moment, and the attempts that nothing will ask about. */
  void noteTidied(Horizon horizon, Instant forgotten) {
    ledger.transaction(() -> {
      ledger.execute(
          "update " + STATE + " set tidied_at = ?, tidied_attempt = ?",
          Instant.now(),
          horizon.newest());
      ledger.execute("delete from " + TABLES + " where is_over and changed_at <= ?", forgotten);
      ledger.execute(
          "delete from " + ATTEMPTS + " where attempt < ? and committed_at is not null",
          committedBefore(forgotten).newest());
    });
  }
}
