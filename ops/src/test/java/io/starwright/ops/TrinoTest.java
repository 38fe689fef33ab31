package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.starwright.config.model.Project;
import io.starwright.config.reading.ProjectReader;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.SqlInspector;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.query.Queries;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Listing;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The three promises where there are no transactions. Readers here use Trino's own driver. */
@OnlyOnTrino
class TrinoTest {

  private static final String TOWNS =
      "aggregates: { towns: { fact: sales, by: [customer.city], measures: { amount: sum(amount) } }"
          + " }\n";

  private static final String STAR =
      """
      select concat_ws(' ', cast(id as varchar), cast(amount as varchar), code, name, city)
      from fact_sales left join dim_customer using (customer_key)
      union all select 'versions ' || cast(count(*) as varchar) from dim_customer where customer_key > 0
      """;

  private static final List<String> DAY_1 = List.of("1 10.00 C1 Ada Gyor", "versions 1");
  private static final List<String> DAY_2 =
      List.of("1 11.00 C1 Ada Gyor", "2 20.00 C1 Ada Pecs", "versions 2");

  @TempDir Path folder;

  private static Sandbox secondDay(Sandbox project) {
    return project
        .file("data/customers.csv", "code,name,city,phone\nC1,Ada,Pecs,555\n")
        .file(
            "data/sales.csv",
            """
            id,sold_at,customer,amount
            1,2024-01-01 09:00:00,C1,11.00
            2,2024-01-02 09:00:00,C1,20.00
            """);
  }

  private static List<String> texts(String url, String query) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      return Database.each(row -> row.getString(1)).read(rows).stream().sorted().toList();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> read(Sandbox project, String query) {
    return texts(TestWarehouse.TRINO.urlFor(project.folder), query);
  }

  private static String ledgerOf(Sandbox project) {
    return TestTrino.warehouseFor(project.folder).ledgerUrl();
  }

  private static String storeOf(Sandbox project, String table) {
    return texts(
            ledgerOf(project),
            "select store from etl_trino.tables where not is_over and table_name = '" + table + "'")
        .get(0);
  }

  /**
   * Another folder with the same model and files, which reaches the same warehouse by another port.
   */
  private Sandbox behind(Roadblock roadblock, Sandbox project) {
    Sandbox other = new Sandbox(folder.resolve("other"));
    Stream.of("starwright.yaml", "data/customers.csv", "data/sales.csv")
        .forEach(name ->
            other.file(
                name,
                Disk.text(project.folder.resolve(name))
                    .replace(":" + TestTrino.access().port() + "/", ":" + roadblock.port() + "/")));
    return other;
  }

  private static CompletableFuture<Sandbox.Result> runUpTo(Roadblock roadblock, Sandbox project) {
    CompletableFuture<Sandbox.Result> load =
        CompletableFuture.supplyAsync(
            () -> project.call("run", "--as-of", "2024-01-02"), task -> new Thread(task).start());
    assertThat(CompletableFuture.anyOf(roadblock.reached, load).join()).isInstanceOf(String.class);
    return load;
  }

  private static void cutOffWriter(Sandbox project) {
    assertThat(
            texts(
                ledgerOf(project),
                "select pg_terminate_backend(pid, 10000) from pg_locks l join pg_database d on"
                    + " d.oid = l.database where locktype = 'advisory' and granted and datname ="
                    + " current_database()"))
        .containsExactly("t");
  }

