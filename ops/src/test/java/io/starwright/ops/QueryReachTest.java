package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.starwright.config.model.Project;
import io.starwright.config.reading.ProjectReader;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.query.Queries;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the console's and the API's queries can reach, and how much of it. */
@OnEveryWarehouse
class QueryReachTest {

  @TempDir static Path folder;
  private static Sandbox sandbox;
  private static Project project;

  @BeforeAll
  static void load() {
    sandbox = Sandbox.retail(folder, "");
    sandbox.model(
        Sandbox.RETAIL.replace("folder: data", "folder: data\n    staging: persistent")
            + "aggregates: { all: { fact: sales, measures: { n: sum(amount) } } }\n");
    sandbox.run("2024-01-02");
    project = new ProjectReader(Map.of(), (read, problems) -> {}).read(folder);
  }

  private static Queries.Excerpt ask(String query) {
    return ask(query, Duration.ofMinutes(3));
  }

  private static Queries.Excerpt ask(String query, Duration patience) {
    try (Warehouse warehouse =
        Warehouse.openToRead(project, folder.resolve("spill"), notice -> {})) {
      return warehouse.queries().excerpt(query, Queries.Reading.NAVIGATED, patience);
    }
  }

  @Test
  void readsTheStarAndTheLedger() {
    Queries.Excerpt total =
        ask(
            "with q as (select sum(amount) as s, 'a' as s2 from fact_sales) select s, s2, (select"
                + " status from etl.loads) from q; -- done");
    assertThat(total.listing().rows()).containsExactly(List.of("10.00", "a", "published"));
    assertThat(total.route().aggregates()).containsExactly("agg_all");
    assertThat(total.isCut()).isFalse();
    assertThatThrownBy(() -> ask("select nothing from fact_sales")).hasMessageContaining("nothing");
    assertThatThrownBy(() -> ask("select from from")).hasMessageContaining("syntax");
  }

  @Test
  void cutsWhatIsTooMuch() {
    Queries.Excerpt many = ask("select i from generate_series(1, 100000) s(i) order by i desc");
    assertThat(many.listing().rows()).hasSize(Queries.MOST_ROWS).startsWith(List.of("100000"));
    assertThat(many.isCut()).isTrue();
    Queries.Excerpt wide = ask("select repeat('x', 1000000)");
    assertThat(wide.listing().rows().get(0).get(0)).hasSize(20_001).endsWith("x…");
    assertThat(wide.isCut()).isTrue();
    assertThatThrownBy(() ->
            ask(
                "select max((a + b + c) % 7) from generate_series(1, 100000) x(a),"
                    + " generate_series(1, 100000) y(b), generate_series(1, 100000) z(c)",
                Duration.ofMillis(500)))
        .hasMessageContaining("was stopped");
  }

  @Test
  void refusesAllElse() {
    String staged = project.tables().get(0).stagingTable();
    String file =
        folder
            .resolve(
                sandbox.warehouse == TestWarehouse.DUCKDB ? "warehouse.duckdb" : "starwright.yaml")
            .toString();
    assertThat(sandbox.query("select count(*) from " + staged)).containsExactly("1");
    List<String> own =
        sandbox.warehouse == TestWarehouse.DUCKDB
            ? List.of(
                "from read_blob('%s')",
                "from '%s'",
                "summarize '%s'",
                "from query('select 1')",
                "from duckdb_databases()",
                "from duckdb_databases",
                "with x as (copy (select 1) to '%s') select 1",
                "copy (select 1) to '%s'",
                "explain analyze copy (select 1) to '%s'",
                "from main." + staged)
            : List.of(
                "select pg_read_file('%s')",
                "select (cast('%s' as text)).pg_read_file",
                "select lo_import('%s')",
                "select query_to_xml('select 1', true, true, '')",
                "select set_config('role', 'none', true)",
                "select pg_advisory_lock(1)",
                "select * from pg_settings",
                "copy (select 1) to '%s'");
    for (String query :
        Stream.concat(
                own.stream(),
                Stream.of(
                    "select * from " + staged,
                    "select 1 where exists (select 1 from " + staged + ")",
                    "delete from fact_sales",
                    "select 1; select 2",
                    "create temporary table t as select 1",
                    "select 1) a, (select * from " + staged))
            .toList()) {
      assertThatThrownBy(() -> ask(query.formatted(file)), query)
          .isInstanceOf(LoadFailure.class)
          .hasMessageMatching("(?s)A query .*|.*syntax.*");
    }
    assertThat(sandbox.query("select count(*) from fact_sales")).containsExactly("1");
  }
}
