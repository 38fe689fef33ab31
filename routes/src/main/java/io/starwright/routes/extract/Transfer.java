package io.starwright.routes.extract;

import io.starwright.routes.csv.CsvFile;
import io.starwright.routes.csv.DecodedRows;
import io.starwright.routes.csv.Header;
import io.starwright.routes.csv.RegularityScan;
import io.starwright.routes.files.FileSelection;
import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.input.Part;
import io.starwright.warehouse.ledger.LoadedFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rows of some files of one source table, on their way to the work area. */
public final class Transfer implements AutoCloseable {

  /**
   * One file of a transfer. It is either {@linkplain #passOn passed on} as it is, or {@linkplain
   * #decode decoded}.
   */
  public final class Item {
    private final FileSelection.Chosen chosen;
    private final CsvFile file;
    private final Header header;
    private final List<Part.Value> values;
    private Optional<RegularityScan.Regular> regular = Optional.empty();

    private Item(FileSelection.Chosen chosen, CsvFile file, Header header) {
      this.chosen = chosen;
      this.file = file;
      this.header = header;
      this.values = layout.locate(file, header);
    }

    public boolean isRegular() {
      regular = RegularityScan.of(file, header);
      return regular.isPresent();
    }

    public void passOn() {
      RegularityScan.Regular scan = regular.orElseThrow();
      parts.add(
          new Part.Regular(
              file.path(),
              chosen.id(),
              header.separator(),
              header.lastLine(),
              header.lastLine() + 1 - file.table().addedLines(),
              header.width(),
              values,
              file.table().nulls(),
              scan.rows()));
      count(
          new DecodedRows.Counted(
              scan.rows(),
              header.lastLine() - file.table().addedLines() + scan.rows(),
              scan.hasQuotes()));
    }

    public void decode() {
      count(decoded.add(file, chosen.id(), header, values));
    }

    private void count(DecodedRows.Counted counted) {
      rows += counted.rows();
      punctuation.put(
          chosen.id(),
          switch (header.separator()) {
            case ';' -> Extract.Punctuation.SEMICOLON_SEPARATED;
            case ',' ->
                counted.hasCommas()
                    ? Extract.Punctuation.COMMA_SEPARATED
                    : Extract.Punctuation.NO_COMMAS;
            default -> Extract.Punctuation.OTHERWISE_SEPARATED;
          });
      readings.add(chosen.asRead(loadId, signature, counted.lastLine()));
    }
  }

  private final Layout layout;
  private final int loadId;
  private final String signature;
  private final DecodedRows decoded;
  private final List<Item> items = new ArrayList<>();
  private final List<Part> parts = new ArrayList<>();
  private final Map<Integer, Extract.Punctuation> punctuation = new HashMap<>();
  private final List<LoadedFile> readings = new ArrayList<>();
  private long rows;

  Transfer(Layout layout, int loadId, String signature, Path scratchFile) {
    this.layout = layout;
    this.loadId = loadId;
    this.signature = signature;
    this.decoded = new DecodedRows(scratchFile, layout.values().size());
  }

  void add(FileSelection.Chosen chosen, CsvFile file, Header header) {
    items.add(new Item(chosen, file, header));
  }

  List<Item> items() {
    return items;
  }

  long rows() {
    return rows;
  }

  List<LoadedFile> readings() {
    return readings;
  }

  Extract.Table finish() {
    decoded.finish().ifPresent(parts::add);
    return new Extract.Table(layout.table(), layout.columns(), parts, punctuation);
  }

  @Override
  public void close() {
    decoded.close();
  }
}
