package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.starwright.config.syntax.Secrets;
import io.starwright.ops.throwaway.Notice;
import io.starwright.ops.throwaway.Statements;
import io.starwright.ops.throwaway.ThrowawayWarehouse;
import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnlyOnTrino
class ThrowawayTrinoTest {

  @TempDir Path folder;

  @Test
  void aNewWarehouseIsOneThatAModelCanName() throws IOException {
    Sandbox project = new Sandbox(folder, TestWarehouse.DUCKDB);
    String name = UUID.randomUUID().toString();
    try (Notice notice = new Notice(name)) {
      notice.post(TestTrino.access());
      assertThat(project.plainCall("trino", "start", "--name", name).err()).contains("is running");
      String url = project.plainCall("trino", "new", "--name", name).out();
      assertThat(url).startsWith("jdbc:trino://127.0.0.1:").hasLineCount(1);
      project.retail("warehouse: { url: \"" + url.strip() + "\" }\n").expect(0, "check");
      assertThat(Secrets.mask(Disk.text(folder.resolve("starwright.yaml"))))
          .doesNotContain(TestTrino.access().token(), TestTrino.access().ledgerPassword());
    }
    assertThat(project.plainCall("trino", "new", "--name", name).err())
        .contains("starwright trino start");
  }

  @Test
  void bothNodesWorkAndTheLedgerIsInReach() throws SQLException {
    ThrowawayWarehouse warehouse = TestTrino.access().newWarehouse();
    Statements.execute(
        warehouse.ledgerUrl(), "create table t as select generate_series(1, 100) as n");
    try (Connection trino = DriverManager.getConnection(warehouse.driverUrl("s"));
        Statement statement = trino.createStatement()) {
      statement.execute("create schema s");
      statement.execute(
          "create table t as select n % 9 as digit, count(*) as n from "
              + warehouse.name()
              + "_ledger.public.t group by 1");
      try (ResultSet row =
          statement.executeQuery(
              "select (select sum(n) from t), count(distinct node_id) from system.runtime.tasks"
                  + " join system.runtime.queries using (query_id) where query like 'create table%"
                  + warehouse.name()
                  + "%'")) {
        row.next();
        assertThat(List.of(row.getInt(1), row.getInt(2))).containsExactly(100, 2);
      }
    }
    warehouse.drop();
    assertThat(warehouse.storage()).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/v1/query", "/v1/jmx/mbean", "/v1/service", "/ui/api/query"})
  void aCallerWithoutTheTokenGetsNothing(String path) throws Exception {
    assertThat(
            HttpClient.newHttpClient()
                .send(
                    HttpRequest.newBuilder(URI.create("http://" + TestTrino.access() + path))
                        .header("X-Trino-User", "etl")
                        .build(),
                    HttpResponse.BodyHandlers.discarding())
                .statusCode())
        .isBetween(401, 404);
  }

  @Test
  void aStatementWithoutTheTokenIsRefused() {
    assertThatThrownBy(() ->
            Statements.execute("jdbc:trino://" + TestTrino.access() + "?user=etl", "select 1"))
        .hasMessageContaining("Authentication failed");
  }
}
