package io.starwright.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.starwright.routes.files.Disk;
import java.awt.Rectangle;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The site that {@code starwright docs} writes. */
class DocsTest {

  private static final String EVERY_KIND =
      """
      name: shop
      description: "<script>alert(1)</script> & more"
      models: [stock.yaml]
      fiscal_calendar: { starts: april }
      sources:
        shop:
          folder: data
          owner: "=cmd|' /C calc'!A0"
          priority: low
          tables:
            customers: { file: customers.csv, owner: Marketing, description: The list. }
            sales: "sales*.csv"
            stock: stock.csv
            tags: tags.csv
        crm:
          url: https://crm.example/${SECRET}/
          password: ${SECRET}
          priority: high
          tables: { leads: "leads.json?key=${SECRET}" }
      dimensions:
        customer:
          description: "</title><b>Who</b> buys."
          table: Vevők & <co>
          from: shop.customers
          key: [code]
          references: { joined: { dimension: date, by: [joined] } }
          hierarchies: { referrals: { parent: [referrer] } }
          columns:
            referrer: text
            code: text
            name: { type: text, scd: 3 }
            city: { type: text, scd: 2, description: "@home" }
            alias: { type: text, sql: "md5(name || '${SECRET}')" }
        tag: { from: shop.tags, key: [tag], columns: { tag: text } }
      bridges:
        tagged: { from: shop.tags, references: { customer: { by: [code] }, tag: { by: [tag] } }, per: customer }
      facts:
        sales:
          sql: select * from shop.sales where customer <> '${SECRET}'
          key: [id]
          at: sold_at
          references:
            customer: { by: [customer] }
            payer: { dimension: customer, by: [customer] }
            sold_on: { dimension: date, by: [sold_at] }
          junk: { terms: [paid_by] }
          columns: { id: integer, sold_at: timestamp, paid_by: text, amount: "decimal(12,2)" }
      aggregates:
        daily:
          fact: sales
          by: [sold_on.date]
          measures: { revenue: { sql: sum(amount), description: Takings. }, n: count(*) }
      """;

  private static final String STOCK =
      """
      description: What lies in store.
      facts:
        stock:
          from: shop.stock
          snapshot: { day: counted_on, levels: [on_hand], every: irregular }
          references: { counted_on: { dimension: date, by: [day] } }
          columns: { on_hand: integer }
      """;

  private static final Pattern LINK = Pattern.compile("(?:href|src)=\"([^\"#]*)[^\"]*\"");

  @TempDir Path folder;

  private String read(String name) {
    return Disk.text(folder.resolve("site").resolve(name));
  }

  private List<List<String>> csv(String name) {
    return CsvReader.builder().ofCsvRecord(read(name).substring(1)).stream()
        .skip(1)
        .map(CsvRecord::getFields)
        .toList();
  }

  /** Some columns of a CSV file, a line for each row. */
  private List<String> csv(String name, int... columns) {
    return csv(name).stream()
        .map(row -> IntStream.of(columns).mapToObj(row::get).collect(joining("|")))
        .toList();
  }

  private static void sell(Sandbox project, String day, int firstId, int count) {
    project
        .file(
            "data/sales-" + day + ".csv",
            IntStream.range(firstId, firstId + count)
                .mapToObj(id -> id + "," + day + " 09:00:00,C1,barter,1.50\n")
                .collect(joining("", "id,sold_at,customer,paid_by,amount\n", "")))
        .run(day);
  }

