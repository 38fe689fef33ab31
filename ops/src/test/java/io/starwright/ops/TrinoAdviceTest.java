package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code check} asks no server, so the addresses here need none. */
class TrinoAdviceTest {

  @TempDir Path folder;

  @Test
  void checkNamesWhatBringsRowsToStarwright() {
    String output =
        new Sandbox(folder, TestWarehouse.DUCKDB)
            .model(
                """
                name: shop
                warehouse: { url: "jdbc:trino://127.0.0.1:1/dw?user=etl", ledger: { url: "jdbc:postgresql://127.0.0.1:1/dw" }, storage: { folder: lake } }
                sources:
                  lake: { url: "jdbc:trino://127.0.0.1:1/lake/shop", user: etl, tables: { customers: customers, sales: sales } }
                  hr: { url: "jdbc:trino://127.0.0.1:1/lake/hr", user: auditor, tables: { staff: staff } }
                  far: { url: "jdbc:trino://127.0.0.1:2/lake/shop", user: etl, tables: { stores: stores } }
                cleansing: { upper: "upper({column})" }
                dimensions:
                  store: { from: far.stores, key: [code], columns: { code: { type: text, cleanse: upper } } }
                  clerk: { from: hr.staff, key: [code], columns: { code: text } }
                  customer: { from: lake.customers, key: [code], columns: { code: { type: text, cleanse: upper } } }
                facts:
                  totals: { sql: select count(*) as n from lake.customers, mode: replace, columns: { n: integer } }
                  sales:
                    from: lake.sales
                    key: [id]
                    columns:
                      id: integer
                      half: { type: "decimal(9,2)", sql: "round(id / 2, 1)" }
                      hash: { type: text, sql: "md5(id::text)" }
                    screens:
                      - { name: small, check: id between 1 and 9 }
                      - { unique: [half] }
                """)
            .expect(0, "check");
    assertThat(
            output
                .lines()
                .filter(line -> line.contains("warning"))
                .map(line -> line.replaceAll(": warning: rows of| pass through Starwright", "")))
        .containsExactly(
            "starwright.yaml:5 hr.staff, because of an account of its own",
            "starwright.yaml:11 lake.customers, because of the cleansing of 'code'",
            "starwright.yaml:13 lake.customers, because of a table's 'sql'",
            "starwright.yaml:20 lake.sales, because of SQL for 'hash' that only DuckDB can run",
            "starwright.yaml:23 fact_sales, because of the screen 'half_unique', which compares"
                + " rows");
  }
}
