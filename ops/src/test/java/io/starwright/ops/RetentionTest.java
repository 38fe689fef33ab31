package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnEveryWarehouse
class RetentionTest {

  @TempDir Path folder;

  private Sandbox loadThreeTimes(String retention) {
    Sandbox project = Sandbox.retail(folder, "");
    project.model(
        Sandbox.RETAIL.replace("folder: data", "folder: data\n    staging: persistent")
            + "retention: "
            + retention);
    for (int day = 1; day <= 3; day++) {
      project
          .file("data/sales.csv", "id,sold_at,customer,amount\n" + day + ",2024-01-01,C1,1\n")
          .run("2024-01-0" + day);
    }
    return project;
  }

  private long rememberedProcesses() throws SQLException {
    try (Connection store =
            DriverManager.getConnection(
                "jdbc:h2:file:" + folder.resolve(".starwright/workflows/store"));
        Statement statement = store.createStatement();
        ResultSet count = statement.executeQuery("select count(*) from act_hi_procinst")) {
      count.next();
      return count.getLong(1);
    }
  }

  @Test
  void keepsAnArchiveWithChecksumsAndTheWorkflowsHistory() throws SQLException {
    loadThreeTimes("{}");
    Path archived = folder.resolve(".starwright/archive/3/shop.sales/sales.csv");
    assertThat(archived).hasSameBinaryContentAs(folder.resolve("data/sales.csv"));
    assertThat(archived)
        .hasDigest(
            "SHA-256",
            Disk.lines(folder.resolve(".starwright/archive/3/SHA256SUMS"))
                .get(0)
                .replace("  shop.sales/sales.csv", ""));
    assertThat(Disk.list(folder.resolve(".starwright/extracts"))).hasSize(4);
    assertThat(rememberedProcesses()).isEqualTo(3);
  }

  @Test
  void givesUpWhatIsPastItsTime() throws SQLException {
    loadThreeTimes("{ undo_loads: 1, archive: 0s, workflow_history: 0s }");
    assertThat(folder.resolve(".starwright/archive/2")).doesNotExist();
    assertThat(Disk.list(folder.resolve(".starwright/extracts")))
        .singleElement()
        .satisfies(
            copy -> assertThat(copy).hasSameBinaryContentAs(folder.resolve("data/sales.csv")));
    assertThat(rememberedProcesses()).isLessThan(2);
  }
}
