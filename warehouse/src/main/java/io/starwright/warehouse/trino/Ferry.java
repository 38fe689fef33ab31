package io.starwright.warehouse.trino;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Carries rows between the work area and Trino: up as Parquet, and down as a query's result. */
final class Ferry {

  /** So few rows are written into the statement, which spares three others. */
  private static final int MOST_ROWS_IN_TEXT = 300;

  private static final int MOST_CHARACTERS_IN_TEXT = 30_000;

  /**
   * With 21 characters for each at most, these are within the million that Trino allows a
   * statement.
   */
  private static final int MOST_KEYS_IN_TEXT = 40_000;

  /** DuckDB's spellings of values that Trino spells otherwise. */
  private static final Pattern UNUSUAL = Pattern.compile(".*\\(BC\\).*|-?(inf|infinity|nan)");

  private final Coordinator trino;
  private final DuckDbDatabase workArea;
  private final Store storage;
  private final Supplier<String> warehouse;
  private final Path scratch;
  private final DataFiles files;

  /** Takes the way to get the name of the warehouse's own place in the storage. */
  Ferry(
      Coordinator trino,
      DuckDbDatabase workArea,
      Store storage,
      Supplier<String> warehouse,
      Path scratch) {
    this.trino = trino;
    this.workArea = workArea;
    this.storage = storage;
    this.warehouse = warehouse;
    this.scratch = scratch;
    this.files = new DataFiles(trino, workArea, storage, scratch);
  }

  private String placeOf(TableName table) {
    return warehouse.get() + "/" + table.schema() + "/" + table.name();
  }

  /** The clause that puts a new schema where its tables will be. */
  String locating(String schema) {
    return " with (location = " + literal(storage.location(warehouse.get() + "/" + schema)) + ")";
  }

  /**
   * The clause that puts a new table where its uploads will be, so that Trino clears those away
   * too.
   */
  String locating(TableName table) {
    return " with (format = 'PARQUET', location = "
        + literal(storage.location(placeOf(table)))
        + ")";
  }

  void create(TableName table, List<SqlColumn> columns) {
    String statement = Sql.createTable(table, Types.onTrino(columns)) + locating(table);
    trino.errands().add(table, "", session -> session.execute(statement));
  }

