package io.starwright.routes.format;

import io.starwright.config.model.FileFormat;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.input.ParquetFile;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.SqlColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conversion of one file. */
public record Conversion(SourceTable table, Appetite appetite, String name) {

  /**
   * Writes a file's rows to another as delimited text, or copies it if that is what it is.
   *
   * @throws LoadFailure if it is not in the table's format
   */
  public void run(Path from, Path to) throws IOException {
    FileFormat format = table.format();
    if (format instanceof FileFormat.Delimited) {
      Files.copy(from, to);
      return;
    }
    try (RowWriter rows = new RowWriter(to, appetite)) {
      if (format instanceof FileFormat.FixedWidth fixed) {
        new FixedWidthFile(name, fixed).copy(from, rows);
      } else if (format instanceof FileFormat.Json json) {
        Records.copy(
            name, new JsonFile(name, () -> Files.newInputStream(from), json), appetite, rows);
      } else if (format instanceof FileFormat.Xml xml) {
        Records.copy(name, new XmlFile(name, from, xml), appetite, rows);
      } else if (format instanceof FileFormat.Excel excel) {
        new Workbook(name, excel, appetite).copy(from, rows);
      } else {
        copyParquet(from, rows);
      }
    }
  }

  private void copyParquet(Path from, RowWriter rows) {
    try {
      ParquetFile.read(
          from,
          new Listing.Sink() {
            private List<Boolean> numbers = List.of();

            @Override
            public void start(List<SqlColumn> columns) {
              numbers =
                  columns.stream()
                      .map(column -> column.type().matches("DECIMAL.*|DOUBLE|FLOAT"))
                      .toList();
              rows.header(SqlColumn.namesOf(columns));
            }

            @Override
            public void row(List<@Nullable String> values) {
              rows.row(values, numbers::get);
            }
          });
    } catch (DatabaseFailure e) {
      throw new LoadFailure(
          name
              + " cannot be read as Parquet: "
              + e.getMessage().lines().findFirst().orElse("").replace(from.toString(), name),
          e);
    }
  }
}
