package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Descriptions as a BI tool sees them. */
class CommentsTest {

  private static final String AWKWARD = "It's \"ő\"; -- {x} \\ ? $1";

  @TempDir Path folder;

  private static String model(String name, String moreColumns) {
    return Sandbox.RETAIL
            .replace("name: text,", "name: " + name + "," + moreColumns)
            .replace("    key: [code]", "    key: [code]\n    description: Who buys.")
        + """
        measures: { revenue: { sql: sum(amount), description: What we took. } }
        aggregates: { totals: { fact: sales, measures: { revenue: sum(amount) } } }
        """;
  }

  private static Map<String, String> comments(Sandbox project) throws SQLException {
    Map<String, String> comments = new HashMap<>();
    String schema = project.warehouse == TestWarehouse.DUCKDB ? "main" : "public";
    try (Connection connection = project.connect();
        ResultSet tables = connection.getMetaData().getTables(null, schema, "%", null);
        ResultSet columns = connection.getMetaData().getColumns(null, schema, "%", "%")) {
      while (tables.next()) {
        comments.put(tables.getString("TABLE_NAME"), tables.getString("REMARKS"));
      }
      while (columns.next()) {
        comments.put(
            columns.getString("TABLE_NAME") + "." + columns.getString("COLUMN_NAME"),
            columns.getString("REMARKS"));
      }
    }
    comments.values().removeIf(Objects::isNull);
    return comments;
  }

  @Test
  @OnEveryWarehouse
  void commentsFollowTheModelAndOutlastReshapingAndUndo() throws SQLException {
    String first = "{ type: text, description: '" + AWKWARD.replace("'", "''") + "' }";
    Sandbox project = Sandbox.retail(folder, "").model(model(first, ""));
    project.run("2024-01-01");
    assertThat(comments(project))
        .containsEntry("dim_customer", "Who buys.")
        .containsEntry("dim_customer.name", AWKWARD)
        .containsEntry("agg_totals.revenue", "What we took.")
        .containsKeys(
            "dim_customer.valid_from", "fact_sales.customer_key", "dim_date.iso_week", "dim_audit")
        .doesNotContainKey("dim_customer.city");

    project.sql(
        """
        comment on column dim_customer.city is 'By hand.';
        create view cities as select city from dim_customer;
        create index by_city on dim_customer (city)
        """);
    assertThat(project.expect(0, "run", "--as-of", "2024-01-02", "--debug"))
        .doesNotContain("comment on");

    Map<String, List<String>> rows = project.snapshot();
    String second = "{ type: text, description: Reworded. }";
    String shout = " shout: { type: text, sql: upper(name), description: In capitals. },";
    assertThat(
            project.model(model(second, "")).expect(0, "run", "--as-of", "2024-01-03", "--debug"))
        .contains("comment on");
    assertThat(project.snapshot()).isEqualTo(rows);
    assertThat(project.rowsRead("dim_customer")).isEqualTo("0");

    project.model(model(second, shout)).run("2024-01-04");
    Map<String, String> reshaped = comments(project);
    assertThat(reshaped)
        .containsEntry("dim_customer.name", "Reworded.")
        .containsEntry("dim_customer.shout", "In capitals.")
        .containsEntry("dim_customer.city", "By hand.");

    project.model(model("text", "")).expect(0, "run", "--as-of", "2024-01-05", "--allow-data-loss");
    assertThat(comments(project)).doesNotContainKeys("dim_customer.name", "dim_customer.shout");
    project.expect(0, "undo");
    assertThat(comments(project)).isEqualTo(reshaped);

    project.expect(0, "forget", "customer", "C1");
    assertThat(comments(project)).isEqualTo(reshaped);
  }

  @Test
  void anOpenQueryDoesNotHoldUpANewDescription() throws SQLException {
    Sandbox project = new Sandbox(folder, TestWarehouse.POSTGRESQL).retail("");
    project.run("2024-01-01");
    try (Connection reader = project.connect();
        Statement statement = reader.createStatement()) {
      reader.setAutoCommit(false);
      statement.execute("select * from dim_customer");
      assertThat(project.model(model("text", "")).run("2024-01-02")).doesNotContain("Warnings");
      assertThat(comments(project)).containsEntry("dim_customer", "Who buys.");
    }
  }
}
