package io.starwright.ops;

import static io.starwright.ops.ProfileTest.csv;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;

/** Each draft must run unedited, and its star must give the answers that the source does. */
class InitTest {
  @TempDir Path folder;
  Sandbox project;

  @BeforeEach
  void open() {
    project = new Sandbox(folder);
  }

  private String draftAndRun(String source, String... options) {
    String printed =
        project.expect(
            0,
            Stream.concat(Stream.of("init", "--from", source), Stream.of(options))
                .toArray(String[]::new));
    project.expect(0, "run");
    return printed;
  }

  private String model() {
    return Disk.text(folder.resolve("starwright.yaml"));
  }

  private List<String> columnsOf(String table) {
    return project.query(
        "select column_name || ' ' || data_type from information_schema.columns where table_name ="
            + " '"
            + table
            + "'");
  }

  @Test
  void linesReachTheirOrdersCustomerAndDayAndAProductItsGroup() {
    project
        .file(
            "data/Customers.csv",
            csv("CustomerID,Name,Zip", 10, i -> "00" + i + ",Customer " + i + ",0" + (1000 + i)))
        .file("data/groups.csv", "group_id,name\n1,Food\n2,Toys\n")
        .file(
            "data/products.csv",
            csv(
                "id,name,group_id,price",
                6,
                i -> i + ",Thing " + i + "," + (i % 2 + 1) + "," + i + ".50"))
        .file(
            "data/orders.csv",
            csv(
                "order_id,customer_id,date,freight",
                30,
                i ->
                    i + ",00" + (i == 30 ? 99 : i % 10 + 1) + ",2024-0" + (i % 2 + 1) + "-15,2.00"))
        .file(
            "data/order lines.csv",
            csv("order_id,product_id,qty", 90, i -> (i + 2) / 3 + "," + (i % 6 + 1) + ",2"));

    assertThat(draftAndRun("data"))
        .contains(
            "fact_order_lines by product, customer, order_date", "fact_orders by customer, date")
        .doesNotContain("dim_group");

    assertThat(
            project.query(
                """
                select d.month, p.group_name, sum(qty) from fact_order_lines
                join dim_date d on d.date_key = order_date_key join dim_product p using (product_key)
                join dim_customer c using (customer_key) where c.customer_id = '001' and c.zip = '01001' group by all
                """))
        .containsExactly("1,Food,4", "1,Toys,8");
    assertThat(project.query("select sum(freight) from fact_orders")).containsExactly("60.00");
    assertThat(columnsOf("fact_order_lines")).noneMatch(column -> column.startsWith("freight"));
    assertThat(project.query("select distinct natural_key from etl.missing_members"))
        .containsExactly("0099");
    assertThat(model())
        .contains(
            "folder: data", "key: [order_id, product_id]", "lacks 1 value, in 1 row, such as 0099");
  }

  @Test
  void splitsAWideTableByItsDependenciesAndLosesNoValue() {
    project.file(
        "sales.csv",
        csv(
            "Order No,Order Date,Customer ID,Customer Name,Country,SKU,Product,Colour,Unit"
                + " Price,Qty",
            600,
            i -> {
              int order = i / 3;
              int customer = order % 40;
              int product = i * 7 % 11;
              return "%s,%s/3/2024,C%s,Name %s,K%s,P%s,Thing %s,%s,%s.25,%s"
                  .formatted(
                      order,
                      order % 28 + 1,
                      customer,
                      customer,
                      customer % 4,
                      product,
                      product,
                      i == 77 ? "odd" : "c" + product % 3,
                      product,
                      i % 5);
            }));

    assertThat(draftAndRun("sales.csv")).contains("fact_sales by customer, sku, order_date");

    assertThat(
            project.query(
                "select count(*), count(distinct country) from dim_customer where customer_key >"
                    + " 0"))
        .containsExactly("40,4");
    assertThat(
            project.query(
                "select order_no, order_date_key, customer_name, product, unit_price from"
                    + " fact_sales join dim_customer using (customer_key) join dim_sku using"
                    + " (sku_key) where colour = 'odd'"))
        .containsExactly("25,20240326,Name 25,Thing 0,0.25");
    assertThat(model()).contains("Colour follows from SKU in all but 1 row");
    assertThat(project.query("select count(*) from etl.quarantine")).containsExactly("0");
  }

