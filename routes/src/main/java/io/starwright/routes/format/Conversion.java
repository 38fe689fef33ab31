package io.starwright.routes.format;

import io.starwright.config.model.FileFormat;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.input.ParquetFile;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The conversion of one file. */
public record Conversion(SourceTable table, Appetite appetite, String name) {

  /**
   * Writes a file's rows to another as delimited text, or copies it if that is what it is.
   *
   * @throws LoadFailure if it is not in the table's format
   */
  public void run(Path from, Path to) throws IOException {
    switch (table.format()) {
      case FileFormat.Delimited _, FileFormat.Rows _ -> Files.copy(from, to);
      case FileFormat.Json json ->
          new Tabulation(name, appetite)
              .copy(new JsonFile(name, () -> Files.newInputStream(from), json), to);
      case FileFormat.Xml xml ->
          new Tabulation(name, appetite).copy(new XmlFile(name, from, xml), to);
      case FileFormat.FixedWidth fixed -> {
        try (RowWriter rows = new RowWriter(to, appetite)) {
          new FixedWidthFile(name, fixed).copy(from, rows);
        }
      }
      case FileFormat.Excel excel -> new Workbook(name, excel, appetite).copy(from, to);
      case FileFormat.Parquet _ -> copyParquet(from, to);
    }
  }

  private void copyParquet(Path from, Path to) {
    try {
      ParquetFile.toCsv(from, to, appetite::styleOf);
    } catch (DatabaseFailure e) {
      throw new LoadFailure(
          name
              + " cannot be read as Parquet: "
              + e.getMessage().lines().findFirst().orElse("").replace(from.toString(), name),
          e);
    }
  }
}
