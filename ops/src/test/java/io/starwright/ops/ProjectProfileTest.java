package io.starwright.ops;

import static io.starwright.ops.ProfileTest.each;
import static io.starwright.ops.ProfileTest.profile;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Profiles of a project's sources: their settings, what is saved, and what is left alone. */
class ProjectProfileTest {
  @TempDir Path folder;

  @Test
  void readsEachTableWithItsOwnSettingsBeforeAnythingIsModelled() {
    Sandbox project =
        new Sandbox(folder)
            .model(
                """
                name: early
                sources:
                  shop:
                    folder: data
                    tables:
                      towns: { file: towns.csv, encoding: windows-1250, nulls: [NA], decimal: comma }
                      stock: { file: stock.txt, fields: { code: 1-3, qty: 4-6 } }
                      later: { file: later.csv, optional: true }
                  feed: { tables: { rates: { route: "direct:rates", format: json } } }
                workflow: { routes: routes.yaml }
                """)
            .file(
                "data/towns.csv",
                "town,people\nGyőr,130.191\nNA,1.500\n".getBytes(Charset.forName("windows-1250")))
            .file("data/stock.txt", "007 12\n")
            .file(
                "routes.yaml",
                "- route: { from: { uri: 'direct:rates', steps: [{ setBody: { constant: '[{\"of\":"
                    + " \"EUR\", \"is\": 4}]' } }] } }");

    assertThat(
            each(
                profile(project).get("tables"),
                "name",
                "columns/0/nulls",
                "columns/0/statistics/min",
                "columns/1/statistics/max"))
        .containsExactly("shop.towns 1 Győr 130191", "shop.stock 0 007 12", "feed.rates 0 EUR 4");
    assertThat(each(profile(project, "shop").get("tables"), "name"))
        .containsExactly("shop.towns", "shop.stock");
    assertThat(each(profile(project, "shop.stock").get("tables"), "name"))
        .containsExactly("shop.stock");
    assertThat(project.expect(2, "profile", "shop.town")).contains("Did you mean 'shop.towns'?");
    assertThat(folder.resolve("warehouse.duckdb")).doesNotExist();
    assertThat(Disk.list(folder.resolve(".starwright/profile")))
        .extracting(file -> file.getFileName().toString())
        .containsExactly(".gitignore", "latest.json");
  }

  @Test
  void readsAllOfADatabasesTableAndLeavesItsWatermark() throws IOException, InterruptedException {
    try (ThrowawayDatabase database = new ThrowawayDatabase(ThrowawayDatabase.Kind.SQLITE)) {
      String url = database.create();
      ThrowawayDatabase.execute(
          url,
          "create table sales (id integer, note text)",
          "insert into sales values (1, 'a'), (5000, 'b')");
      Sandbox project =
          new Sandbox(folder)
              .model(
                  """
                  name: erp
                  sources:
                    erp:
                      url: "%s"
                      tables: { sales: { watermark: id }, big: { query: select id from sales where id > 1 } }
                  facts:
                    sales: { from: erp.sales, key: [id], columns: { id: integer } }
                  """
                      .formatted(url));
      project.run("2024-01-01");
      ThrowawayDatabase.execute(url, "insert into sales values (6000, 'c'), (9000, 'd')");
      Map<String, List<String>> before = project.snapshot();

      assertThat(each(profile(project).get("tables"), "name", "rows", "headers"))
          .containsExactly("erp.sales 4 [[id,note]]", "erp.big 3 [[id]]");

      assertThat(project.snapshot()).isEqualTo(before);
      project.run("2024-01-02");
      assertThat(project.query("select id from fact_sales"))
          .containsExactly("1", "5000", "6000", "9000");
    }
  }

  @Test
  void theConsoleShowsTheLatestUntilAMemberIsForgotten() throws IOException {
    Sandbox project =
        Sandbox.retail(folder, "")
            .file("data/customers.csv", "code,name,city\nC1,<i>Ada</i>,Gyor\n");
    try (Server server = new Server(project)) {
      project.run("2024-01-02");
      assertThat(server.text("/profile")).contains("There is no profile");

      JsonNode printed = profile(project);

      assertThat(server.get("/profile")).isEqualTo(printed);
      assertThat(server.text("/profile"))
          .contains("&lt;i&gt;Ada", "href=\"/profile\" aria-current=\"page\"");
      assertThat(server.text("/profile?table=shop.sales"))
          .contains("sold_at")
          .doesNotContain("Gyor");
      assertThat(server.text("/profile.html")).contains("sold_at", "Gyor");

      project.expect(0, "forget", "customer", "C1");

      assertThat(folder.resolve(".starwright/profile")).doesNotExist();
      assertThat(server.text("/profile")).contains("There is no profile");
    }
  }
}
