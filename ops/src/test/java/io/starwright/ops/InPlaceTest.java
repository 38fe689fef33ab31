package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sources that the warehouse's Trino can see. A DuckDB warehouse reads the same tables through
 * JDBC.
 */
@OnlyOnTrino
class InPlaceTest {

  private static final String MODEL =
      """
      name: shop
      timezone: America/New_York
      sources:
        lake:
          url: "SOURCE"
          timezone: Europe/Budapest
          tables:
            customers: { nulls: [NA] }
            sales: { query: "select * from sales where id is distinct from 13", watermark: changed, look_back: 1m }
      dimensions:
        customer:
          from: lake.customers
          key: [code]
          deletes: track
          columns:
            code: text
            name: { type: text, from: Full Name }
            city: { type: text, scd: 2, default: Nowhere }
            score: text
            joined: timestamp
            vip: boolean
      facts:
        sales:
          from: lake.sales
          key: [id]
          at: sold_at
          references:
            customer: { by: [customer] }
            sold_on: { dimension: date, by: [sold_at] }
          columns:
            id: integer
            sold_at: timestamp
            changed: timestamp
            qty: integer
            price: decimal(12,2)
            weight: decimal(8,2)
            amount: { type: "decimal(18,2)", sql: qty * price / 3 }
            pairs: { type: integer, sql: qty / 2 * 2 }
          screens:
            - { name: positive, check: qty > 0, action: reject }
            - { name: modest, check: price < 5000, action: ask }
      """;

  private static final String FIRST_DAY =
      """
      create schema shop;
      create table shop.customers as
      select 'C' || cast(n as varchar) as code, ' Name' || chr(160) as "Full Name", if(n % 7 = 0, 'NA', 'Gyor') as city,
        n * power(10, n % 14 - 9) as score, '2020-01-02T03:04:05' as joined, 'yes' as vip, array[n] as unread
      from unnest(sequence(1, 1000)) t (n)
      union all values
        ('gap', '', 'Pecs', -1.5e10, '2024-03-31 02:30', 'F', null), ('twice', null, 'Pecs', null, '2024-10-27 02:30:00.1234567', '0', null),
        ('offset', 'O', 'Pecs', 0e0, '2024-01-01T00:30:00+05', 'on', null), ('day', 'D', 'Pecs', 1e0, '2024-06-01', null, null),
        ('zulu', 'Z', 'Pecs', 1e0, '2024-06-01T00:00:00Z', null, null), ('spelled', 'S', 'Pecs', 1e0, '31/12/2023', null, null),
         ('bad', 'B', 'Pecs', 1e0, 'never', null, null),
        (' ', 'Keyless', 'Pecs', 1e0, null, null, null), (' ', '', null, null, null, null, null);
      create table shop.sales as
      select n as id, timestamp '2024-03-30 00:00:00.000001' + n * interval '1' minute as sold_at,
        timestamp '2024-04-01 00:00:00 +02:00' + n * interval '1' minute as changed, 'C' || cast(n % 1003 as varchar) as customer,
        cast(n % 5 + 1 as varchar) as qty, cast(n * 0.125 as decimal(9,3)) as price, n / 200e0 as weight
      from unnest(sequence(1, 3000)) t (n);
      insert into shop.sales
      select id, timestamp '2024-03-30 10:00:00', timestamp '2024-04-01 00:00:00 UTC', customer, qty, price, weight
      from (values (5001, 'C1', '1 000', 1.234, 1e0), (5002, 'C1', '1.5', 1.234, 1e0), (5003, null, '-1', 1, 1e0), (5004, 'C2', '2', 1, nan()),
        (5005, 'C2', '2', 1, 1e0), (5005, 'C2', '2', 1, 1e0), (5006, 'C2', '2', 1, 1e0), (5006, 'C2', '2', 2, 1e0), (null, 'C2', '2', 2, 1e0),
        (5007, null, '2', 2, 1e0)) t (id, customer, qty, price, weight);
      """;

  private static final String SECOND_DAY =
      """
      delete from shop.customers where code in ('C3', ' ');
      update shop.customers set city = 'Eger' where code like 'C%00';
      insert into shop.sales
      select n, timestamp '2024-05-02 12:00:00', timestamp '2024-05-02 12:00:00 UTC', 'C' || cast(n % 1000 + 1 as varchar), '2', if(n = 6000, 6000, 1), 1e0
      from unnest(sequence(6000, 7500)) t (n);
      update shop.sales set qty = '4', changed = timestamp '2024-05-02 12:00:00 UTC' where id in (1, 5002);
      """;

  private static final List<String> STAR =
      List.of(
          "select code, name, city, score, joined, vip, valid_from, valid_to, is_inferred,"
              + " is_deleted from dim_customer",
          "select id, sold_at, changed, qty, price, weight, amount, pairs, sold_on_key, code,"
              + " valid_from from fact_sales f join dim_customer c on c.customer_key ="
              + " f.customer_key",
          // Lines are positions in a result that has no set order.
          "select target, status, record, case when reason not like '%between lines%' then reason"
              + " end from etl.quarantine",
          "select dimension, natural_key, row_count, status from etl.missing_members",
          "select load_id, target, measure, rows from etl.load_counts");