  /** Both loads add a column, and so move the dimension to another Iceberg table. */
  @ParameterizedTest(name = "at {0}")
  @ValueSource(strings = {"merge into \"etl_rows\".\"fact_sales", "create or replace view"})
  void aWriterThatIsCutOffChangesNothingThenOrLater(String statement) throws IOException {
    Sandbox project = Sandbox.retail(folder.resolve("project"), "");
    project.run("2024-01-01");
    secondDay(project).model(Sandbox.RETAIL.replace("name: text,", "name: text, phone: text,"));
    try (Roadblock roadblock = new Roadblock(TestTrino.access().port(), statement)) {
      Sandbox other =
          behind(roadblock, project)
              .file(
                  "data/sales.csv", "id,sold_at,customer,amount\n1,2024-01-01 09:00:00,C1,66.00\n");
      CompletableFuture<Sandbox.Result> late = runUpTo(roadblock, other);
      cutOffWriter(project);
      assertThat(read(project, STAR)).isEqualTo(DAY_1);

      project.run("2024-01-02");
      roadblock.lift();

      assertThat(late.join().status()).as(late.join().all()).isEqualTo(1);
    }
    assertThat(read(project, STAR)).isEqualTo(DAY_2);
    assertThat(read(project, "select distinct phone from dim_customer where customer_key > 0"))
        .containsExactly("555");
    assertThat(read(project, "select status from etl.loads"))
        .containsExactly("failed", "published", "published");
    project.expect(0, "undo");
    assertThat(read(project, STAR)).isEqualTo(DAY_1);
  }

  @Test
  void oneInsertShowsAWholeLoadAndTheNextCommandMakesItIfNeedBe() throws IOException {
    Sandbox project = Sandbox.retail(folder.resolve("project"), TOWNS);
    project.run("2024-01-01");
    // A new column has the facts written anew, so that their view must change over with the commit.
    secondDay(project)
        .model(Sandbox.RETAIL.replace("id: integer,", "id: integer, customer: text,") + TOWNS);
    String totals =
        "select cast(sum(amount) as varchar) from fact_sales union all select cast(sum(amount) as"
            + " varchar) from agg_towns";
    try (Roadblock roadblock =
        new Roadblock(TestTrino.access().port(), "insert into \"etl_rows\".\"commits\"")) {
      CompletableFuture<Sandbox.Result> load = runUpTo(roadblock, behind(roadblock, project));
      assertThat(read(project, STAR)).isEqualTo(DAY_1);
      assertThat(read(project, totals)).containsExactly("10.00", "10.00");

      cutOffWriter(project);
      assertThat(project.query("select id, customer from fact_sales"))
          .containsExactly("1,C1", "2,C1");
      roadblock.lift();
      load.join();
    }
    assertThat(read(project, STAR)).isEqualTo(DAY_2);
    assertThat(read(project, totals)).containsExactly("31.00", "31.00");
  }

  @Test
  void trinoRunsAllThatReadsALargeTableAndReadersSeeWholeLoads() {
    Sandbox project = Sandbox.retail(folder, "warehouse: { local_rows: 0 }\n");
    project.run("2024-01-01");

    CompletableFuture<String> load =
        CompletableFuture.supplyAsync(
            () -> secondDay(project).expect(0, "run", "--as-of", "2024-01-02", "--debug"),
            task -> new Thread(task).start());
    Set<List<String>> seen = new HashSet<>();
    Server.soon()
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> {
          boolean isOver = load.isDone();
          seen.add(read(project, STAR));
          return isOver;
        });

