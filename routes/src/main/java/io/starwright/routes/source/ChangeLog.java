package io.starwright.routes.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Origin;
import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.ledger.Position;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;
import tools.jackson.databind.json.JsonMapper;

/**
 * Which rows of a PostgreSQL source have changed since the last publish. The log gives only their
 * keys. Their values are then read like any others, so they are spelled the same, and a value that
 * the log leaves out does no harm.
 */
final class ChangeLog implements LogReader.Listener {
  /** Past this, the whole table is read. */
  private static final int MOST_KEYS = 100_000;

  private static final JsonMapper JSON = new JsonMapper();

  /** What is known of one table. */
  private static final class Followed {
    final LoggedTable table;
    final String reading;
    final Set<Map<String, String>> keys = new LinkedHashSet<>();

    /**
     * The mark up to which all its readers have published; null if the log cannot say what they
     * lack.
     */
    @Nullable String since;

    boolean isPastMark;
    boolean isWhole;

    Followed(LoggedTable table, String reading) {
      this.table = table;
      this.reading = reading;
    }
  }

  private final Landing.Context context;
  private final Retries retries;
  private final Map<SourceTable, Followed> followed = new LinkedHashMap<>();
  private final Set<Integer> transactions = new LinkedHashSet<>();
  private String mark = "";

  /** Reads the log of those tables that have one. The snapshot must begin after this. */
  ChangeLog(
      Landing.Context context,
      Retries retries,
      Connection connection,
      Collection<SourceTable> tables)
      throws SQLException, IOException {
    this.context = context;
    this.retries = retries;
    Optional<String> source =
        tables.stream().filter(table -> table.isReadFromLog()).map(SourceTable::source).findFirst();
    if (source.isPresent()) {
      read(new Slot(connection, Slot.nameFor(context.project(), source.get())), source.get());
    }
  }

  private void read(Slot slot, String source) throws SQLException, IOException {
    // The slot serves all of the source's tables, also those that this load leaves out.
    for (SourceTable table : context.project().tables()) {
      if (table.source().equals(source)
          && table.isReadFromLog()
          && !context.positions().apply(table).isEmpty()) {
        LoggedTable logged =
            LoggedTable.find(
                slot.connection(), ((Place.Database) table.place()).relation(), retries);
        followed.put(
            table,
            new Followed(
                logged,
                Checksums.of(
                    List.of(table.place(), retries.link().identity(), logged).toString())));
      }
    }
    if (slot.start().isEmpty()) {
      if (context.isPlan()) {
        return;
      }
      try {
        slot.create();
      } catch (SQLException e) {
        throw retries.classify(
            "no replication slot can be made. That needs wal_level = logical, a free slot, and an"
                + " account with the right 'replication'. ",
            e);
      }
      context
          .progress()
          .notice(
              "The source "
                  + source
                  + " now keeps its log for the replication slot "
                  + slot.name()
                  + ". If this project is ever given up, run there: select"
                  + " pg_drop_replication_slot('"
                  + slot.name()
                  + "')");
    }
    LogSequenceNumber start = slot.start().orElseThrow();
    followed.forEach((table, state) ->
        state.since =
            published(table, state.reading)
                .filter(lsn -> lsn.compareTo(start) >= 0)
                .map(LogSequenceNumber::asString)
                .orElse(null));
    Optional<LogSequenceNumber> oldest =
        followed.values().stream()
            .flatMap(state -> Stream.ofNullable(state.since))
            .map(LogSequenceNumber::valueOf)
            .min(Comparator.naturalOrder());
    if (oldest.isPresent() && !context.isPlan()) {
      slot.advance(oldest.get());
    }
    mark = slot.mark().asString();
    new LogReader(
            retries,
            slot.name(),
            followed.values().stream().map(state -> state.table).distinct().toList())
        .readUpTo(mark, this);
  }

  /** The mark of a table's reader that is furthest behind; empty if one has none. */
  private Optional<LogSequenceNumber> published(SourceTable table, String reading) {
    List<Optional<Position>> readers = context.positions().apply(table);
    return readers.stream()
            .allMatch(
                position -> position.filter(known -> known.reading().equals(reading)).isPresent())
        ? readers.stream()
            .flatMap(Optional::stream)
            .map(position -> LogSequenceNumber.valueOf(position.mark()))
            .min(Comparator.naturalOrder())
        : Optional.empty();
  }

