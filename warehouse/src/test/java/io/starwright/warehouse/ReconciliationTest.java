package io.starwright.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.starwright.config.model.Lookup;
import io.starwright.config.model.Project;
import io.starwright.config.reading.ProjectReader;
import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.input.Part;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadLog;
import io.starwright.warehouse.ledger.LoadOptions;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.ledger.Lookups;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Makes a load lose something as it is written, which nothing but reconciliation can notice. */
class ReconciliationTest {

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "delete from fact_sales where id = 2|fact_sales, rows accounted for: expected 3, found 2"
            + " (off by -1)",
        "update fact_sales set amount = amount - 0.01 where id = 3|fact_sales, sum(amount):"
            + " expected 60.06, found 60.05 (off by -0.01)",
        "update fact_sales set customer_key = 99 where id = 1|customer_key points at no row:"
            + " expected 0, found 1",
        "delete from dim_customer where code = 'C1'|customer_key points at no row: expected 0,"
            + " found 2"
      })
  void catchesALossAndPublishesNothing(String loss, String finding) throws IOException {
    try (Database database = DuckDb.inMemory()) {
      StarLoad load = merged(database);
      AtomicBoolean done = new AtomicBoolean();
      database.onStatement(statement -> {
        if (statement.sql().startsWith("insert into etl.changes") && !done.getAndSet(true)) {
          database.execute(loss);
        }
      });
      assertThatThrownBy(load::publish)
          .isInstanceOf(LoadFailure.class)
          .hasMessageContaining(finding);
      assertThat(
              database.texts(
                  "select table_name from duckdb_tables() where schema_name = 'main' and not"
                      + " temporary"))
          .isEmpty();
    }
  }

  @Test
  void passesAWholeLoad() throws IOException {
    try (Database database = DuckDb.inMemory()) {
      merged(database).publish();
      assertThat(database.texts("select name from etl.checks where passed"))
          .contains("rows accounted for", "sum(amount)");
    }
  }

  private StarLoad merged(Database database) throws IOException {
    Files.writeString(
        folder.resolve(Project.FILE_NAME),
        """
        name: t
        sources: { s: { folder: ., tables: { sales: sales.csv } } }
        dimensions: { customer: { from: s.sales, key: code, columns: { code: text } } }
        facts: { sales: { from: s.sales, key: id, references: { customer: { by: code } }, columns: { id: integer, amount: "decimal(8,2)" } } }
        """);
    Path file =
        Files.writeString(
            folder.resolve("sales.csv"), "id,amount,code\n1,10.01,C1\n2,20.02,C2\n3,30.03,C1\n");
    Project project = new ProjectReader(Map.of(), new SqlInspector()).read(folder);
    DuckDb.attachEmpty(database);
    Ledger.format().establish(database);
    StarLoad load =
        new StarLoad(
            new Workspace(
                database,
                project,
                new LoadLog(database).next(Load.Kind.RUN, Instant.EPOCH, LoadOptions.DEFAULT),
                new Lookups() {
                  @Override
                  public Inquiry open(Question question) {
                    throw new AssertionError("The model has no lookup");
                  }

                  @Override
                  public ListInquiry openList(Lookup lookup, List<String> columns) {
                    throw new AssertionError("The model has no lookup");
                  }
                }));
    for (Intake intake : load.intakes()) {
      List<Part.Value> values =
          intake.feed().sourceFields().stream()
              .<Part.Value>map(field ->
                  new Part.Value.At(List.of("id", "amount", "code").indexOf(field.label())))
              .toList();
      Part rows = new Part.Regular(file, 1, ',', 1, 2, 3, values, List.of(), 3);
      intake.stage(
          new Extract(
              List.of(
                  new Extract.Table(
                      project.tables().get(0),
                      List.of(),
                      List.of(rows),
                      Map.of(1, Extract.Punctuation.NO_COMMAS))),
              List.of(
                  new LoadedFile(
                      1, 1, "s.sales", "sales.csv", "checksum", 1, "signature", 4, 0, null)),
              List.of(),
              List.of()));
    }
    load.validate();
    load.merge();
    return load;
  }
}
