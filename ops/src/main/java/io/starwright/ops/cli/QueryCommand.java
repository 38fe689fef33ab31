package io.starwright.ops.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.starwright.config.model.Project;
import io.starwright.ops.report.TextTable;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.query.Queries;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Run a read-only query on the warehouse.",
    footer = {
      "",
      "Examples:",
      "  starwright query \"select * from etl.loads\"",
      "  starwright query \"select * from agg_monthly\" --format csv > monthly.csv"
    })
final class QueryCommand extends ProjectCommand {

  private static final int MOST_ROWS_IN_A_TABLE = 1000;

  enum Format {
    TABLE,
    CSV
  }

  @Parameters(paramLabel = "SQL", description = "The query, in the warehouse's SQL.")
  String sql = "";

  @Option(
      names = "--format",
      paramLabel = "table|csv",
      description = "table (default) shows the first 1,000 rows; csv gives all.")
  Format format = Format.TABLE;

  @Option(
      names = "--as-written",
      description = "Read the tables that the query names, and no aggregate in their place.")
  boolean asWritten;

  QueryCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return false;
  }

  @Override
  int call(Project project) {
    try {
      return reading(
          project, warehouse -> format == Format.CSV ? printCsv(warehouse) : printTable(warehouse));
    } catch (DatabaseFailure e) {
      throw Warehouse.homeOf(project).exists()
          ? e
          : new LoadFailure("Nothing has been loaded yet. " + e.getMessage(), e);
    }
  }

  private long run(Warehouse warehouse, Listing.Sink sink) {
    Queries.Answered answer =
        warehouse.queries().stream(
            sql, asWritten ? Queries.Reading.AS_WRITTEN : Queries.Reading.NAVIGATED, sink);
    Optional.of(answer.route().describe())
        .filter(route -> !route.isEmpty())
        .ifPresent(terminal::tell);
    return answer.rows();
  }

  private int printCsv(Warehouse warehouse) {
    CsvWriter csv =
        CsvWriter.builder().lineDelimiter(LineDelimiter.CRLF).bufferSize(0).build(terminal.out());
    run(
        warehouse,
        new Listing.Sink() {
          @Override
          public void start(List<SqlColumn> columns) {
            csv.writeRecord(SqlColumn.namesOf(columns));
          }

          @Override
          public void row(List<@Nullable String> values) {
            csv.writeRecord(values);
          }
        });
    return terminal.out().checkError() ? Cli.FAILED : Cli.DONE;
  }

  private int printTable(Warehouse warehouse) {
    Listing.Collector first = new Listing.Collector(MOST_ROWS_IN_A_TABLE);
    long rows = run(warehouse, first);
    terminal.print(TextTable.of(first.listing()));
    terminal.print(
        "("
            + Words.counted(rows, "row")
            + (rows > MOST_ROWS_IN_A_TABLE ? "; --format csv gives them all)" : ")"));
    return Cli.DONE;
  }
}
