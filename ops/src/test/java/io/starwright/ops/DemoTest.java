package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {

  @TempDir Path folder;

  @Test
  void showsTheMarriageTheStockCorrectionAndTheLateForm() {
    Sandbox project = new Sandbox(folder);
    assertThat(project.expect(0, "demo"))
        .contains(
            "Anna Szabó",
            "Anna Kovács",
            "facts re-keyed",
            "the lookup towns had 3 of 3 distinct keys in the cache");
    assertThat(project.query("select county from dim_store where town = 'Pécs'"))
        .containsExactly("Baranya");
    assertThat(project.query("select marital_status from dim_customer where source_id = 'L1007'"))
        .containsExactly("married", "single");
    assertThat(project.query("select natural_key, status from etl.missing_members"))
        .containsExactly(
            "\"loyalty, L1061\",resolved", "\"loyalty, L1O25\",open", "\"loyalty, STOCK\",open");
    assertThat(
            project.query(
                "select distinct name, source_mask from fact_web_orders join dim_customer using"
                    + " (customer_key)"))
        .containsExactly("Anna Szabó,3");
    assertThat(
            project.query(
                "select vat_number, source_systems from dim_customer where source_id = 'L1012' and"
                    + " is_current"))
        .containsExactly("HU20000501,\"loyalty, invoicing\"");
    assertThat(project.query("select sum(revenue) from agg_daily"))
        .isEqualTo(project.query("select sum(amount) from fact_sales"));
    assertThat(project.expect(0, "matches", "customer"))
        .contains("Anna Kovats", "Anna Szabó", "they matched until this changed", "1 of 1 pair");
    assertThat(project.expect(2, "demo")).contains("is not empty");
  }
}