  @Override
  public void changed(LoggedTable table, Optional<Map<String, String>> key, long transaction) {
    // Only the last few to commit can still be out of sight.
    if (transactions.add((int) transaction) && transactions.size() > MOST_KEYS) {
      transactions.remove(transactions.iterator().next());
    }
    for (Followed state : followed.values()) {
      if (state.table.equals(table) && state.isPastMark && !state.isWhole) {
        key.ifPresent(state.keys::add);
        state.isWhole = key.isEmpty() || state.keys.size() > MOST_KEYS;
      }
    }
  }

  @Override
  public void marked(String text) {
    followed.values().forEach(state -> state.isPastMark |= text.equals(state.since));
  }

  /**
   * A commit is in the log a moment before others can see it, and for longer while it waits for a
   * standby.
   */
  void requireVisibleIn(Snapshot snapshot) throws SQLException, IOException {
    if (transactions.isEmpty()) {
      return;
    }
    String[] bounds =
        snapshot
            .query("select pg_current_snapshot()::text", row -> row.next() ? row.getString(1) : "")
            .split("[:,]", -1);
    // The log has only the low 32 bits of a transaction's number.
    List<Integer> numbers =
        Stream.of(bounds)
            .filter(number -> !number.isEmpty())
            .map(number -> (int) Long.parseLong(number))
            .toList();
    if (transactions.stream().anyMatch(number -> number - numbers.get(1) >= 0)
        || numbers.stream().skip(2).anyMatch(transactions::contains)) {
      throw new IOException("a transaction in its log is not visible yet");
    }
  }

  /** The rows of a table that this load must read. */
  Window window(Snapshot snapshot, SourceTable table, Place.Log log) throws SQLException {
    Followed state = requireNonNull(followed.get(table));
    boolean tracksDeletes = log == Place.Log.CHANGES_AND_DELETES;
    Window whole = Window.all(new Position(state.reading, mark, context.asOf(), tracksDeletes, 0));
    if (!state.isPastMark || state.isWhole) {
      return whole;
    }
    List<String> columns = new ArrayList<>();
    List<String> definitions = new ArrayList<>();
    for (Map.Entry<String, String> column : state.table.key().entrySet()) {
      columns.add(snapshot.quote(column.getKey()));
      definitions.add(snapshot.quote(column.getKey()) + " " + column.getValue());
    }
    String key = String.join(", ", columns);
    String changed =
        "select * from jsonb_to_recordset(E'"
            + JSON.writeValueAsString(state.keys).replace("\\", "\\\\").replace("'", "''")
            + "') as changed("
            + String.join(", ", definitions)
            + ")";
    String where = " where (" + key + ") in (" + changed + ")";
    List<Map<String, String>> deleted =
        !tracksDeletes
            ? List.of()
            : snapshot.query(
                changed
                    + " except select "
                    + key
                    + " from "
                    + ((Place.Database) table.place()).relation()
                    + where,
                ChangeLog::keysIn);
    // Deletions are known by their lines, and by a key that must be the one that the warehouse has.
    if (!deleted.isEmpty()
        && (!isKeyOfEveryReader(table, state.table)
            || deleted.stream()
                .flatMap(row -> row.values().stream())
                .anyMatch(part -> part.contains("\n") || part.contains("\r")))) {
      return whole;
    }
    return new Window(
        where,
        " that the log names",
        deleted,
        new Position(state.reading, mark, context.asOf(), false, deleted.size()));
  }

  private static List<Map<String, String>> keysIn(ResultSet rows) throws SQLException {
    List<Map<String, String>> keys = new ArrayList<>();
    List<String> names = DatabaseSource.namesOf(rows);
    while (rows.next()) {
      Map<String, String> key = new HashMap<>();
      for (int i = 0; i < names.size(); i++) {
        key.put(
            names.get(i),
            requireNonNull(SourceDialect.POSTGRESQL.cell(rows.getMetaData(), i + 1).of(rows)));
      }
      keys.add(key);
    }
    return keys;
  }

  private boolean isKeyOfEveryReader(SourceTable table, LoggedTable logged) {
    Set<List<String>> primary =
        logged.key().keySet().stream()
            .map(name -> List.of(ColumnNames.fold(name)))
            .collect(toSet());
    return Feeds.allOf(context.project()).stream()
        .filter(feed -> feed.input().tables().contains(table))
        .allMatch(feed ->
            feed.ignored().isEmpty()
                && feed.key().stream()
                    .map(feed::field)
                    .map(field ->
                        field.origin() instanceof Origin.Source
                            ? field.sourceNames()
                            : List.<String>of())
                    .collect(toSet())
                    .equals(primary));
  }
}
