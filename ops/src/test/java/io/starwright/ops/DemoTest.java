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
    assertThat(project.query("select marital_status from dim_customer where card = 'L1007'"))
        .containsExactly("married", "single");
    assertThat(project.query("select natural_key, status from etl.missing_members"))
        .containsExactly("L1061,resolved", "L1O25,open", "STOCK,open");
    assertThat(project.query("select sum(revenue) from agg_daily"))
        .isEqualTo(project.query("select sum(amount) from fact_sales"));
    assertThat(project.expect(2, "demo")).contains("is not empty");
  }
}
