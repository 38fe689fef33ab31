package io.starwright.routes.source;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.format.Appetite;
import io.starwright.routes.format.RowWriter;
import io.starwright.warehouse.ledger.Position;
import io.starwright.warehouse.overview.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads the tables of one database from one snapshot, as a stream. If the connection is lost, all
 * of them are read again.
 */
record DatabaseSource(Landing.Context context, Retries retries, Supplier<Path> scratchFiles) {
  private static final int ROWS_BETWEEN_LOOKS = 4096;

  /** A table's rows as delimited text, and how far they reach if it has a watermark or a log. */
  record Rows(Path file, @Nullable Position position, List<String> columns) {}

  private SourceDialect dialect() {
    return SourceDialect.of(retries.link().url());
  }

  Map<SourceTable, Rows> read(List<SourceTable> tables) {
    Map<SourceTable, Path> files = new LinkedHashMap<>();
    tables.forEach(table -> files.put(table, scratchFiles.get()));
    return retries.run(() -> attempt(files));
  }

  private Map<SourceTable, Rows> attempt(Map<SourceTable, Path> files) throws IOException {
    Map<SourceTable, Rows> read = new LinkedHashMap<>();
    String reading = "";
    try (Connection connection = dialect().connect(retries.link(), context.project().folder())) {
      ChangeLog log = new ChangeLog(context, retries, connection, files.keySet());
      try (Snapshot snapshot =
          new Snapshot(connection, dialect(), retries.link(), context.camel())) {
        log.requireVisibleIn(snapshot);
        for (Map.Entry<SourceTable, Path> table : files.entrySet()) {
          reading = table.getKey().name() + ": ";
          read.put(table.getKey(), read(snapshot, log, table.getKey(), table.getValue()));
        }
      }
      return read;
    } catch (SQLException e) {
      throw retries.classify(reading, e);
    }
  }

  private Rows read(Snapshot snapshot, ChangeLog log, SourceTable table, Path file)
      throws SQLException {
    Place.Database place = (Place.Database) table.place();
    Appetite appetite = context.appetites().apply(table);
    Map<String, SourceDialect.Detour> detours = new HashMap<>();
    List<String> columns =
        snapshot.query(
            "select * from " + place.relation() + " where 1 = 0",
            none -> {
              List<String> names = namesOf(none);
              for (int i = 0; i < names.size(); i++) {
                String name = names.get(i);
                dialect()
                    .detourFor(snapshot.quote(name), none.getMetaData().getColumnTypeName(i + 1))
                    .ifPresent(detour -> detours.put(name, detour));
              }
              return names;
            });
    Window window =
        place.capture() instanceof Place.Watermark watermark
            ? window(snapshot, table, place, watermark, columns)
            : place.capture() instanceof Place.Log taken
                ? log.window(snapshot, table, taken)
                : Window.all(null);
    // What the model does not read is not fetched. If it names nothing that is there, its message
    // will want the whole header.
    List<String> named = columns.stream().filter(appetite::names).toList();
    boolean takesAll = appetite.readsAll() || named.size() < appetite.words().size();
    UnaryOperator<String> quoting = snapshot.quoting();
    String select =
        takesAll && detours.isEmpty()
            ? "*"
            : (takesAll ? columns : named)
                .stream()
                    .map(column ->
                        Optional.ofNullable(detours.get(column))
                                .map(detour -> detour.selected() + " as ")
                                .orElse("")
                            + quoting.apply(column))
                    .collect(joining(", "));
    long count;
    try (RowWriter rows = new RowWriter(file, appetite)) {
      count =
          snapshot.query(
              "select " + select + " from " + place.relation() + window.where(),
              result -> copy(result, detours, window.deleted(), rows));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    context
        .progress()
        .detail(
            table.qualifiedName()
                + ": fetched "
                + Words.counted(count, "row")
                + window.described());
    return new Rows(file, window.next(), columns);
  }

  static List<String> namesOf(ResultSet result) throws SQLException {
    List<String> names = new ArrayList<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      names.add(result.getMetaData().getColumnLabel(i));
    }
    return names;
  }

  private long copy(
      ResultSet result,
      Map<String, SourceDialect.Detour> detours,
      List<Map<String, String>> deleted,
      RowWriter rows)
      throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    SourceDialect.Cell[] cells = new SourceDialect.Cell[columns.getColumnCount()];
    boolean[] numbers = new boolean[cells.length];
    for (int i = 0; i < cells.length; i++) {
      int index = i + 1;
      SourceDialect.Detour detour = detours.get(columns.getColumnLabel(index));
      cells[i] =
          detour == null
              ? dialect().cell(columns, index)
              : row -> Optional.ofNullable(row.getString(index)).map(detour.text()).orElse(null);
      numbers[i] =
          Set.of(Types.DECIMAL, Types.NUMERIC, Types.DOUBLE, Types.FLOAT, Types.REAL)
              .contains(columns.getColumnType(i + 1));
    }
    List<String> names = namesOf(result);
    rows.header(names);
    deleted.forEach(key ->
        rows.row(
            names.stream().<@Nullable String>map(key::get).toList(), column -> numbers[column]));
    List<@Nullable String> values = Arrays.asList(new String[cells.length]);
    long count = 0;
    while (result.next()) {
      for (int i = 0; i < cells.length; i++) {
        values.set(i, cells[i].of(result));
      }
      rows.row(values, column -> numbers[column]);
      if (++count % ROWS_BETWEEN_LOOKS == 0) {
        context.requireNotCancelled().run();
      }
    }
    return count;
  }

  private Window window(
      Snapshot snapshot,
      SourceTable table,
      Place.Database place,
      Place.Watermark watermark,
      List<String> columns)
      throws SQLException {
    WatermarkWindow window =
        new WatermarkWindow(context, retries, table, watermark, columns, snapshot.quoting());
    Optional<String> highest =
        snapshot.query(
            "select "
                + dialect().highest(snapshot.quote(window.column()))
                + " from "
                + place.relation()
                + window.where(),
            row ->
                row.next()
                    ? Optional.ofNullable(dialect().cell(row.getMetaData(), 1).of(row))
                    : Optional.<String>empty());
    return new Window(
        window.where(), window.where(), List.of(), window.next(highest, snapshot.settled()));
  }
}
