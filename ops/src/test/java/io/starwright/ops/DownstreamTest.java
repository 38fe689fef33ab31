package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Marts, exports and refresh hooks. */
@OnEveryWarehouse
class DownstreamTest {

  private static final String CUSTOMERS =
      "select customer_key, code, name, city, valid_to from dim_customer";

  @TempDir Path folder;

  private static List<String> rows(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      List<String> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        try (ResultSet result = statement.getResultSet()) {
          while (result.next()) {
            List<String> values = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
              values.add(Objects.toString(result.getString(i), "").replaceFirst(":00\\.0$", ":00"));
            }
            rows.add(String.join(",", values));
          }
        }
      }
      return rows.stream().sorted().toList();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DUCKDB", "POSTGRESQL"})
  void aMartFollowsItsDimensions(TestWarehouse kind) throws SQLException {
    String mart = kind.urlFor(Disk.createFolder(folder.resolve("mart")));
    String held = "select dimension, version from starwright_dimensions";
    String settings =
        "marts: { finance: { url: \""
            + mart.replaceFirst(";.*", "")
            + "\", dimensions: [customer, date] } }\n";
    Sandbox project = Sandbox.retail(folder, settings);
    assertThat(project.expect(1, "publish")).contains("Nothing has been loaded");

    // The second of its tables is somebody else's, so it gets neither.
    rows(mart, "create table dim_date as select 'theirs' as owner");
    assertThat(project.run("2024-01-01"))
        .contains("Warning: the mart finance", "dim_date that this project did not publish")
        .doesNotContain(ThrowawayDatabase.PASSWORD);
    assertThat(project.newMail()).singleElement().asString().contains("the mart finance");
    assertThat(project.expect(0, "status"))
        .contains("The mart finance is behind on dim_customer, dim_date.");
    project.expect(1, "publish");
    assertThat(project.newMail()).isEmpty();
    assertThat(
            rows(
                mart,
                "select table_name from information_schema.tables where table_schema in ('main',"
                    + " 'public')"))
        .containsExactly("dim_date");

    rows(mart, "alter table dim_date rename to their_dates");
    assertThat(project.run("2024-01-02"))
        .contains("got dim_customer (version 1), dim_date (version 1)");
    assertThat(project.expect(0, "status", "--json")).contains("\"is_behind\" : false");
    rows(mart, "create view towns as select city from dim_customer where customer_key > 0");

    project
        .model(Sandbox.RETAIL.replace("name: text,", "name: text, \"Größe\": double,") + settings)
        .file("data/customers.csv", "code,name,city,Größe\nC1,Ada,Pecs,1.5\nC2,O'Hara,Eger,\n");
    assertThat(project.run("2024-01-03")).contains("got dim_customer (version 2).");
    assertThat(rows(mart, CUSTOMERS)).isEqualTo(project.query(CUSTOMERS));
    assertThat(rows(mart, "select * from towns")).containsExactly("Eger", "Gyor", "Pecs");
    assertThat(rows(mart, "select sum(\"Größe\") from dim_customer where is_current"))
        .containsExactly("1.5");

    project.expect(0, "undo");
    assertThat(rows(mart, CUSTOMERS)).hasSize(3).isEqualTo(project.query(CUSTOMERS));
    project.expect(0, "forget", "customer", "C1");
    assertThat(rows(mart, "select code, name from dim_customer where customer_key > 0"))
        .containsExactly("C1,");
    assertThat(rows(mart, held)).containsExactly("customer,4", "date,1");

    // The mart's record still names a table that somebody has replaced with their own.
    rows(mart, "drop table dim_date");
    assertThat(project.expect(0, "publish")).contains("got dim_date (version 1).");
    rows(mart, "drop table dim_date; create table dim_date as select 1 as date_key");
    assertThat(project.expect(1, "publish", "finance", "--force")).contains("did not publish");
    assertThat(project.expect(0, "forget", "customer", "C1"))
        .contains("The member may still be there");
    project.model(Sandbox.RETAIL);
    assertThat(project.expect(0, "forget", "customer", "C1")).contains("is out of reach now");
    assertThat(project.query("select model from etl.models").toString())
        .doesNotContain(ThrowawayDatabase.PASSWORD);
  }

  @Test
  void anExportIsOneStateOfTheStar() throws IOException, SQLException {
    Sandbox project =
        new Sandbox(folder)
            .retail("")
            .model(
                Sandbox.RETAIL.replace("folder: data", "folder: data\n    staging: persistent")
                    + """
                    aggregates: { towns: { fact: sales, table: "by/town", by: customer.city, measures: { ids: sum(id) } } }
                    hooks: { refresh: { lake: { export: lake } } }
                    """);
    Path lake = folder.resolve("lake");
    project.run("2024-01-01");
    Path first = lake.resolve("current").toRealPath();
    assertThat(Disk.list(first))
        .map(file -> file.getFileName().toString())
        .containsExactly(
            "by%2ftown.parquet",
            "dim_audit.parquet",
            "dim_customer.parquet",
            "dim_date.parquet",
            "fact_sales.parquet",
            "manifest.json");
    assertThat(parquet(lake, "fact_sales", "select column_name from (describe from %s)"))
        .contains("amount")
        .noneMatch(name -> name.startsWith("_"));
    assertThat(parquet(lake, "by%2ftown", "select customer_city, ids from %s"))
        .containsExactly("Gyor,1");
    assertThat(project.run("2024-01-02")).doesNotContain("lake");

    project.file("data/sales.csv", "id,sold_at,customer,amount\n2,2024-01-02 09:00:00,C1,0.05\n");
    assertThat(project.run("2024-01-03")).contains("The export lake got by/town, fact_sales.");
    assertThat(
            Files.isSameFile(
                first.resolve("dim_customer.parquet"),
                lake.resolve("current/dim_customer.parquet")))
        .isTrue();
    assertThat(parquet(lake, "fact_sales", "select sum(amount) from %s")).containsExactly("10.05");
    project.expect(0, "undo");
    assertThat(parquet(lake, "fact_sales", "select sum(amount) from %s")).containsExactly("10.00");
    assertThat(Disk.list(lake.resolve("snapshots"))).hasSize(2);

    project.file("theirs/manifest.json", "{}");
    assertThat(project.expect(1, "export", "theirs")).contains("This project did not write");
    project.expect(0, "export", "once");
    project.expect(0, "forget", "customer", "C1");
    for (Path export : List.of(lake, folder.resolve("once"))) {
      assertThat(Disk.list(export.resolve("snapshots"))).hasSize(1);
      assertThat(
              parquet(export, "dim_customer", "select code, name from %s where customer_key > 0"))
          .containsExactly("C1,");
      assertThat(parquet(export, "by%2ftown", "select customer_city, ids from %s"))
          .containsExactly(",1");
    }
  }

  private static List<String> parquet(Path export, String table, String query) throws SQLException {
    return rows(
        "jdbc:duckdb:;autoinstall_known_extensions=false",
        query.replace("%s", "'" + export.resolve("current/" + table + ".parquet") + "'"));
  }

  @Test
  void hooksFollowEveryChangeAndFailNothing() throws IOException {
    List<String> heard = new CopyOnWriteArrayList<>();
    AtomicInteger status = new AtomicInteger(503);
    Sandbox project = new Sandbox(folder);
    HttpServer cube =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    cube.createContext(
        "/",
        exchange -> {
          // As a BI tool would, it opens the warehouse while the hook waits.
          heard.add(
              exchange.getRequestHeaders().getFirst("Authorization")
                  + " "
                  + new String(exchange.getRequestBody().readAllBytes(), UTF_8)
                  + " "
                  + project.query("select count(*) from fact_sales"));
          exchange.sendResponseHeaders(status.get(), -1);
          exchange.close();
        });
    cube.start();
    try {
      project.environment.put("TOKEN", "t0ps3cret");
      project
          .retail(
              """
              hooks:
                refresh:
                  cube: { url: "http://127.0.0.1:%d/hidden-path", headers: { Authorization: "Bearer ${TOKEN}" } }
                  bi: { command: [sh, bi.sh, "$HOME; two words", "--key ${TOKEN}"], timeout: 1s }
              environments: { test: { warehouse: { url: "jdbc:duckdb:test.duckdb" } } }
              """
                  .formatted(cube.getAddress().getPort()))
          .file("bi.sh", "echo refused ${2#--key }; sleep 60")
          .file("data/sales.csv", "id,sold_at,customer,amount\n1,2024-01-01 09:00:00,C9,1\n");
      String failed = project.run("2024-01-01");
      assertThat(failed).contains("status 503", "It was ended after 1 s.", "refused ***");
      assertThat(
              failed
                  + project.newMail()
                  + project.expect(0, "status")
                  + project.query("select model from etl.models"))
          .doesNotContain("t0ps3cret", "hidden-path");

      status.set(204);
      project.file("bi.sh", "echo \"$STARWRIGHT_EVENT $STARWRIGHT_LOAD_ID $1\" >> calls");
      project.expect(0, "publish");
      project.expect(0, "publish");
      // The decision must now read the stored model, in which the hooks are masked.
      project.model(Disk.text(folder.resolve("starwright.yaml")) + "# changed\n");
      project.expect(0, "missing", "customer", "map", "C9", "--to", "C1");
      project.expect(0, "undo");
      project.expect(0, "run", "--env", "test");
      assertThat(Disk.lines(folder.resolve("calls")))
          .containsExactly(
              "publish  $HOME; two words",
              "decision 2 $HOME; two words",
              "undo 1 $HOME; two words");
      assertThat(heard)
          .hasSize(4)
          .allMatch(call -> call.startsWith("Bearer t0ps3cret {\"project\":\"retail\""));
      assertThat(heard.get(2))
          .endsWith(
              "\"event\":\"decision\",\"load_id\":2,\"tables\":[\"dim_customer\",\"fact_sales\"]}"
                  + " [1]");
    } finally {
      cube.stop(0);
    }
  }

  @Test
  void checkRefusesWhatCannotWork() {
    Sandbox project =
        new Sandbox(folder, TestWarehouse.DUCKDB)
            .retail(
                """
                marts:
                  self: jdbc:duckdb:./warehouse.duckdb
                  cloud: { url: "jdbc:duckdb:md:sales", dimensions: [custmer] }
                hooks:
                  refresh:
                    both: { export: lake, command: [x] }
                    shell: { command: refresh cube && mail me }
                    plain: { url: "http://bi.invalid/refresh", headers: { Authorization: x }, env: { A: b } }
                    one: { export: lake }
                    two: { export: lake/ }
                    bucket: { export: "s3://lake" }
                lineage: { namespace: dw }
                """);
    assertThat(project.expect(2, "check"))
        .contains(
            "is the warehouse itself",
            "must be a DuckDB file",
            "did you mean 'customer'",
            "needs one of",
            "list of words",
            "unencrypted",
            "'env' does not go with 'url'",
            "'two' would share its place",
            "path on this machine",
            "needs 'file' or 'url'",
            "10 mistakes");
  }
}
