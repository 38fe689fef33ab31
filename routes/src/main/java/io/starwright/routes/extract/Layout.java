package io.starwright.routes.extract;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.SourceTable;
import io.starwright.config.model.TimeFormat;
import io.starwright.routes.csv.CsvFile;
import io.starwright.routes.csv.Header;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Part;
import io.starwright.warehouse.sql.LoadFailure;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** Which values a transfer takes from each row of a source table's files. */
record Layout(SourceTable table, List<Wanted> values, String reader) {

  /**
   * One value.
   *
   * @param names the source columns that may hold it, in order of preference
   */
  record Wanted(List<String> names, boolean required) {}

  /** The source fields of a feed that reads one table. */
  static Layout ofFields(SourceTable table, Feed feed) {
    return new Layout(
        table,
        feed.sourceFields().stream()
            .map(field -> new Wanted(field.source().names(), true))
            .toList(),
        feed.table());
  }

  /** Every column that any of the files has. Those among the given words must be in all of them. */
  static Layout ofAllColumns(
      SourceTable table, Collection<String> columns, Collection<String> words, String reader) {
    Set<String> needed = words.stream().map(ColumnNames::fold).collect(toSet());
    Map<String, Wanted> values = new LinkedHashMap<>();
    Stream.concat(
            columns.stream(),
            table.fileTime() == null ? Stream.empty() : Stream.of(SourceTable.FILE_TIME_COLUMN))
        .filter(name -> !name.isEmpty())
        .forEach(name ->
            values.putIfAbsent(
                ColumnNames.fold(name),
                new Wanted(List.of(name), needed.contains(ColumnNames.fold(name)))));
    return new Layout(table, List.copyOf(values.values()), reader);
  }

  List<String> columns() {
    return values.stream().map(value -> value.names().get(0)).toList();
  }

  /**
   * Where each value is in one file.
   *
   * @throws LoadFailure if the file lacks a column that is read
   */
  List<Part.Value> locate(CsvFile file, Header header) {
    List<String> lacking = lacking(file, header);
    if (!lacking.isEmpty()) {
      throw new LoadFailure(
          file.name()
              + " has no column "
              + String.join(", ", lacking)
              + ", which "
              + reader
              + " reads. Its header, on line "
              + header.lastLine()
              + ", has: "
              + header.names().stream()
                  .limit(50)
                  .map(name -> name.substring(0, Math.min(name.length(), 100)))
                  .collect(joining(", "))
              + ". If a column has another name there, list that under 'from'.");
    }
    return values.stream().map(value -> locate(value, file, header)).toList();
  }

  /** The columns that are read and that a file lacks, as a message names them. */
  List<String> lacking(CsvFile file, Header header) {
    return values.stream()
        .filter(
            value -> value.required() && locate(value, file, header) instanceof Part.Value.Absent)
        .map(value -> "'" + String.join("' or '", value.names()) + "'")
        .distinct()
        .toList();
  }

  private Part.Value locate(Wanted value, CsvFile file, Header header) {
    TimeFormat fileTime = table.fileTime();
    if (fileTime != null && value.names().contains(SourceTable.FILE_TIME_COLUMN)) {
      return new Part.Value.Constant(timeOf(file, fileTime));
    }
    OptionalInt position =
        value.required()
            ? header.position(value.names(), file.name())
            : header.firstPosition(value.names().get(0));
    return position.isPresent() ? new Part.Value.At(position.getAsInt()) : new Part.Value.Absent();
  }

  private String timeOf(CsvFile file, TimeFormat format) {
    String baseName = file.name().substring(file.name().lastIndexOf('/') + 1);
    return format
        .findIn(baseName, table.timezone())
        .or(() -> format.findIn(file.name(), table.timezone()))
        .map(time -> time.atZone(table.timezone()))
        // Midnight is given as a date, so that its calendar key is never shifted.
        .map(time ->
            time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time))
        .orElseThrow(() ->
            new LoadFailure(
                "The name "
                    + file.name()
                    + " holds no time in the form "
                    + format.pattern()
                    + ", which the file_time of "
                    + table.qualifiedName()
                    + " asks for."));
  }
}
