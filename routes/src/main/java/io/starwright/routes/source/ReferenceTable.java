package io.starwright.routes.source;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Place;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.ledger.Lookups;
import java.math.BigDecimal;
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
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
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

  @Override
  public void ask(List<List<String>> keys, Replies replies) {

    Deque<List<List<String>>> batches =
        new ArrayDeque<>(
            Reference.batches(
                keys,
                Math.min(
                    SourceDialect.of(place.link().url()).longestUnion(),
                    question.lookup().batch())));
    connected((connection, dialect, columns) -> {
      for (; !batches.isEmpty(); batches.remove()) {
        retries.requireNotCancelled().run();
        List<List<String>> possible =
            batches.element().stream()
                .filter(key ->
                    IntStream.range(0, key.size())
                        .allMatch(i -> parameter(key, i, columns).isPresent()))
                .toList();
        if (!possible.isEmpty()) {
          ask(connection, dialect, columns, possible, replies);
        }
      }
      return true;
    });
  }

  @Override
  public List<List<@Nullable String>> list() {
    return connected((connection, dialect, columns) -> {
      String wanted =
          columns.stream()
              .skip(question.lookup().key().size())
              .map(Found::quotedName)
              .collect(joining(", "));
      try (Statement statement = connection.createStatement();
          ResultSet rows =
              statement.executeQuery("select " + wanted + " from " + place.relation())) {
        List<SourceDialect.Cell> cells = cells(dialect, rows, 1);
        List<List<@Nullable String>> all = new ArrayList<>();
        while (rows.next()) {
          all.add(valuesOf(rows, cells));
        }
        return all;
      }
    });
  }

  /** What is done in one attempt. */
  @FunctionalInterface
  private interface Visit<T> {
    T make(Connection connection, SourceDialect dialect, List<Found> columns) throws SQLException;
  }

  private <T> T connected(Visit<T> visit) {
    SourceDialect dialect = SourceDialect.of(place.link().url());
    return retries.run(() -> {
      try (Connection connection = dialect.connect(place.link(), projectFolder)) {
        dialect.begin(connection, place.link());
        T result = visit.make(connection, dialect, columnsOf(connection));
        SourceDialect.end(connection);
        return result;
      } catch (SQLException e) {
        throw retries.classify("the lookup " + question.lookup().name() + ": ", e);
      }
    });
  }

  /** A column as the database names it. */
  private record Found(String quotedName, String typeName) {}

  /**
   * A part of a key in the type of its column there, which keeps that column's index of use; empty
   * if it can hold no such value.
   */
  private Optional<Object> parameter(List<String> key, int part, List<Found> columns) {
    String type = columns.get(part).typeName().toLowerCase(Locale.ROOT);
    String text = key.get(part);
    try {
      return Optional.of(
          type.matches(".*(char|text).*")
              ? text
              : type.equals("uuid")
                  ? UUID.fromString(text)
                  : type.matches("(small|big|medium|tiny)?(int|serial)(eger|\\d)?( unsigned)?")
                          && !text.matches("true|false")
                      ? (Object) new BigDecimal(text).longValueExact()
                      : Reference.valueOf(text, question.keyTypes().get(part)));
    } catch (IllegalArgumentException | ArithmeticException e) {
      return Optional.empty();
    }
  }

  /** The key's columns, and then the wanted ones. */
  private List<Found> columnsOf(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet none =
            statement.executeQuery("select * from " + place.relation() + " where 1 = 0")) {
      List<String> names = DatabaseSource.namesOf(none);
      List<Found> found = new ArrayList<>();
      for (String wanted :
          Stream.concat(question.lookup().key().stream(), question.columns().stream()).toList()) {
        int index =
            names.stream().map(ColumnNames::fold).toList().indexOf(ColumnNames.fold(wanted));
        if (index < 0) {
          throw retries.refusal(
              question.lookup().table().name()
                  + " has no column '"
                  + wanted
                  + "'. It has: "
                  + String.join(", ", names));
        }
        found.add(
            new Found(
                SourceDialect.quote(connection, names.get(index)),
                none.getMetaData().getColumnTypeName(index + 1)));
      }
      return found;
    }
  }

  private void ask(
      Connection connection,
      SourceDialect dialect,
      List<Found> found,
      List<List<String>> keys,
      Replies replies)
      throws SQLException {
    List<String> columns = found.stream().map(Found::quotedName).toList();
    int parts = question.keyTypes().size();
    String parameters =
        IntStream.range(0, parts)
            .mapToObj( // Beside a text, such a column would mind letter case.
                i ->
                    (found.get(i).typeName().equals("citext") ? ", cast(? as citext)" : ", ?")
                        + " as asked_"
                        + i)
            .collect(joining());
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
        statement.setObject(i + 1, parameter(keys.get(i / parts), i % parts, found).orElseThrow());
      }
      try (ResultSet rows = statement.executeQuery()) {
        List<SourceDialect.Cell> cells = cells(dialect, rows, 2);
        while (rows.next()) {
          replies.add(keys.get(rows.getInt(1)), valuesOf(rows, cells));
        }
      }
    }
  }

  private List<SourceDialect.Cell> cells(SourceDialect dialect, ResultSet rows, int first)
      throws SQLException {
    List<SourceDialect.Cell> cells = new ArrayList<>();
    while (cells.size() < question.columns().size()) {
      cells.add(dialect.cell(rows.getMetaData(), cells.size() + first));
    }
    return cells;
  }

  private static List<@Nullable String> valuesOf(ResultSet row, List<SourceDialect.Cell> cells)
      throws SQLException {
    List<@Nullable String> values = new ArrayList<>();
    for (SourceDialect.Cell cell : cells) {
      values.add(cell.of(row));
    }
    return values;
  }
}