  @Test
  @OnEveryWarehouse
  void theSiteFollowsTheModelAndTheLoads() throws Exception {
    Sandbox project =
        new Sandbox(folder)
            .model(EVERY_KIND)
            .file("stock.yaml", STOCK)
            .file("data/customers.csv", "code,name,city,joined,referrer\nC1,Adalbert,Gyor,,\n")
            .file("data/tags.csv", "code,tag\nC1,loyal\n")
            .file("data/stock.csv", "day,on_hand\n2024-01-01,5\n");
    project.environment.put("SECRET", "hunter2");
    project.expect(0, "docs");
    assertThat(read("sizing.html")).contains("Nothing has been loaded yet");
    assertThat(folder.resolve("warehouse.duckdb")).doesNotExist();

    sell(project, "2024-01-01", 0, 500);
    sell(project, "2024-01-03", 500, 20);
    project.expect(0, "docs");
    assertThat(read("sizing.html")).contains("too few loads");
    assertThat(csv("sizing.csv", 0, 1, 5, 6)).contains("fact_sales|520||");

    // Neither the first day nor an undone load is growth: 50 rows in 5 days are.
    project.file("data/customers.csv", "code,name,city,joined,referrer\nC1,Adalbert,Pecs,,\n");
    sell(project, "2024-01-06", 520, 30);
    sell(project, "2024-01-07", 550, 400);
    project.expect(0, "undo");
    project.expect(0, "docs");
    assertThat(csv("sizing.csv", 0, 1, 5, 6, 9))
        .contains(
            "fact_sales|550|10|2380|roughly, from 5 days of loads",
            "Vevők & <co>|4|0.2|41|roughly, from 5 days of loads",
            "agg_daily|3|0.05|13|in step with fact_sales");
    assertThat(csv("sizing.csv", 0, 2, 4))
        .anyMatch(line -> line.matches("fact_sales\\|1\\d\\d\\|[1-9]\\d{4,}"));
    assertThat(csv("sources.csv", 0, 2, 5))
        .containsExactly("crm|Web service|high", "shop|Files|low");
    assertThat(csv("source-tables.csv", 0, 4, 7, 9, 11))
        .contains(
            "shop.customers|Marketing|1|0.2|2024-01-06",
            "shop.sales|'=cmd|' /C calc'!A0|550|10|2024-01-06");
    assertThat(read("bus-matrix.csv"))
        .contains(
            "Grain,date,customer,terms,tag\r\n",
            "\"sold_on, customer.joined, payer.joined\",\"customer, payer\",terms,\"customer.tag,"
                + " payer.tag\"\r\n",
            ",counted_on,,,\r\n");
    assertThat(csv("dimensions.csv", 0, 2, 3, 5))
        .contains("customer|shop|shop|2", "date||shop, stock|1");
    assertThat(csv("dictionary.csv", 0, 1, 2, 4))
        .contains(
            "Vevők & <co>|city|'@home|attribute",
            "agg_daily|revenue|Takings.|measure",
            "fact_stock|on_hand||level: do not sum over time");
    assertThat(csv("dictionary.csv", 0, 1, 3)).contains("agg_daily|n|integer");
    assertThat(csv("dictionary.csv", 0, 1).stream().filter(line -> !line.endsWith("|")))
        .containsExactlyInAnyOrderElementsOf(
            project.query(
                "select table_name || '|' || column_name from information_schema.columns where"
                    + " table_schema in ('main', 'public') and left(column_name, 1) <> '_'"));
    assertThat(read("data-map.html")).contains("${SECRET}");
    assertThat(read("index.html")).contains("&lt;script&gt;", "What lies in store.");
    assertThat(read("diagram-stock.svg"))
        .contains("fact_stock", "dim_date")
        .doesNotContain("fact_sales");

    for (Path file : Disk.list(folder.resolve("site"))) {
      String text = Disk.text(file);
      assertThat(text)
          .as(file.toString())
          .doesNotContain("hunter2", "crm.example", "Adalbert", "barter", folder.toString());
      if (!file.toString().endsWith(".csv")) {
        assertThat(text).as(file.toString()).doesNotContain("<script>", "<b>Who", "<co>");
      }
      LINK.matcher(text)
          .results()
          .forEach(link -> assertThat(folder.resolve("site").resolve(link.group(1))).exists());
      if (file.toString().endsWith(".svg")) {
        DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile());
      }
    }
  }

  @Test
  void onlyTheSitesOwnFilesAreReplacedOrRemoved() {
    String aggregates =
        "aggregates: { a: { fact: sales, measures: { n: count(*) } }, b: { fact: sales, measures: {"
            + " n: count(*) } } }";
    Sandbox project = Sandbox.retail(folder, aggregates).file("site/index.html", "Mine.");
    assertThat(project.expect(1, "docs")).contains("Nothing was written", "index.html");
    assertThat(Disk.list(folder.resolve("site"))).hasSize(1);

    Disk.delete(folder.resolve("site/index.html"));
    project.file("site/notes.txt", "Mine.").expect(0, "docs");
    project
        .file("site/table-agg_b.html", "Edited.")
        .model(Sandbox.RETAIL)
        .expect(0, "docs", "--model-only");
    assertThat(folder.resolve("site/table-agg_a.html")).doesNotExist();
    assertThat(read("table-agg_b.html") + read("notes.txt")).isEqualTo("Edited.Mine.");
    assertThat(read("sizing.html")).contains("was not read");

    assertThat(project.file("site/sizing.csv", "Edited.").expect(1, "docs")).contains("sizing.csv");
    assertThat(project.expect(1, "docs", "--out", "data/sales.csv")).contains("is a file");
    project.model(Sandbox.RETAIL.replace("sales.csv", "\"**/s*.csv\""));
    assertThat(project.expect(1, "docs", "--out", "data/site"))
        .contains("would read", "shop.sales");
    assertThat(folder.resolve("data/site")).doesNotExist();
  }

  @Test
  void noTablesOverlapInALargeDiagram() {
    StringBuilder model =
        new StringBuilder(
            "name: large\nsources: { s: { folder: d, tables: { t: t.csv } } }\ndimensions:\n");
    for (int i = 0; i < 40; i++) {
      model.append("  d" + i + ": { from: s.t, key: [k], columns: { k: text } }\n");
    }
    model.append("facts:\n");
    for (int i = 0; i < 20; i++) {
      model.append(
          IntStream.of(0, i + 1, i + 20)
              .distinct()
              .mapToObj(dimension -> "d" + dimension + ": { by: [k] }")
              .collect(
                  joining(
                      ", ", "  f" + i + ": { from: s.t, mode: replace, references: { ", " } }\n")));
    }
    new Sandbox(folder).model(model.toString()).expect(0, "docs", "--model-only");

    List<Rectangle> boxes =
        Pattern.compile("(?s)translate\\((\\d+) (\\d+)\\).*?width=\"(\\d+)\" height=\"(\\d+)\"")
            .matcher(read("diagram-large.svg"))
            .results()
            .map(box ->
                IntStream.rangeClosed(1, 4).map(i -> Integer.parseInt(box.group(i))).toArray())
            .map(box -> new Rectangle(box[0], box[1], box[2], box[3]))
            .toList();
    assertThat(boxes)
        .hasSize(61)
        .allSatisfy(box -> {
          assertThat(boxes).filteredOn(box::intersects).hasSize(1);
          assertThat(new Rectangle(1200, 1400).contains(box)).as("%s fits a page", box).isTrue();
        });
  }
}
