package io.starwright.ops.docs;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Scd;
import io.starwright.config.model.Screen;
import io.starwright.ops.docs.Cell.Style;
import io.starwright.ops.docs.Tabular.Field;
import io.starwright.warehouse.dictionary.ColumnRule;
import io.starwright.warehouse.dictionary.DataMap;
import io.starwright.warehouse.dictionary.StarColumn;
import io.starwright.warehouse.dictionary.StarTable;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The data dictionary and the logical data map of some tables.
 *
 * @param stored the columns that the warehouse has, by table, for the types that only it knows
 */
public record ColumnTables(DataMap map, Map<String, List<SqlColumn>> stored) {

  /** Each table's own description is a row with no column, which only a file needs. */
  Tabular wholeDictionary(List<StarTable> tables) {
    List<List<Cell>> rows = new ArrayList<>();
    for (StarTable table : tables) {
      rows.add(
          Stream.of(
                  table.name(),
                  "",
                  (table.description() + " " + table.grain()).strip(),
                  "",
                  Screen.word(table.kind()),
                  "")
              .map(Cell::text)
              .toList());
      rows.addAll(dictionary(table).rows());
    }
    return new Tabular(dictionary(tables.get(0)).headings(), rows);
  }

  public Tabular dictionary(StarTable table) {
    return Tabular.of(
        table.columns(),
        List.of(
            new Field<>("Table", column -> Cell.text(table.name())),
            new Field<>("Column", column -> name(table, column)),
            new Field<>("Description", ColumnTables::description),
            new Field<>("Type", column -> type(table, column)),
            new Field<>("Role", ColumnTables::role),
            new Field<>("History", ColumnTables::history)));
  }

  public Tabular dataMap(List<StarTable> tables) {
    return Tabular.of(
        tables.stream().flatMap(table -> map.lines(table).stream()).toList(),
        List.of(
            new Field<>("Target table", line -> Cell.text(line.table().name())),
            new Field<>("Target column", line -> name(line.table(), line.column())),
            new Field<>("Type", line -> type(line.table(), line.column())),
            new Field<>("SCD", line -> scd(line.column())),
            new Field<>(
                "Source column",
                line ->
                    Cell.of(
                        Style.NAMES,
                        line.sources().stream().map(String::valueOf).collect(joining("\n")))),
            new Field<>(
                "Rule",
                line ->
                    Cell.of(
                        line.rule().equals(ColumnRule.GENERATED.text()) ? Style.QUIET : Style.RULE,
                        line.rule()))));
  }

  private static Cell name(StarTable table, StarColumn column) {
    return Cell.of(Style.SUBJECT, column.name())
        .linkedTo(
            table.joins().stream()
                .filter(join -> join.column().equals(column.name()))
                .map(join -> Site.pageOf(join.table()))
                .findFirst()
                .orElse(""));
  }

  private Cell type(StarTable table, StarColumn column) {
    return Cell.of(
        Style.NAMES,
        column.type() != null
            ? column.type().toString()
            : stored.getOrDefault(table.name(), List.of()).stream()
                .filter(known -> known.name().equals(column.name()))
                .map(ColumnTables::inModelWords)
                .findFirst()
                .orElse(""));
  }

  private static String inModelWords(SqlColumn column) {
    return Stream.of(ColumnType.TEXT, ColumnType.INTEGER, ColumnType.DOUBLE)
        .filter(type -> SqlColumn.typeName(type).equals(column.type()))
        .map(String::valueOf)
        .findFirst()
        .orElse(column.type().toLowerCase(Locale.ROOT));
  }

  private static Cell role(StarColumn column) {
    return column.role() == StarColumn.Role.LEVEL
        ? Cell.text("level: do not sum over time")
        : Cell.of(Style.QUIET, Screen.word(column.role()).replace('_', ' '));
  }

  private static Cell description(StarColumn column) {
    return Cell.of(
        column.role() == StarColumn.Role.HOUSEKEEPING ? Style.QUIET : Style.TEXT,
        column.description());
  }

  private static Cell scd(StarColumn column) {
    return Cell.text(column.scd() == null ? "" : String.valueOf(column.scd().number()));
  }

  private static Cell history(StarColumn column) {
    Scd scd = column.scd();
    return scd == null
        ? Cell.text("")
        : Cell.of(
            scd == Scd.OVERWRITTEN ? Style.QUIET : Style.TEXT,
            switch (scd) {
              case ORIGINAL -> "first value";
              case OVERWRITTEN -> "latest value";
              case VERSIONED -> "as at the time";
              case WITH_PREVIOUS -> "latest and previous";
            });
  }
}
