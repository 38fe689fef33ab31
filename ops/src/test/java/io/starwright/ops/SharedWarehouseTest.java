package io.starwright.ops;

import static io.starwright.ops.TestWarehouse.POSTGRESQL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What people and programs that share a PostgreSQL warehouse with the loads can rely on. */
class SharedWarehouseTest {

  private static final String TOWNS =
      "aggregates: { towns: { fact: sales, by: [customer.city], measures: { amount: sum(amount) } }"
          + " }\n";

  @TempDir Path folder;

  private Sandbox retail(String settings) {
    return new Sandbox(folder, POSTGRESQL).retail(settings);
  }

  private static String first(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      assertThat(row.next()).isTrue();
      return row.getString(1);
    }
  }

  private static Connection inTransaction(Sandbox project) throws SQLException {
    Connection connection = project.connect();
    connection.setAutoCommit(false);
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    return connection;
  }

  /** Each day moves every customer, corrects half of the sales, and adds a month of them. */
  private static void deliver(Sandbox project, int day) {
    project
        .file(
            "data/customers.csv",
            IntStream.range(0, 5000)
                .mapToObj(i -> "C" + i + ",Name,Town" + day)
                .collect(joining("\n", "code,name,city\n", "\n")))
        .file(
            "data/sales.csv",
            IntStream.range(day * 20_000, day * 20_000 + 40_000)
                .mapToObj(i -> i + ",2024-0" + day + "-15,C" + i % 5000 + "," + day)
                .collect(joining("\n", "id,sold_at,customer,amount\n", "\n")));
  }

  @Test
  void aReaderWhoPollsSeesOnlyWholeLoadsAndNeverWaits() throws Exception {
    Sandbox project =
        new Sandbox(folder, POSTGRESQL)
            .model(
                Sandbox.RETAIL.replace(
                        "references: {", "references: { day: { dimension: date, by: [sold_at] },")
                    + "    partition: day\n"
                    + TOWNS);
    String state =
        """
        select concat_ws(' ', (select max(load_id) from etl.loads where status = 'published'), (select count(*) from dim_customer),
          (select count(*) || '/' || sum(amount) from fact_sales join dim_customer using (customer_key)), (select sum(amount) from agg_towns))
        """;
    deliver(project, 1);
    project.run("2024-01-01");
    AtomicBoolean over = new AtomicBoolean();
    Set<String> seen = ConcurrentHashMap.newKeySet();
    try (Connection poller = project.connect();
        Connection report = inTransaction(project)) {
      first(poller, "select set_config('lock_timeout', '1ms', false)");
      // Its locks stand throughout, so a load that needed a table to itself would fail.
      String before = first(report, state);
      CompletableFuture<Void> polling =
          CompletableFuture.runAsync(
              () -> {
                try {
                  while (!over.get()) {
                    seen.add(first(poller, state));
                  }
                } catch (SQLException e) {
                  throw new IllegalStateException(e);
                }
              },
              task -> new Thread(task).start());
      List<String> whole =
          List.of(
              "1 5002 40000/40000.00 40000.00",
              "2 10002 60000/100000.00 100000.00",
              "3 15002 80000/180000.00 180000.00");
      try {
        for (int day = 2; day <= 3; day++) {
          deliver(project, day);
          project.run("2024-0" + day + "-01");
          String published = whole.get(day - 1);
          Server.soon().until(() -> seen.contains(published) || polling.isDone());
        }
        project.expect(0, "undo");
      } finally {
        over.set(true);
        polling.join();
      }
      assertThat(seen).containsExactlyInAnyOrderElementsOf(whole);
      assertThat(first(report, state)).isEqualTo(before);
    }
  }

  @Test
  void aModelChangeGivesUpOnAReaderAndCarriesOverWhatUsersHaveAdded() throws SQLException {
    Sandbox project = retail("");
    project.run("2024-01-01");
    String analyst = role(project);
    project.sql(
        "create view public.names with (security_barrier) as select name from dim_customer where"
            + " customer_key > 0; create index by_city on dim_customer (lower(city)); grant select"
            + " on dim_customer to "
            + analyst);
    Map<String, List<String>> before = project.snapshot();
    String wider =
        Sandbox.RETAIL.replace("name: text,", "name: text, phone: text,")
            + "warehouse: { wait: 1s }\n";
    project.model(wider).file("data/customers.csv", "code,name,city,phone\nC1,Ada L.,Gyor,555\n");
    try (Connection report = inTransaction(project)) {
      first(report, "select count(*) from dim_customer");
      assertThat(project.expect(1, "run"))
          .contains("dim_customer", "needs a moment with no reader");
    }
    assertThat(project.snapshot()).isEqualTo(before);

    project.expect(0, "run");
    String added =
        "select (select name from names), has_table_privilege('"
            + analyst
            + "', 'dim_customer', 'select'), (select count(*) from pg_indexes where tablename ="
            + " 'dim_customer' and indexdef like '%lower%'), (select reloptions[1] from pg_class"
            + " where relname = 'names')";
    assertThat(project.query(added)).containsExactly("Ada L.,true,1,security_barrier=true");
    project.expect(0, "undo");
    assertThat(project.query(added)).containsExactly("Ada,true,1,security_barrier=true");
    assertThat(project.snapshot()).isEqualTo(before);

    project.sql("alter table dim_customer enable row level security");
    assertThat(project.expect(1, "run")).contains("cannot carry over its row security");
    project.sql("alter table dim_customer disable row level security");
    project.model(Sandbox.RETAIL.replace("name: text,", ""));
    assertThat(project.expect(1, "run", "--allow-data-loss"))
        .contains("The view names cannot follow");
    assertThat(project.snapshot()).isEqualTo(before);
  }

  /** Roles belong to the server, which all tests share. */
  private static String role(Sandbox project) {
    String name = "role_" + UUID.randomUUID().toString().substring(0, 8);
    project.sql("create role " + name + " login password '" + ThrowawayDatabase.PASSWORD + "'");
    return name;
  }

  @Test
  void readersGetTheStarAndNothingElse() {
    Sandbox project = new Sandbox(folder, POSTGRESQL);
    String analyst = role(project);
    String owner = role(project);
    project.sql(
        "do $$ begin execute format('grant create on database %I to "
            + owner
            + "', current_database()); end $$");
    String model =
        Sandbox.RETAIL.replace("folder: data", "folder: data\n    staging: persistent")
            + TOWNS
            + "warehouse: { url: \""
            + POSTGRESQL.urlFor(folder).replace("user=etl", "user=" + owner)
            + "\", schema: star, readers: ["
            + analyst
            + "] }\n";
    String readable =
        "select nspname || '.' || relname from pg_class c join pg_namespace n on n.oid ="
            + " relnamespace where relkind in ('r', 'p', 'v') and nspname ~ '^(star|etl)' and"
            + " has_table_privilege('"
            + analyst
            + "', c.oid, 'select')"
            + " and has_schema_privilege('"
            + analyst
            + "', n.oid, 'usage')";

    project.retail("").file("starwright.yaml", model.replace(analyst, "nobody_at_all"));
    assertThat(project.expect(1, "run"))
        .contains("'nobody_at_all', which the server does not have");
    project.file("starwright.yaml", model).run("2024-01-01");
    project
        .file("starwright.yaml", model.replace("name: text, ", ""))
        .expect(0, "run", "--allow-data-loss");
    List<String> star =
        List.of(
            "star.agg_towns",
            "star.dim_audit",
            "star.dim_customer",
            "star.dim_date",
            "star.fact_sales");
    assertThat(project.query(readable)).isEqualTo(star);
    String backup = folder.resolve("backup.zip").toString();
    project.expect(0, "backup", backup);
    project.expect(0, "restore", backup, "--replace");
    assertThat(project.query(readable)).isEqualTo(star);

    project
        .file("starwright.yaml", model.replace("name: text, ", "").replace(analyst, ""))
        .expect(0, "run");
    project.expect(0, "undo");
    project.expect(0, "undo");
    assertThat(project.query(readable)).isEmpty();
  }

  @Test
  void aTriggerThatSwallowsRowsFailsTheLoad() {
    Sandbox project = retail("");
    project.run("2024-01-01");
    project.sql(
        "create function swallow() returns trigger language plpgsql as 'begin return null; end';"
            + " create trigger swallow before insert on fact_sales for each row execute function"
            + " swallow()");
    project.file("data/sales.csv", "id,sold_at,customer,amount\n2,2024-01-01 09:00:00,C1,5\n");

    assertThat(project.expect(1, "run")).contains("the server took 0");
  }

  @Test
  void aSecondWriterIsTurnedAwayAndOneThatHasLostItsLockPublishesNothing(@TempDir Path copy)
      throws Exception {
    Sandbox project = retail("");
    project.run("2024-01-01");
    Sandbox rival =
        new Sandbox(copy, POSTGRESQL)
            .retail("")
            .file(
                "starwright.yaml",
                POSTGRESQL.point(Sandbox.RETAIL + "warehouse: { wait: 0s }\n", folder));
    project
        .model(Sandbox.RETAIL + "hooks: { before: select pg_advisory_xact_lock(7) }\n")
        .file("data/sales.csv", "id,sold_at,customer,amount\n2,2024-01-02,C1,20\n");
    try (Connection gate = inTransaction(project)) {
      first(gate, "select pg_advisory_xact_lock(7)");
      CompletableFuture<Sandbox.Result> load =
          CompletableFuture.supplyAsync(
              () -> project.call("run"), task -> new Thread(task).start());
      String waiting =
          "select pid from pg_locks where not granted and database = (select oid from pg_database"
              + " where datname = current_database())";
      Server.soon().until(() -> !rival.query(waiting).isEmpty());

      assertThat(rival.expect(1, "run"))
          .contains("held by another Starwright (load 2, server process");
      assertThat(rival.call("status").all()).contains("Load 2 is running");

      project.sql("select pg_terminate_backend(" + rival.query(waiting).get(0) + ")");
      assertThat(load.join().status()).isEqualTo(1);
    }
    rival.expect(0, "run");
    assertThat(project.query("select load_id, status from etl.loads"))
        .containsExactly("1,published", "2,failed", "3,published");
    assertThat(project.query("select id from fact_sales")).containsExactly("1");
  }

  @Test
  void theWorkflowStoreCanLiveInTheWarehouse() {
    Sandbox project =
        retail(
"""
    screens: [{ name: modest, check: amount < 5, action: ask }]
warehouse: { workflow_store: true }
""");
    project.expect(3, "run");
    project.expect(0, "tasks", "comment", "load-1", "asked the shop");
    assertThat(project.expect(0, "tasks")).contains("asked the shop");
    assertThat(project.query("select count(*) from etl_workflows.act_ru_task"))
        .containsExactly("2");
    project.expect(0, "tasks", "approve", "1");
    assertThat(project.query("select id from fact_sales")).containsExactly("1");
    assertThat(folder.resolve(".starwright/workflows")).doesNotExist();
  }

  @Test
  void aServerKeepsKeyMapsBetweenLoadsAndNeverUsesAStaleOne(@TempDir Path copy) throws IOException {
    Sandbox project = retail("");
    Sandbox other =
        new Sandbox(copy, POSTGRESQL)
            .retail("")
            .file("starwright.yaml", POSTGRESQL.point(Sandbox.RETAIL, folder));
    project.run("2024-01-01");
    try (Server server = new Server(project)) {
      assertThat(load(project, 2)).contains("key maps: 0 of 2 from the cache");
      assertThat(load(project, 3)).contains("key maps: 2 of 2 from the cache");
      String key = "/members/customer/key?key=C1&at=2024-06-01";
      JsonNode third = server.get(key).get("surrogate_key");

      other
          .file("data/customers.csv", "code,name,city\nC1,Ada,Elsewhere\n")
          .expect(0, "run", "--as-of", "2024-01-04", "--only", "customer");
      assertThat(server.get(key).get("surrogate_key")).isNotEqualTo(third);
      assertThat(load(project, 5)).contains("key maps: 1 of 2 from the cache");
      project.expect(0, "undo");
      assertThat(load(project, 6)).contains("key maps: 0 of 2 from the cache");
    }
    assertThat(
            project.query(
                "select id, code, city from fact_sales join dim_customer using (customer_key)"))
        .containsExactly(
            "1,C1,Gyor",
            "2,C1,Town2",
            "20,C2,New",
            "3,C1,Town3",
            "30,C3,New",
            "6,C1,Town6",
            "60,C6,New");
  }

  private static String load(Sandbox project, int day) {
    return project
        .file(
            "data/customers.csv",
            "code,name,city\nC1,Ada,Town#\nC#,Bo,New\n".replace("#", "" + day))
        .file(
            "data/sales.csv",
            "id,sold_at,customer,amount\n#,2024-01-0# 12:00:00,C1,1\n#0,2024-01-0#,C#,1\n"
                .replace("#", "" + day))
        .run("2024-01-0" + day);
  }

  @Test
  void aWrongPasswordIsNeitherShownNorMailed() {
    Sandbox project = retail("");
    project.file(
        "starwright.yaml",
        Disk.text(folder.resolve("starwright.yaml"))
            .replace(ThrowawayDatabase.PASSWORD, "not-the-secret"));
    assertThat(project.expect(1, "run", "--debug") + project.newMail())
        .contains("cannot be opened")
        .doesNotContain("not-the-secret");
  }
}
