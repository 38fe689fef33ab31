package io.starwright.routes.source;

import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Lookup;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.csv.CsvFile;
import io.starwright.routes.csv.Header;
import io.starwright.routes.files.FileFinder;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.ledger.Lookups;
import io.starwright.warehouse.sql.LoadFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A fuzzy lookup's list in delimited files of a folder. It is read for each load, and never down.
 */
record ReferenceFile(Lookup lookup, List<String> columns) implements Lookups.ListInquiry {

  @Override
  public Optional<Lookups.Listing> read() {
    List<List<@Nullable String>> rows = new ArrayList<>();
    SourceTable table = lookup.table();
    List<String> names = FileFinder.find(table);
    if (names.isEmpty()) {
      throw failure("there is no " + table.file() + " in " + table.whereabouts());
    }
    for (String name : names) {
      CsvFile file = new CsvFile(table, name, FileFinder.resolve(table, name));
      Header header = Header.find(file, columns.stream().map(ColumnNames::fold).collect(toSet()));
      List<Integer> positions =
          columns.stream().map(column -> position(header, column, name)).toList();
      file.forEachRow(
          header,
          (line, values) -> {
            rows.add(
                positions.stream()
                    .<@Nullable String>map(at -> at < values.size() ? values.get(at) : null)
                    .toList());
            return true;
          });
    }
    return Optional.of(new Lookups.Listing(rows, Lookups.Provenance.ASKED));
  }

  @Override
  public Optional<String> outage() {
    return Optional.empty();
  }

  private int position(Header header, String column, String file) {
    return header
        .position(List.of(column), file)
        .orElseThrow(() ->
            failure(
                file
                    + " has no column '"
                    + column
                    + "'. It has: "
                    + String.join(", ", header.names())));
  }

  private LoadFailure failure(String finding) {
    return new LoadFailure("The lookup " + lookup.name() + " cannot be read: " + finding + ".");
  }
}
