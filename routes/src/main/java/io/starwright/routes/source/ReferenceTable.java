package io.starwright.routes.source;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Place;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.ledger.Lookups;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A lookup in a database. The database matches the keys, so its own collation and types decide what
 * is equal.
 */
record ReferenceTable(
    Lookups.Question question, Place.Database place, Path projectFolder, Retries retries)
    implements Reference {
  /** SQLite allows no more parts in a union. */
  private static final int MOST_KEYS = 500;

  @Override
  public void ask(List<List<String>> keys, Replies replies) {
    SourceDialect dialect = SourceDialect.of(place.link().url());
    Deque<List<List<String>>> batches =
        new ArrayDeque<>(
            CachedLookups.batches(keys, Math.min(MOST_KEYS, question.lookup().batch())));
    retries.run(
        () -> {
          try (Connection connection = dialect.connect(place.link(), projectFolder)) {
            dialect.begin(connection, place.link());
            List<String> columns = columnsOf(connection);
            for (; !batches.isEmpty(); batches.remove()) {
              retries.requireNotCancelled().run();
              ask(connection, dialect, columns, batches.element(), replies);
            }
            connection.rollback();
            return true;
          } catch (SQLException e) {
            throw retries.classify("", e);
          }
        });
  }

  /** The database's own names of the key's columns, and then of the wanted ones. */
  private List<String> columnsOf(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet none =
            statement.executeQuery("select * from " + place.relation() + " where 1 = 0")) {
      List<String> names = DatabaseSource.namesOf(none);
      List<String> quoted = new ArrayList<>();
      for (String wanted :
          Stream.concat(question.lookup().key().stream(), question.columns().stream()).toList()) {
        quoted.add(
            SourceDialect.quote(
                connection,
                names.stream()
                    .filter(name -> ColumnNames.fold(name).equals(ColumnNames.fold(wanted)))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            retries.refusal(
                                question.lookup().table().name()
                                    + " has no column '"
                                    + wanted
                                    + "'. It has: "
                                    + String.join(", ", names)))));
      }
      return quoted;
    }
  }

  private void ask(
      Connection connection,
      SourceDialect dialect,
      List<String> columns,
      List<List<String>> keys,
      Replies replies)
      throws SQLException {
    int parts = question.keyTypes().size();
    String parameters =
        IntStream.range(0, parts).mapToObj(i -> ", ? as asked_" + i).collect(joining());
    String query =
        "select asked_n, "
            + String.join(", ", columns.subList(parts, columns.size()))
            + " from ("
            + IntStream.range(0, keys.size())
                .mapToObj(n -> "select " + n + " as asked_n" + parameters)
                .collect(joining(" union all "))
            + ") asked_keys join "
            + place.relation()
            + " on "
            + IntStream.range(0, parts)
                .mapToObj(i -> columns.get(i) + " = asked_" + i)
                .collect(joining(" and "));
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      for (int i = 0; i < keys.size() * parts; i++) {
        statement.setObject(
            i + 1,
            CachedLookups.valueOf(
                keys.get(i / parts).get(i % parts), question.keyTypes().get(i % parts)));
      }
      try (ResultSet rows = statement.executeQuery()) {
        List<SourceDialect.Cell> cells = new ArrayList<>();
        while (cells.size() < question.columns().size()) {
          cells.add(dialect.cell(rows.getMetaData(), cells.size() + 2));
        }
        while (rows.next()) {
          List<String> key = keys.get(rows.getInt(1));
          List<@Nullable String> values = new ArrayList<>();
          for (SourceDialect.Cell cell : cells) {
            values.add(cell.of(rows));
          }
          replies.add(key, values);
        }
      }
    }
  }
}
