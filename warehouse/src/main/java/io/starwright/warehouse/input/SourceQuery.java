package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Input;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Runs a table's {@code sql} over its source tables, which it sees as columns of trimmed text. */
final class SourceQuery {

  private final Database database;
  private final Feed feed;

  SourceQuery(Database database, Feed feed) {
    // The sources' names could be taken for those of stored tables.
    this.database = database.workArea();
    this.feed = feed;
  }

  TextRows run(Input.Query query, Extract extract) {
    List<String> texts = numbered("_t", feed.sourceFields().size());
    List<TextRows.Chunk> chunks = new ArrayList<>();
    Map<String, String> views = new LinkedHashMap<>();
    Extract.Punctuation punctuation = Extract.Punctuation.NO_COMMAS;
    for (Extract.Table table : extract.tables()) {
      String rows =
          SqlColumn.noRows(
              numbered("_t", table.columns().size()).stream()
                  .map(name -> SqlColumn.of(name, ColumnType.TEXT))
                  .toList());
      if (!table.parts().isEmpty()) {
        rows =
            "(select * from "
                + unionAll(table.parts().stream().map(Part::select).toList())
                + " p where _ragged is null)";
      }
      views.put(
          quote(table.source().source()) + "." + quote(table.source().name()),
          "select "
              + IntStream.range(0, table.columns().size())
                  .mapToObj(i -> "_t" + (i + 1) + " as " + quote(table.columns().get(i)))
                  .collect(joining(", "))
              + " from "
              + rows
              + " r");
      table.parts().stream()
          .filter(Part.Decoded.class::isInstance)
          .forEach(part -> chunks.add(raggedRows(part, texts)));
      punctuation = Collections.max(concat(List.of(punctuation), table.punctuation().values()));
    }
    Rows result = evaluate(query, views, extract);
    List<SqlColumn> columns = database.describe("select * from " + result);
    Set<String> typed = new HashSet<>();
    List<String> values = new ArrayList<>();
    for (Field field : feed.sourceFields()) {
      SqlColumn column = find(field, columns);
      String name = texts.get(values.size());
      String text = "cast(" + quote(column.name()) + " as varchar)";
      if (!column.type().equals("VARCHAR")) {
        typed.add(name);
      }
      values.add((typed.contains(name) ? text : "nullif(trim(" + text + "), '')") + " as " + name);
    }
    chunks.add(
        new TextRows.Chunk(
            sql("select {file} as _file, 1 as _shift, cast(null as varchar) as _ragged, cast(null"
                    + " as varchar) as _text, {values} from {result}")
                .with("file", LoadedFile.QUERY_RESULT)
                .with("values", String.join(", ", values))
                .with("result", result)
                .text(),
            result.count(),
            punctuation != Extract.Punctuation.NO_COMMAS,
            null));
    return new TextRows(
        chunks, Map.of(LoadedFile.QUERY_RESULT, punctuation), extract.files(), typed, false);
  }

  /** A query cannot be shown a ragged row, but the row must still reach the quarantine. */
  private TextRows.Chunk raggedRows(Part part, List<String> texts) {
    Rows ragged =
        database.work(
            "ragged",
            sql("""
            select _file, _line - row_number() over () + 1 as _shift, _ragged, _text, {nulls}
            from (select *, _shift + row_number() over () - 1 as _line from ({rows}) p) numbered
            where _ragged is not null
            """)
                .with("rows", part.select())
                .with("nulls", each(texts, text -> "cast(null as varchar) as " + text))
                .text());
    return new TextRows.Chunk("select * from " + ragged, ragged.count(), false, null);
  }

  private Rows evaluate(Input.Query query, Map<String, String> views, Extract extract) {
    database.execute("use memory");
    try {
      extract
          .tables()
          .forEach(table ->
              database.execute("create schema if not exists " + quote(table.source().source())));
      views.forEach(
          (name, select) -> database.execute("create or replace view " + name + " as " + select));
      return database.work("result", "select * from " + Sql.enclose(query.query().sql()) + " q");
    } catch (DatabaseFailure e) {
      throw new LoadFailure(
          "The sql of "
              + feed.table()
              + " ("
              + query.place()
              + ") failed on "
              + extract.files().stream().map(LoadedFile::name).limit(10).collect(joining(", "))
              + ": "
              + e.getMessage(),
          e);
    } finally {
      database.execute("use " + DuckDb.CATALOG);
    }
  }

  private SqlColumn find(Field field, List<SqlColumn> columns) {
    for (String name : field.source().names()) {
      for (SqlColumn column : columns) {
        if (ColumnNames.fold(column.name()).equals(ColumnNames.fold(name))) {
          return column;
        }
      }
    }
    throw new LoadFailure(
        "The sql of "
            + feed.table()
            + " gives no column '"
            + field.source().names().get(0)
            + "'. It gives: "
            + each(columns, SqlColumn::name)
            + ".");
  }
}