  @Test
  void takesNaForNullAmongNumbersAndForNamibiaAmongCountries() {
    project
        .file("data/trade.csv", "id,country,tons\n1,NA,5\n2,HU,NA\n3,DE,7\n")
        .file("data/weather.csv", "id,sky,rain\n1,NA,5\n2,clear,NA\n3,dull,7\n");

    draftAndRun("data");

    assertThat(project.query("select country, tons + 1 from fact_trade"))
        .containsExactly("DE,8", "HU,", "NA,6");
    assertThat(project.query("select sky, rain + 1 from fact_weather"))
        .containsExactly(",6", "clear,", "dull,8");
  }

  @Test
  void keepsADateThatCouldBeTwoAsTextAndSaysHowToSettleIt() {
    project
        .file("data/a.csv", "id,day,amount\n1,03/04/2024,1.50\n")
        .file("data/b.csv", "id;at;until;amount\n1;13.04.2024 09:30;9999-12-31;1.234,50\n");

    assertThat(draftAndRun("data"))
        .contains("Check: files.a, column day", "format: d/M/yyyy or format: M/d/yyyy");

    assertThat(project.query("select day from fact_a")).containsExactly("03/04/2024");
    // Nothing in this file says which comes first, so only the drafted format can.
    project.file("data/b.csv", "id;at;until;amount\n2;01.05.2024 10:00;;2.000\n").expect(0, "run");
    assertThat(project.query("select \"at\", amount from fact_b"))
        .containsExactly("2024-04-13 09:30:00,1234.50", "2024-05-01 10:00:00,2000.00");
  }

  @Test
  void givesAwkwardNamesOnesThatAModelTakes() {
    project.environment.put("HOME", "leaked");
    project
        .file("data/date.csv", "code,name\nA,a\n")
        .file("data/audit.csv", "audit_id,name,valid_from,audit_key\n1,a,x,y\n2,b,x,y\n")
        .file(
            "data/2nd ${HOME} #1.csv",
            """
            id,audit_id,audit_key,load_id,order,null,% off,Ár (Ft),ár-ft,"a""b: c","two
            lines",${HOME},2024,twice,Twice
            1,1,k,l,o,n,5,10,11,q,t,h,9,x,y
            2,2,k,l,o,n,5,10,11,q,t,h,9,x,y
            """);

    assertThat(draftAndRun("data")).contains("dim_date_2", "dim_audit_2", "has them twice: twice");

    assertThat(
            project.query(
                "select audit_key_2, load_id_2, \"order\", \"null\", pct_off, ár_ft, ár_ft_2,"
                    + " a_b_c, two_lines, home, column_2024 from fact_table_2nd_home_no_1 where id"
                    + " = 1"))
        .containsExactly("k,l,o,n,5,10,11,q,t,h,9");
  }

  @Test
  void joinsTheFilesOfOneTableAndKeepsTheHistoryOfDatedLists() {
    project
        .file("data/visits/north.csv", "shop,at,people\nS1,2024-01-10,3\nS1,2024-01-10,3\n")
        .file("data/visits/south.csv", "shop,at,people\nS1,2024-02-10,4\n")
        .file("data/shops_2024-01-01.csv", "code,name,town\nS1,One,Gyor\nS2,Two,Pecs\n")
        .file(
            "data/shops_2024-02-01.csv", "code,name,city,boss\nS1,One,Eger,Ada\nS2,Two,Pecs,Bea\n")
        .file("data/shops_planned.csv", "code,name\nX1,New\n")
        .file("data/stock_20240101.csv", "shop,units\nS1,5\nS2,6\n")
        .file("data/stock_20240201.csv", "shop,units\nS1,5\nS2,6\n")
        .file("data/queue_2024-01-01.csv", "minutes\n5\n5\n")
        .file("data/queue_2024-01-02.csv", "minutes\n5\n5\n")
        .file("data/list1.csv", "a,b\nx,y\n")
        .file("data/list2.csv", "c,d\nx,y\n");

    assertThat(draftAndRun("data"))
        .contains("dim_list1", "dim_list2", "dim_shops_planned", "has them twice: boss");

    assertThat(
            project.query(
                "select town, sum(people) from fact_visits join dim_shop using (shop_key) group by"
                    + " all"))
        .containsExactly("Eger,4", "Gyor,6");
    assertThat(project.query("select file_date_key, sum(units) from fact_stock group by all"))
        .containsExactly("20240101,11", "20240201,11");
    assertThat(project.query("select file_date_key, sum(minutes) from fact_queue group by all"))
        .containsExactly("20240101,10", "20240102,10");
    project.file("data/visits/west.csv", "shop,at,people\nS2,2024-03-01,1\n").expect(0, "run");
    assertThat(project.query("select count(*) from fact_visits")).containsExactly("4");
  }

