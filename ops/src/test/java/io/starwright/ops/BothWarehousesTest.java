package io.starwright.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Gives one project to DuckDB and to PostgreSQL, which must end with the same star. */
class BothWarehousesTest {

  @TempDir Path folder;
  private List<Sandbox> projects;

  @BeforeEach
  void start() {
    projects =
        Stream.of(TestWarehouse.DUCKDB, TestWarehouse.POSTGRESQL)
            .map(warehouse -> new Sandbox(folder.resolve(warehouse.name()), warehouse))
            .toList();
  }

  private List<String> agreed(String query) {
    List<String> rows = projects.get(0).query(query);
    assertThat(projects.get(1).query(query)).isEqualTo(rows).isNotEmpty();
    return rows;
  }

  @Test
  void valuesAtTheEdgesOfTheirTypesTravelBothWays() {
    String model =
        """
        name: edges
        sources: { s: { folder: data, tables: { t: t.csv } } }
        facts:
          t:
            from: s.t
            key: [id]
            columns: { id: integer, "Text": text, small: "decimal(9,3)", money: "decimal(14,2)", units: { type: "decimal(16,0)", sql: money * 100 }, wide: "decimal(38,17)", whole: "decimal(38,0)", d: double, b: boolean, day: date, moment: timestamp }
        """;
    String rows =
        """
        id,text,small,wide,whole,d,b,day,moment,money
        -9223372036854775808,"a ""b"", \\N\\.\r\nc\n'; --?",-0.001,-999999999999999999999.99999999999999999,99999999999999999999999999999999999999,1e-300,true,0001-01-01,0001-01-01T00:00:00.000001+02:00,-999999999999.99
        9223372036854775807,Łódź 😀 {x},999999.999,0.00000000000000001,-10000,0.1,false,9999-12-31,9999-12-31 23:59:59.999999,0.01
        1,,0,10000,0,-1.7976931348623157e308,,1999-12-31,1969-12-31 23:59:59.5,0
        2,LONG,,,,,,,,
        """
            .replace("LONG", "é".repeat(1_500_000));
    projects.forEach(project -> project.model(model).file("data/t.csv", rows).run("2024-01-01"));
    String values =
        "select id, md5(\"Text\"), small, money, units, wide, whole, d, b, day, moment from fact_t";
    List<String> loaded = agreed(values);
    assertThat(loaded).hasSize(4);

    // A computed column is worked out in DuckDB, so the stored rows go there and back.
    projects.forEach(project ->
        project
            .model(
                model.replace(
                    "b: boolean,", "b: boolean, n: { type: integer, sql: length(Text) },"))
            .run("2024-01-02"));
    assertThat(agreed(values)).isEqualTo(loaded);
    assertThat(agreed("select max(n) from fact_t")).containsExactly("1500000");
  }

  @Test
  void aValueThatAlmostAllRowsShareIsNotGivenToTheOthers() {
    for (Sandbox project : projects) {
      project
          .model(
              """
              name: alike
              sources: { s: { folder: data, tables: { t: t.csv } } }
              facts: { t: { from: s.t, key: [id], columns: { id: integer, same: integer, gap: integer, odd: integer, never: integer, once: timestamp } } }
              """)
          .file(
              "data/t.csv",
              IntStream.range(1, 130_000)
                  .mapToObj(i -> i + ",7,7,7,,")
                  .collect(joining("\n", "id,same,gap,odd,never,once\n", "\n0,7,,8,,2024-01-01\n")))
          .run("2024-01-01");
    }
    assertThat(
            agreed(
                "select same, gap, odd, never, once, count(*) from fact_t group by 1, 2, 3, 4, 5"))
        .containsExactly("7,,8,,2024-01-01 00:00:00,1", "7,7,7,,,129999");
    assertThat(
            projects
                .get(1)
                .query(
                    "select column_name from information_schema.columns where table_name = 'fact_t'"
                        + " and column_default is not null"))
        .isEmpty();
  }

