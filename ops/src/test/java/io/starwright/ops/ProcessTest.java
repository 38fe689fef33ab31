package io.starwright.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a real process shows: signals, locks and a full disk. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ProcessTest {

  @TempDir Path folder;

  @Test
  void aMalformedUrlKeepsItsPasswordOffTheTerminal() throws Exception {
    Sandbox project =
        new Sandbox(folder)
            .model(
                """
                name: leak
                sources: { erp: { url: "jdbc:postgresql://127.0.0.1?password=Sesame99", tables: { sales: sales } } }
                facts: { sales: { from: erp.sales, key: [id], columns: { id: integer } } }
                """);

    assertThat(Launcher.finish(Launcher.start(project, "run"), 1))
        .contains("the url is malformed")
        .doesNotContain("Sesame99");
  }

  @Test
  @OnEveryWarehouse
  void aSecondRunStartsNothingAndAnInterruptCancelsCleanly() throws Exception {
    Sandbox project = Sandbox.retail(folder, Sandbox.ENDLESS_AGGREGATE);
    Process first = Launcher.start(project, "run", "--debug");
    try {
      Launcher.awaitLine(first, "s  aggregate");
      assertThat(project.expect(1, "run"))
          .contains("load 1 (process " + first.pid() + ") is running");
      first.toHandle().destroy();
      assertThat(Launcher.finish(first, 1)).contains("The load was interrupted");
    } finally {
      first.destroyForcibly();
    }
    assertThat(project.query("select load_id, status, error from etl.loads"))
        .containsExactly("1,failed,The load was interrupted.");
    assertThat(folder.resolve(".starwright/work")).doesNotExist();
    Sandbox.retail(folder, "").expect(0, "retry");
  }

  @Test
  void waitsForAProgramThatHoldsTheWarehouseAndThenNamesIt() throws Exception {
    Sandbox project = Sandbox.retail(folder, "warehouse: { wait: 1s }");
    project.run("2024-01-01");
    Process patient;
    try (Connection tool = project.connect()) {
      assertThat(Launcher.finish(Launcher.start(project, "run"), 1))
          .contains("is held by", "(PID " + ProcessHandle.current().pid() + ")");
      assertThat(project.newMail()).singleElement().asString().contains("is held by");
      patient = Launcher.start(Sandbox.retail(folder, "warehouse: { wait: 5m }"), "run");
      Launcher.awaitLine(patient, "Waiting up to 300 s");
      assertThat(tool.isClosed()).isFalse();
    }
    assertThat(Launcher.finish(patient, 0)).contains("Load 2");
  }

  /**
   * A limit on the size of files makes writes fail as a full disk does. The limits stop the copy,
   * then the warehouse.
   */
  @ParameterizedTest
  @ValueSource(ints = {2, 6, 9})
  void aFullDiskLeavesTheOldStateAndTheNextRunRecovers(int megabytes) throws Exception {
    Sandbox project = Sandbox.retail(folder, "");
    project.run("2024-01-01");
    Launcher.finish(Launcher.start(project, "check"), 0);
    Map<String, List<String>> before = project.snapshot();
    Random random = new Random(1);
    project.file(
        "data/customers.csv",
        IntStream.range(0, 100_000)
            .mapToObj(i ->
                "C"
                    + i
                    + ","
                    + Long.toString(random.nextLong(), 36)
                    + ","
                    + Long.toString(random.nextLong(), 36))
            .collect(joining("\n", "code,name,city\n", "\n")));

    Process limited =
        Launcher.start(
            List.of("sh", "-c", "ulimit -f " + megabytes * 2048 + " && exec \"$@\"", "sh"),
            project,
            "run",
            "--as-of",
            "2024-01-02");
    assertThat(Launcher.finish(limited, 1)).contains("File too large");

    assertThat(project.snapshot()).isEqualTo(before);
    project.run("2024-01-02");
    assertThat(
            project.query(
                "select count(*) from dim_customer where is_current and customer_key > 0"))
        .containsExactly("100000");
    assertThat(project.query("select status from etl.loads"))
        .containsExactly("failed", "published", "published");
    assertThat(project.newMail()).anyMatch(message -> message.contains("File too large"));
  }

  @Test
  void aFileThatIsStillBeingWrittenIsLeftForTheNextLoad() throws IOException {
    Sandbox project = Sandbox.retail(folder, "");
    project.model(Sandbox.RETAIL.replace("folder: data", "folder: data\n    settle: 10m"));
    Files.writeString(
        folder.resolve("data/sales.csv"), "id,sold_at,customer,amount\n1,2024-01-01,C1,12");
    assertThat(project.run("2024-01-01")).contains("sales.csv is still being written");
    assertThat(project.query("select * from fact_sales")).isEmpty();
    project
        .file("data/sales.csv", "id,sold_at,customer,amount\n1,2024-01-01,C1,1234\n")
        .run("2024-01-02");
    assertThat(project.query("select amount from fact_sales")).containsExactly("1234.00");
  }

  @Test
  @OnEveryWarehouse
  void theBenchmarkChecksBothProgramsAnswers() throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(Launcher.SCRIPT.toString(), "bench", "--scale", "0.01", "--runs", "1"));
    if (TestWarehouse.chosen() == TestWarehouse.POSTGRESQL) {
      command.addAll(List.of("--warehouse", TestWarehouse.POSTGRESQL.urlFor(folder)));
    }
    Process bench = new ProcessBuilder(command).redirectErrorStream(true).start();
    assertThat(Launcher.finish(bench, 0)).contains("22000", "right answers");
  }
}