  @Test
  void suggestsScreensThatPassTheProfiledRowsAndTagOthers() {
    String header = "id,voucher,status,qty,sold_on\n";
    project.file(
        "sales.csv",
        csv(
            header.strip(),
            60,
            i ->
                i
                    + ",V-"
                    + (100 + i)
                    + ","
                    + (i * i % 7 < 2 ? "open" : "done")
                    + ","
                    + i % 9
                    + ",2024-01-0"
                    + (i % 5 + 1)));

    project.expect(0, "init", "--from", "sales.csv");

    assertThat(model())
        .contains(
            "{ column: qty, required: true }",
            "{ column: qty, min: 0 }",
            "{ column: status, allowed: [done, open] }",
            "{ column: voucher, pattern: \"[A-Z]-[0-9]{3}\" }",
            "{ drift: rows }");
    assertThat(firedScreens()).isZero();
    project.file("sales.csv", header + "61,v1,lost,-1,2024-01-06\n");
    assertThat(firedScreens()).isEqualTo(3);
    assertThat(project.query("select count(*) from fact_sales")).containsExactly("61");
  }

  private int firedScreens() {
    return new JsonMapper().readTree(project.call("run", "--json").out()).get("screens").size();
  }

  @ParameterizedTest
  @EnumSource(ThrowawayDatabase.Kind.class)
  void followsWhatADatabaseDeclaresAndKeepsItsPasswordOut(ThrowawayDatabase.Kind kind)
      throws IOException, InterruptedException {
    try (ThrowawayDatabase database = new ThrowawayDatabase(kind)) {
      String url = database.create();
      String staff = kind == ThrowawayDatabase.Kind.MARIADB ? "`Our Staff`" : "\"Our Staff\"";
      ThrowawayDatabase.execute(
          url,
          "create table " + staff + " (id integer primary key, name varchar(9), badge varchar(9))",
          "create table deals (id integer primary key, closer integer, won date, amount"
              + " decimal(9,3), foreign key (closer) references "
              + staff
              + " (id))",
          "insert into " + staff + " values (1, 'Ada', '12'), (2, 'Bea', '13')",
          "insert into deals values (1, 2, '2024-01-02', 1.234), (2, 2, '2024-01-03', 2.125)");
      project.environment.put("SOURCE_PASSWORD", ThrowawayDatabase.PASSWORD);

      draftAndRun(url, "--user", "etl");

      assertThat(
              project.query(
                  "select name, sum(amount) from fact_deals join dim_our_staff using"
                      + " (our_staff_key) group by all"))
          .containsExactly("Bea,3.359");
      assertThat(columnsOf("dim_our_staff")).contains("badge VARCHAR");
      assertThat(model()).doesNotContain(ThrowawayDatabase.PASSWORD);
      if (kind != ThrowawayDatabase.Kind.SQLITE) {
        takesThePasswordOutOf(url + "?user=etl&password=" + ThrowawayDatabase.PASSWORD);
      }
    }
  }

  private void takesThePasswordOutOf(String url) {
    project = new Sandbox(Disk.createFolder(folder.resolve("second")));
    assertThat(project.expect(1, "init", "--from", url + "-wrong"))
        .doesNotContain(ThrowawayDatabase.PASSWORD);
    assertThat(project.expect(0, "init", "--from", url))
        .contains("SOURCE_PASSWORD")
        .doesNotContain(ThrowawayDatabase.PASSWORD);
    assertThat(Disk.text(project.folder.resolve("starwright.yaml")))
        .contains("password=${SOURCE_PASSWORD}")
        .doesNotContain(ThrowawayDatabase.PASSWORD);
    project.environment.put("SOURCE_PASSWORD", ThrowawayDatabase.PASSWORD);
    assertThat(project.expect(0, "run")).contains("fact_deals");
  }

  @Test
  void overwritesNoModelAndWritesNoneWithoutRows() {
    project.file("data/a.csv", "id,name\n").file("other/notes.md", "text");

    assertThat(project.expect(1, "init", "--from", "data"))
        .contains("There is no row", "files.a is left out");
    assertThat(project.expect(1, "init", "--from", "other")).contains("holds no CSV");
    assertThat(folder.resolve("starwright.yaml")).doesNotExist();

    project.file("data/a.csv", "id,name\n1,a\n").file("starwright.yaml", "mine");
    assertThat(project.expect(2, "init", "--from", "data")).contains("never overwritten");
    assertThat(model()).isEqualTo("mine");
  }
}
