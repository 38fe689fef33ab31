package io.starwright.routes.source;

import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.format.Appetite;
import io.starwright.routes.format.RowWriter;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.ledger.Checksums;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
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
    List<String> columns =
        snapshot.query(
            "select * from " + place.relation() + " where 1 = 0", DatabaseSource::namesOf);
    Window window =
        place.capture() instanceof Place.Watermark watermark
            ? window(snapshot, table, place, watermark, columns)
            : place.capture() instanceof Place.Log taken
                ? log.window(snapshot, table, taken)
                : Window.all(null);
    // What the model does not read is not fetched. If it names nothing that is there, its message
    // will want the whole header.
    List<String> wanted = new ArrayList<>();
    for (String column : columns.stream().filter(appetite::names).toList()) {
      wanted.add(snapshot.quote(column));
    }
    String select =
        appetite.readsAll() || wanted.size() < appetite.words().size()
            ? "*"
            : String.join(", ", wanted);
    long count;
    try (RowWriter rows = new RowWriter(file, appetite)) {
      count =
          snapshot.query(
              "select " + select + " from " + place.relation() + window.where(),
              result -> copy(result, window.deleted(), rows));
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

  private long copy(ResultSet result, List<Map<String, String>> deleted, RowWriter rows)
      throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    SourceDialect.Cell[] cells = new SourceDialect.Cell[columns.getColumnCount()];
    boolean[] numbers = new boolean[cells.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = dialect().cell(columns, i + 1);
      numbers[i] =
          Set.of(Types.DECIMAL, Types.NUMERIC, Types.DOUBLE, Types.FLOAT, Types.REAL)
              .contains(columns.getColumnType(i + 1));
    }
    List<String> names = namesOf(result);
    rows.header(names);
    deleted.forEach(
        key ->
            rows.row(
                names.stream().<@Nullable String>map(key::get).toList(),
                column -> numbers[column]));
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
    String column =
        snapshot.quote(
            columns.stream()
                .filter(name -> ColumnNames.fold(name).equals(ColumnNames.fold(watermark.column())))
                .findFirst()
                .orElseThrow(
                    () ->
                        retries.refusal(
                            table.name()
                                + " has no column '"
                                + watermark.column()
                                + "' for its watermark. It has: "
                                + String.join(", ", columns))));
    String reading =
        Checksums.of(List.of(place.link(), place.relation(), column, table.timezone()).toString());
    List<Optional<Position>> readers =
        context.positions().apply(table).stream()
            .map(position -> position.filter(known -> known.reading().equals(reading)))
            .toList();
    List<Position> known = readers.stream().flatMap(Optional::stream).toList();
    Optional<Instant> compared =
        known.stream().map(Position::compared).min(Comparator.naturalOrder());
    boolean isComplete =
        watermark.findDeletesEvery() != null
            && compared
                .filter(last -> !last.plus(watermark.findDeletesEvery()).isAfter(context.asOf()))
                .isPresent();
    // The reader that is furthest behind decides.
    List<Mark> marks =
        known.stream().flatMap(position -> Mark.parse(position.mark()).stream()).toList();
    Optional<Mark> last =
        marks.size() < readers.size() || isComplete
            ? Optional.empty()
            : marks.stream().min(Comparator.comparing(Mark::rank));
    String where =
        last.map(
                mark ->
                    " where "
                        + mark.window(column, watermark, dialect(), table.timezone())
                        + " or "
                        + column
                        + " is null")
            .orElse("");

    Optional<String> highest =
        snapshot.query(
            "select max(" + column + ") from " + place.relation() + where,
            row ->
                row.next()
                    ? Optional.ofNullable(dialect().cell(row.getMetaData(), 1).of(row))
                    : Optional.<String>empty());
    // A row that is dated in the future must not put the rows that are yet to come behind the
    // watermark.
    Optional<Mark> next =
        highest
            .map(
                value ->
                    markOf(value, table, watermark).notAfter(snapshot.settled(), table.timezone()))
            .or(() -> last);
    return new Window(
        where,
        where,
        List.of(),
        new Position(
            reading,
            next.map(Mark::text).orElse(""),
            isComplete ? context.asOf() : compared.orElse(context.asOf()),
            isComplete,
            0));
  }

  private Mark markOf(String value, SourceTable table, Place.Watermark watermark) {
    Mark mark =
        Mark.parse(value.equals("infinity") ? "9999-01-01" : value)
            .orElseThrow(
                () ->
                    retries.refusal(
                        "the watermark of "
                            + table.name()
                            + " holds '"
                            + value
                            + "', which is neither a time nor a number"));
    if (mark instanceof Mark.Id ? watermark.lookBack() != null : watermark.lookBackIds() != null) {
      throw retries.refusal(
          "the watermark of "
              + table.name()
              + (mark instanceof Mark.Id
                  ? " holds numbers, so give look_back as a number"
                  : " holds times, so give look_back as a period, such as 1h"));
    }
    return mark;
  }
}
