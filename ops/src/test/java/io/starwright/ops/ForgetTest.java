package io.starwright.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.starwright.routes.files.Disk;
import io.starwright.routes.mail.Mailbox;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnEveryWarehouse
class ForgetTest {

  private static final List<String> SECRETS =
      List.of("Zsuzsanna", "Hiddenville", "Secretburg", "555-0199");

  @TempDir Path folder;
  @TempDir Path elsewhere;
  private Sandbox project;

  @BeforeEach
  void loadThreeDays() {
    project =
        Sandbox.retail(
            folder,
            "aggregates: { names: { fact: sales, by: [customer.name], measures: { amount:"
                + " sum(amount) } } }");
    project.model(
        Disk.lines(folder.resolve("starwright.yaml")).stream()
            .map(line -> line.replace("folder: data", "folder: data\n    staging: persistent"))
            .collect(joining("\n")));
    deliver("Hiddenville,555-0199", 1);
    deliver("Secretburg,555-0199,ragged", 2);
    deliver("Secretburg,555-0199", 3);
  }

  @Test
  void reachesAMatchedMembersRecordsUnderCleansedKeysAndTheMailOfAFailedLoad() throws IOException {
    project =
        new Sandbox(elsewhere)
            .model(
                """
                name: retail
                cleansing: { upper: "upper({column})" }
                sources:
                  shop: { folder: data, staging: persistent, tables: { crm: crm.csv, web: web.csv } }
                dimensions:
                  customer:
                    sources:
                      crm: { from: shop.crm, key: [code], cleanse: upper, screens: [{ column: city, max_length: 10, action: stop }] }
                      web: { from: shop.web, key: [site, login] }
                    match: [{ exact: [name] }]
                    columns: { code: text, name: text, city: text }
                """)
            .file("data/crm.csv", "code,name,city\nC1,Ada,Gyor\nc2,Zsuzsanna,Hiddenville\n")
            .file("data/web.csv", "site,login,code,name,city\nhu,zs,,Zsuzsanna,555-0199\n");
    folder = elsewhere;
    project.expect(1, "run");
    project
        .file("data/crm.csv", "code,name,city\nC1,Ada,Gyor\nc2,Zsuzsanna,Secretburg\n")
        .run("2024-01-02");

    project.expect(0, "forget", "customer", "web", "hu, zs");
    assertForgotten();
    project
        .file("data/crm.csv", "code,name,city\nc2,Zsuzsanna,Secretburg\nC1,Ada,Gyor\n")
        .run("2024-01-03");
    assertForgotten();
  }

  private void deliver(String details, int day) {
    project
        .file(
            "data/customers.csv",
            "code,name,city,phone\nC1,Ada,Gyor,1\nC2,Zsuzsanna," + details + "\n")
        .file(
            "data/sales.csv",
            "id,sold_at,customer,amount\n" + day + ",2024-01-0" + day + ",C2,10\n")
        .run("2024-01-0" + day);
  }

  /**
   * Looks in every table, before-images included, and in the bytes of every file but the source's
   * own.
   */
  private void assertForgotten() throws IOException {
    for (String table :
        project.query(
            "select table_schema || '.' || table_name from information_schema.tables where"
                + " table_schema not in ('pg_catalog', 'information_schema')")) {
      assertThat(String.join("\n", project.query("select * from " + table)))
          .as(table)
          .doesNotContain(SECRETS);
    }
    if (project.warehouse == TestWarehouse.POSTGRESQL) {
      assertThat(
              project
                  .query("select concat(most_common_vals, histogram_bounds) from pg_stats")
                  .toString())
          .doesNotContain(SECRETS);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file :
          files
              .filter(Files::isRegularFile)
              .filter(path -> !path.startsWith(folder.resolve("data")))
              .toList()) {
        String content =
            file.toString().endsWith(".eml")
                ? Sandbox.textOf(Mailbox.read(file))
                : Files.readString(file, StandardCharsets.ISO_8859_1);
        assertThat(SECRETS).as(file.toString()).noneMatch(content::contains);
      }
    }
    assertThat(project.query("select name from dim_customer where code = 'C1'"))
        .containsExactly("Ada");
  }

  @Test
  void leavesNoTraceAndKeepsTheTotals() throws IOException {
    assertThatThrownBy(this::assertForgotten).isInstanceOf(AssertionError.class);
    project.expect(0, "forget", "customer", "C2");
    assertForgotten();
    assertThat(
            project.query(
                "select code, sum(amount) from fact_sales join dim_customer using (customer_key)"
                    + " group by code"))
        .containsExactly("C2,30.00");
    assertThat(project.query("select * from agg_names")).containsExactly(",30.00");
    assertThat(project.expect(1, "forget", "customer", "C3")).contains("knows nothing");
  }

  @Test
  void survivesUndoReplayAndASourceThatStillSendsThePerson() throws IOException {
    project.expect(0, "forget", "customer", "C2");
    project.expect(0, "undo");
    project.expect(0, "undo");
    assertForgotten();
    assertThat(project.query("select * from agg_names")).containsExactly(",10.00");
    project.expect(0, "run", "--replay", "2");
    assertForgotten();
    deliver("Hiddenville,555-0199 ext. 2", 4);
    deliver("Hiddenville,555-0199,ragged again", 5);
    assertForgotten();
    assertThat(project.query("select sum(amount) from fact_sales")).containsExactly("40.00");
  }

  @Test
  void survivesTheRestoreOfAnEarlierBackup() throws IOException {
    String backup = elsewhere.resolve("backup.zip").toString();
    project.expect(0, "backup", backup);
    project.expect(0, "forget", "customer", "C2");
    project.expect(0, "restore", backup, "--replace");
    assertForgotten();
  }
}