  /**
   * Adds the result of a query in DuckDB to an Iceberg table with these columns, and returns how
   * many rows it has.
   */
  long upload(TableName table, List<SqlColumn> columns, String query) {
    List<String> names = numbered("c", columns.size());
    String values =
        IntStream.range(0, names.size())
            .mapToObj(i ->
                new SqlColumn(
                        columns.get(i).name().toLowerCase(Locale.ROOT),
                        columns.get(i).shared().type())
                    .holding(names.get(i)))
            .collect(joining(", "));
    try {
      Path folder = Files.createTempDirectory(Files.createDirectories(scratch), "parquet");
      // Trino spreads its reading over the nodes by files.
      long rows =
          workArea.execute(
              sql("copy (select {values} from {query} q ({names})) to {folder} (format parquet,"
                      + " per_thread_output, file_size_bytes '128MB')")
                  .with("values", values)
                  .with("query", Sql.enclose(query))
                  .with("names", String.join(", ", names))
                  .with("folder", literal(folder.toString()))
                  .text());
      if (rows > 0) {
        String place = placeOf(table) + "/data/" + UUID.randomUUID();
        trino
            .errands()
            .add(
                table,
                "",
                session -> {
                  storage.put(folder, place);
                  session.execute(
                      "alter table "
                          + table
                          + " execute add_files(location => "
                          + literal(storage.location(place))
                          + ", format => 'PARQUET')");
                });
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A relation of the work area written out for Trino, if it is small. */
  Optional<String> inText(String relation, List<SqlColumn> columns) {
    List<String> names = numbered("c", columns.size());
    Listing first =
        Listing.of(
            workArea,
            sql("select {texts} from {relation} r ({names}) limit {limit}")
                .with("texts", each(names, name -> "cast(" + name + " as varchar)"))
                .with("relation", relation)
                .with("names", String.join(", ", names))
                .with("limit", MOST_ROWS_IN_TEXT + 1)
                .text());
    if (first.rows().isEmpty()) {
      return Optional.of(SqlColumn.noRows(Types.onTrino(columns)));
    }
    if (first.rows().size() > MOST_ROWS_IN_TEXT
        || first.rows().stream()
            .flatMap(List::stream)
            .anyMatch(value -> value != null && UNUSUAL.matcher(value).matches())) {
      return Optional.empty();
    }
    String rows =
        each(
            first.rows(),
            row ->
                row.stream()
                    .map(value -> value == null ? "null" : literal(value))
                    .collect(joining(", ", "(", ")")));
    return Optional.of(
            "(select "
                + typed(Types.onTrino(columns), names)
                + " from (values "
                + rows
                + ") v ("
                + String.join(", ", names)
                + "))")
        .filter(text -> text.length() <= MOST_CHARACTERS_IN_TEXT);
  }

  /**
   * The condition for Trino that a column has one of the values of a relation in the work area, if
   * that has only this column, of integers, and they fit in a statement. Trino plans one long text
   * as quickly as a short one.
   */
  Optional<String> isAmong(String relation) {
    List<SqlColumn> columns = workArea.describe("select * from " + relation + " r");
    if (columns.size() != 1 || !columns.getFirst().type().equals("BIGINT")) {
      return Optional.empty();
    }
    return workArea
        .texts(
            sql(
"""
select string_agg(k, ',') from (select distinct * from {relation} r (k) limit {most} + 1)
having count(*) between 1 and {most} and count(k) = count(*)
""")
                .with("relation", relation)
                .with("most", MOST_KEYS_IN_TEXT)
                .text())
        .stream()
        .map(keys ->
            quote(columns.getFirst().name())
                + " in (select cast(k as bigint) from unnest(split('"
                + keys
                + "', ',')) keys (k))")
        .findAny();
  }

  /** A select list that gives each column the value of an expression. */
  static String typed(List<SqlColumn> columns, List<String> expressions) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> columns.get(i).holding(expressions.get(i)))
        .collect(joining(", "));
  }

  void expectCopies(List<LakeTable> tables) {
    files.listAhead(tables);
  }

  /** Makes a work table of a quoted name with all of a stored table's rows. */
  void copy(String name, LakeTable table, Horizon horizon) {
    if (!files.copy(name, table, horizon)) {
      download(name, "select * from " + table.relation(horizon) + " r");
    } else {
      trino.note(table.rows() + " rows came from Trino");
    }
    long rows = workArea.count(name);
    if (rows != table.rows()) {
      throw new LoadFailure(
          table.name().name()
              + " should have "
              + table.rows()
              + " rows, and its Iceberg table "
              + table.store()
              + " has "
              + rows
              + ". Something other than Starwright has changed that. Restore a backup.");
    }
  }

  /** Makes a work table of a quoted name with the result of a query on Trino, in its order. */
  void download(String table, String query) {
    trino.query(
        query,
        result -> {
          ResultSetMetaData description = result.getMetaData();
          List<SqlColumn> columns = new ArrayList<>();
          for (int i = 1; i <= description.getColumnCount(); i++) {
            columns.add(
                Types.fromTrino(description.getColumnLabel(i), description.getColumnTypeName(i))
                    .shared());
          }
          List<String> names = numbered("c", columns.size());
          Rows texts =
              workArea.receive(
                  "arrived",
                  names.stream().map(name -> new SqlColumn(name, "VARCHAR")).toList(),
                  rowsOf(result, names.size()));
          workArea.execute(
              "create temporary table "
                  + table
                  + " as select "
                  + typed(columns, names)
                  + " from "
                  + texts);
          workArea.discard(texts);
          trino.note(texts.count() + " rows came from Trino");
          return table;
        });
  }

  private static DuckDbDatabase.RowSource rowsOf(ResultSet result, int columns) {
    return rows -> {
      @Nullable String[] values = new String[columns];
      while (result.next()) {
        for (int i = 0; i < columns; i++) {
          values[i] = result.getString(i + 1);
        }
        rows.add(Arrays.asList(values));
      }
    };
  }
}