  @TempDir Path folder;

  private static long rowsThatCame(String debugOutput) {
    return Pattern.compile("-- (\\d+) rows came from Trino")
        .matcher(debugOutput)
        .results()
        .mapToLong(note -> Long.parseLong(note.group(1)))
        .sum();
  }

  /** Reports only the rows that differ. */
  private static void assertSameStar(Sandbox inPlace, Sandbox ordinary) {
    for (String query : STAR) {
      List<String> expected = ordinary.query(query);
      List<String> found = inPlace.query(query);
      assertThat(found.stream().filter(row -> !expected.contains(row)))
          .as("%s lacks %s", query, expected.stream().filter(row -> !found.contains(row)).toList())
          .isEmpty();
      assertThat(found).isNotEmpty().isEqualTo(expected);
    }
  }

  private static String source(Sandbox project) {
    return TestTrino.warehouseFor(project.folder).driverUrl("shop").replace("&timezone=UTC", "");
  }

  @Test
  void givesTheStarOfAnOrdinarySourceAndItsRowsStayOnTrino() {
    Sandbox inPlace = new Sandbox(folder.resolve("trino"));
    Sandbox ordinary = new Sandbox(folder.resolve("duckdb"), TestWarehouse.DUCKDB);
    String model = MODEL.replace("SOURCE", source(inPlace));
    inPlace.model(model + "warehouse: { local_rows: 500 }\n");
    ordinary.model(model);
    assertThat(inPlace.expect(0, "check")).doesNotContain("warning");

    inPlace.sql(FIRST_DAY);
    ordinary.run("2024-04-05");
    String first = inPlace.expect(0, "run", "--as-of", "2024-04-05", "--debug");
    assertThat(first).contains("fact_sales: 3,009 rows, read in place");
    assertSameStar(inPlace, ordinary);

    inPlace.sql(SECOND_DAY);
    ordinary.expect(3, "run", "--as-of", "2024-05-03");
    String second = inPlace.expect(3, "run", "--as-of", "2024-05-03", "--debug");
    // What the operator approves is what the load found.
    inPlace.sql("drop table shop.sales");
    ordinary.expect(0, "tasks", "approve", "2");
    String approved = inPlace.expect(0, "tasks", "approve", "2", "--debug");
    assertSameStar(inPlace, ordinary);
    // One copy of the smaller source would be over a thousand. What does come is bad rows, the
    // changed members and the calendar.
    assertThat(Stream.of(first, second).map(InPlaceTest::rowsThatCame))
        .allMatch(rows -> rows > 0 && rows < 100);
    assertThat(rowsThatCame(approved)).isLessThan(1000);
  }

  @Test
  void aSnapshotIsKeptForRetryAndReplayUntilItsMemberIsForgotten() {
    Sandbox project = new Sandbox(folder);
    String model =
        """
        name: shop
        sources: { lake: { url: "%s", tables: { customers: customers } } }
        dimensions:
          customer: { from: lake.customers, key: [code], columns: { code: text, city: %s } }
        """;
    String kept =
        "select count(*) from information_schema.tables where table_schema = 'etl_extracts'";
    project.sql(
        "create schema shop;\n"
            + "create table shop.customers as select * from (values ('A', 'Gyor'), ('B', 'Pecs')) t"
            + " (code, city)");
    project.model(model.formatted(source(project), "{ type: text, from: town }"));
    assertThat(project.expect(1, "plan")).contains("customers has no column 'town'", "code, city");

    project.model(model.formatted(source(project), "integer"));
    assertThat(project.expect(1, "run")).contains("2 of 2 rows cannot be read");
    // The same values in other rows must count as news.
    project.sql("update shop.customers set city = if(code = 'A', 'Pecs', 'Gyor')");
    project.model(model.formatted(source(project), "text"));
    project.expect(0, "retry");
    String cities = "select code, city from dim_customer where customer_key > 0";
    assertThat(project.query(cities)).containsExactly("A,Gyor", "B,Pecs");
    project.expect(0, "run");
    assertThat(project.query(cities)).containsExactly("A,Pecs", "B,Gyor");

    project.sql("drop table shop.customers");
    project.expect(0, "undo");
    assertThat(project.query(cities)).containsExactly("A,Gyor", "B,Pecs");
    project.expect(
        0,
        "run",
        "--replay",
        project.query("select load_id from etl.loads where status = 'undone'").get(0));
    assertThat(project.query(cities)).containsExactly("A,Pecs", "B,Gyor");

    assertThat(project.query(kept)).containsExactly("2");
    assertThat(project.expect(0, "forget", "customer", "A"))
        .contains("The snapshots of lake.customers on Trino were dropped");
    assertThat(project.query(kept)).containsExactly("0");
  }
}