  @Test
  void aFewRowsGoToTheStoredKeysWithTheSameResult() {
    String sales = "id,sold_at,customer,amount\n";
    for (Sandbox project : projects) {
      project
          .model(
              "timezone: CET\n"
                  + Sandbox.RETAIL
                      .replace("sold_at: timestamp", "sold_at: date")
                      .replace("key: [code]", "key: [code]\n    changed_at: since")
                      .replace("by: [customer] }", "by: [customer], missing: reject }"))
          .file(
              "data/customers.csv",
              IntStream.range(0, 500)
                  .mapToObj(i -> "C" + i + ",Name,Old,2020-01-01")
                  .collect(joining("\n", "code,name,city,since\n", "\n")))
          .file(
              "data/sales.csv",
              IntStream.range(0, 500)
                  .mapToObj(i -> i + ",2024-07-01,C" + i + ",1")
                  .collect(joining("\n", sales, "\n")))
          .run("2024-08-01");
      project
          .file(
              "data/customers.csv",
"""
code,name,city,since
C1,Name,New,2024-07-01 00:00:00
C2,Name,New,2024-07-01 00:30:00
""")
          .file(
              "data/sales.csv",
              sales + "3,2024-07-02,C2,5\n600,2024-06-30,C1,6\n601,2024-07-02,C900,7\n")
          .run("2024-08-02");
      project
          .file("data/customers.csv", "code,name,city,since\nC900,Name,Late,2024-07-01\n")
          .run("2024-08-03");
    }
    assertThat(
            agreed(
                "select id, code, city, amount from fact_sales join dim_customer using"
                    + " (customer_key) where id in (1, 2, 3, 600, 601)"))
        .containsExactly(
            "1,C1,New,1.00",
            "2,C2,Old,1.00",
            "3,C2,New,5.00",
            "600,C1,Old,6.00",
            "601,C900,Late,7.00");
  }

  @Test
  void letterCaseIsFoldedAlikeWhateverTheServersLocale() {
    for (Sandbox project : projects) {
      project
          .retail("")
          .model(
              Sandbox.RETAIL
                  .replace("key: [code]", "key: [code]\n    key_ignores: [case]")
                  .replace("folder: data", "folder: data\n    staging: persistent"))
          .file(
              "data/customers.csv",
              IntStream.range(0, 100)
                  .mapToObj(i -> "C" + i + ",Name,Town")
                  .collect(joining("\n", "code,name,city\nÉmile,Secret,Paris\n", "\n")))
          .file("data/sales.csv", "id,sold_at,customer,amount\n1,2024-01-01,émile,1\n")
          .run("2024-01-01");
      project
          .file("data/sales.csv", "id,sold_at,customer,amount\n2,2024-01-01,ÉMILE,1\n")
          .run("2024-01-02");
      project.expect(0, "forget", "customer", "éMILE");
    }
    assertThat(
            agreed("select id, code, name from fact_sales join dim_customer using (customer_key)"))
        .containsExactly("1,Émile,", "2,Émile,");
    assertThat(agreed("select name from stg_shop_customers where code = 'Émile'"))
        .containsExactly("");
  }

  @Test
  void aRowWithANulIsQuarantinedOnceWhereItCannotBeStored() {
    Sandbox server = projects.get(1).retail("");
    String customers = "code,name,city\nC1,Ada,Gyor\nC2,B\0b,Eger\nC3,ragged\0\n";
    server.file("data/customers.csv", customers).run("2024-01-01");
    server.file("data/customers.csv", customers + "C4,Cy,Pecs\n").run("2024-01-02");
    assertThat(server.query("select line, load_id, reason like '%NUL%' from etl.quarantine"))
        .containsExactly("3,1,true", "4,1,false");
  }

  @Test
  void aBackupMovesAWarehouseToTheOtherDatabase() {
    String settings =
"""
aggregates: { all: { fact: sales, measures: { amount: sum(amount) } } }
warehouse: { schema: star }
""";
    Sandbox file = projects.get(0).retail(settings);
    Sandbox server = projects.get(1).retail(settings);
    String backup = folder.resolve("backup.zip").toString();
    String star =
        "select city, (select count(*) from fact_sales f where f.customer_key = d.customer_key),"
            + " (select amount from agg_all) from dim_customer d where customer_key > 0";
    file.run("2024-01-01");
    file.file("data/customers.csv", "code,name,city\nC1,Ada,Eger\n").run("2024-01-01 06:00");
    file.expect(0, "backup", backup);
    server.expect(0, "restore", backup);
    assertThat(agreed(star)).containsExactly("Eger,1,10.00", "Gyor,0,10.00");

    server.file("data/customers.csv", "code,name,city\nC1,Ada,Pecs\n").run("2024-01-01 08:00");
    assertThat(
            server.query(
                "select count(*) from pg_constraint where contype = 'p' and connamespace ="
                    + " 'star'::regnamespace"))
        .containsExactly("4");
    Disk.delete(Path.of(backup));
    server.expect(0, "backup", backup);
    server.sql("create view star.total as select amount from star.agg_all");
    server.expect(0, "restore", backup, "--replace");
    server.sql("drop view star.total");
    file.expect(0, "restore", backup, "--replace");
    assertThat(agreed(star)).containsExactly("Eger,0,10.00", "Gyor,0,10.00", "Pecs,1,10.00");
    projects.forEach(project ->
        Stream.of(3, 2)
            .forEach(load -> assertThat(project.expect(0, "undo")).contains("Load " + load)));
    assertThat(agreed(star)).containsExactly("Gyor,1,10.00");
  }
}