    assertThat(seen).containsExactlyInAnyOrder(DAY_1, DAY_2);
    assertThat(load.join())
        .contains("/* Trino */ create table \"etl_work_")
        .doesNotContain("not on Trino");
    assertThat(read(project, "show schemas"))
        .containsExactly("etl", "etl_rows", "information_schema", "main", "system");
  }

  @Test
  void aWarehouseMovesInAndLeavesNoWasteAndNothingOfWhatIsForgotten() throws SQLException {
    Sandbox local = new Sandbox(folder.resolve("local"), TestWarehouse.DUCKDB).retail("");
    local
        .file("data/customers.csv", "code,name,city\nC1,Ada,Gyor\nC9,Secret,Eger\n")
        .run("2024-01-01");
    String backup = folder.resolve("backup.zip").toString();
    local.expect(0, "backup", backup);
    Sandbox project =
        Sandbox.retail(
            folder.resolve("project"),
            "retention: { undo_loads: 1 }\nwarehouse: { keep_snapshots: 1s }\n");
    project.expect(0, "restore", backup, "--replace");
    secondDay(project).run("2024-01-02");
    project
        .file("data/sales.csv", "id,sold_at,customer,amount\n2,2024-01-02 09:00:00,C1,22.00\n")
        .run("2024-01-03");

    // The first amount of sale 1 is of no use any more, and that of sale 2 is for undo.
    String store = storeOf(project, "fact_sales");
    assertThat(read(project, "select amount from etl_rows." + store))
        .containsExactly("11.00", "20.00", "22.00");
    assertThat(read(project, "select count(*) from etl_rows.\"" + store + "$files\""))
        .containsExactly("1");
    assertThat(read(project, "select operation from etl_rows.\"" + store + "$snapshots\""))
        .doesNotContain("append");

    assertThat(namesInFiles(project)).contains("Ada", "Secret");
    project.expect(0, "forget", "customer", "C9");
    assertThat(namesInFiles(project)).contains("Ada").doesNotContain("Secret");

    project.expect(0, "undo");
    assertThat(project.query("select id, amount from fact_sales"))
        .containsExactly("1,11.00", "2,20.00");
    project.expect(0, "backup", folder.resolve("back.zip").toString());
    local.expect(0, "restore", folder.resolve("back.zip").toString(), "--replace");
    assertThat(local.query("select id, amount from fact_sales"))
        .containsExactly("1,11.00", "2,20.00");
  }

  private static List<String> namesInFiles(Sandbox project) {
    return texts(
        "jdbc:duckdb:;autoinstall_known_extensions=false",
        "select distinct name from read_parquet('"
            + TestTrino.warehouseFor(project.folder).storage()
            + "/**/*.parquet', union_by_name = true) where name is not null");
  }

  @Test
  void itKeepsToWhatIsItsOwn() {
    Sandbox project = Sandbox.retail(folder.resolve("project"), "");
    project.sql("create schema main;\ncreate view main.fact_sales as select 7 as mine");
    assertThat(project.expect(1, "run")).contains("fact_sales");
    assertThat(read(project, "select mine from fact_sales")).containsExactly("7");

    assertThat(project.expect(1, "query", "drop view fact_sales")).contains("read-only");
    assertThat(project.expect(1, "query", "explain analyze delete from etl.loads"))
        .contains("read-only");

    Project model = new ProjectReader(Map.of(), new SqlInspector()).read(project.folder);
    try (Warehouse warehouse =
        Warehouse.openToRead(model, folder.resolve("scratch"), notice -> {})) {
      Queries anybodys = warehouse.queries();
      Function<String, Listing> ask =
          query ->
              anybodys.excerpt(query, Queries.Reading.NAVIGATED, Duration.ofMinutes(3)).listing();
      assertThat(ask.apply("select status, count(*) from etl.loads group by 1;").rows())
          .containsExactly(List.of("failed", "1"));
      String ledger = TestTrino.warehouseFor(project.folder).name() + "_ledger";
      for (String table :
          List.of(
              "system.runtime.queries",
              "information_schema.tables",
              ledger + ".etl_trino.state",
              "etl_rows.commits")) {
        assertThatThrownBy(() -> ask.apply("select count(*) from " + table))
            .hasMessageContaining("can read only the star");
      }
    }

    Sandbox stranger = Sandbox.retail(folder.resolve("stranger"), "");
    String own = TestTrino.warehouseFor(stranger.folder).name();
    String text = Disk.text(stranger.folder.resolve("starwright.yaml"));
    stranger.file(
        "starwright.yaml",
        text.replace(own + "?user", TestTrino.warehouseFor(project.folder).name() + "?user"));
    assertThat(stranger.expect(1, "run")).contains("holds a warehouse whose ledger is not");
  }
}
