package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnEveryWarehouse
class BackupTest {

  @TempDir Path folder;
  @TempDir Path elsewhere;

  @Test
  void bringsBackTheWarehouseAndTheTaskThatALoadWaitedAt() {
    Sandbox project =
        Sandbox.retail(folder, "    screens: [{ name: modest, check: amount < 100, action: ask }]");
    String backup = elsewhere.resolve("backup.zip").toString();
    project.run("2024-01-01");
    project
        .file("data/sales.csv", "id,sold_at,customer,amount\n2,2024-01-01,C1,500\n")
        .expect(3, "run");
    project.expect(0, "backup", backup);
    project.expect(0, "tasks", "abort");
    project
        .file("data/sales.csv", "id,sold_at,customer,amount\n3,2024-01-01,C1,3\n")
        .expect(0, "run");

    project.expect(2, "restore", backup);
    project.expect(0, "restore", backup, "--replace");
    project.expect(0, "tasks", "approve", "2");

    assertThat(project.query("select id from fact_sales")).containsExactly("1", "2");
    project.expect(0, "run");
    assertThat(project.query("select load_id, status from etl.loads"))
        .containsExactly("1,published", "2,published", "3,undone", "4,published");
  }

  @Test
  void replacesADamagedWarehouseButNeverWithADamagedBackup() throws IOException {
    Sandbox project = Sandbox.retail(folder, "");
    Path backup = elsewhere.resolve("backup.zip");
    project.run("2024-01-01");
    Map<String, List<String>> whole = project.snapshot();
    project.expect(0, "backup", backup.toString());
    byte[] bytes = Files.readAllBytes(backup);
    Path cut = Files.write(elsewhere.resolve("cut.zip"), Arrays.copyOf(bytes, bytes.length - 30));

    assertThat(project.expect(1, "restore", cut.toString(), "--replace"))
        .contains("cannot be read as a backup");
    assertThat(project.snapshot()).isEqualTo(whole);

    if (project.warehouse == TestWarehouse.DUCKDB) {
      project.file("warehouse.duckdb", "not a database");
    } else {
      project.sql("drop table etl.files cascade; drop table fact_sales");
    }
    project.expect(1, "run");
    project.expect(0, "restore", backup.toString(), "--replace");
    assertThat(project.snapshot()).isEqualTo(whole);
  }
}
