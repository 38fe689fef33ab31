package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import io.starwright.warehouse.ledger.Checksums;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two real servers on one warehouse: PostgreSQL, unless Trino is chosen. They take long to start,
 * so each test goes on with those that the last has left.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest {
  private static final String SALES = "id,sold_at,customer,amount\n";

  private static final boolean IS_ON_TRINO = TestWarehouse.chosen() == TestWarehouse.TRINO;

  @TempDir static Path folder;

  private static Sandbox project;
  private static String model;
  private static String firstMember;
  private static String secondMember;
  private static Server first;
  private static Server second;

  @BeforeAll
  static void startTwoNodes() throws IOException {
    firstMember = freeAddress();
    secondMember = freeAddress();
    model =
        Sandbox.RETAIL
            + "    screens: [{ name: small, check: amount < 1000, action: ask }]\n"
            + "warehouse: { wait: 5m }\n"
            + "cluster: { members: ["
            + firstMember
            + ", "
            + secondMember
            + "], lease: 6s, attempts: 2 }\n";
    project =
        new Sandbox(folder, IS_ON_TRINO ? TestWarehouse.TRINO : TestWarehouse.POSTGRESQL)
            .retail("")
            .model(model);
    project.run("2024-01-02");
    first = new Server(project, "--node", firstMember);
    second = new Server(project, "--node", secondMember);
  }

  @AfterAll
  static void killNodes() {
    Stream.of(first, second).filter(Objects::nonNull).forEach(Server::kill);
  }

  private static String freeAddress() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + free.getLocalPort();
    }
  }

  private static Connection ledger() throws SQLException {
    return IS_ON_TRINO
        ? DriverManager.getConnection(TestTrino.warehouseFor(folder).ledgerUrl())
        : project.connect();
  }

  /** Until it is closed, a load stands still in the middle of the transaction that publishes it. */
  private static Connection obstacle() throws SQLException {
    Connection connection = ledger();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute("lock table etl.table_versions in share mode");
    }
    return connection;
  }

  /** The first column of a query in the ledger's database. */
  private static List<String> rows(String query) {
    List<String> texts = new ArrayList<>();
    try (Connection connection = ledger();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return texts;
  }

  private static void awaitHeldUp(int load, int attempt) {
    Server.soon()
        .until(() ->
            rows("select 1 from pg_locks, etl_workflows.turn where not granted and relation ="
                        + " cast('etl.table_versions' as regclass) and pid in (select pid from"
                        + " pg_locks where locktype = 'advisory' and objid = lease) and load_id = "
                        + load
                        + " and attempts = "
                        + attempt)
                    .size()
                == 1);
  }

  /** Has a node take a new sale as far as the obstacle, and returns the path of its job. */
  private static String loadSale(Server node, int load, int amount) {
    project.file("data/sales.csv", SALES + load + ",2024-01-01,C1," + amount + "\n");
    return "/jobs/"
        + node.post(202, "/loads?wait=0", "{\"as_of\": \"2024-02-" + (10 + load) + "\"}")
            .get("job_id")
            .asString();
  }

  private static List<String> ledgerOf(int load) {
    return rows(
        "select concat_ws(',', status, attempts, cast(as_of as date)) from etl.loads where load_id"
            + " >= "
            + load
            + " order by load_id");
  }

  private static List<String> salesOf(int load) {
    return project.query("select id, amount from fact_sales where id >= " + load);
  }

  private static HttpResponse<String> form(Server node, String path, String cookie, String body) {
    return Server.send(
        node.request(path)
            .header("Cookie", cookie)
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  private static HttpResponse<String> page(Server node, String path, String cookie) {
    return Server.send(node.request(path).header("Cookie", cookie));
  }

  @Test
  @Order(1)
  void aSignInHoldsOnEveryNodeAndSoDoesItsEnd() {
    String cookie =
        form(
                first,
                URI.create(first.invite("anna", "operator")).getPath(),
                "none=1",
                "password=correct+horse")
            .headers()
            .firstValue("Set-Cookie")
            .orElseThrow()
            .split(";", -1)[0];
    String csrf =
        "csrf="
            + page(second, "/account", cookie)
                .body()
                .replaceFirst("(?s).*name=\"csrf\" value=\"(\\w+)\".*", "$1");

    form(first, "/loads/9/cancel", cookie, csrf);
    assertThat(page(second, "/", cookie).body()).contains("Load 9 is not running.");
    assertThat(page(first, "/", cookie).body()).contains("anna").doesNotContain("Load 9");

    form(second, "/sign-out", cookie, csrf);
    assertThat(page(first, "/", cookie).statusCode()).isEqualTo(303);
  }

  @Test
  @Order(2)
  void aLoadIsShownCancelledAndAnsweredOnAnotherNode() throws SQLException {
    try (var _ = obstacle()) {
      String job = loadSale(first, 2, 20);
      awaitHeldUp(2, 1);
      assertThat(second.get("/loads/2").get("status").asString()).isEqualTo("running");
      assertThat(second.post(409, "/loads", "").get("error").asString()).contains("load 2");
      assertThat(project.expect(0, "status")).contains("Load 2 is running");
      assertThat(project.expect(1, "run")).contains("load 2");

      assertThat(second.post(200, "/loads/2/cancel", "").at("/result/status").asString())
          .isEqualTo("failed");
      assertThat(second.get(job + "?wait=120").at("/result/error").asString())
          .isEqualTo("The load was interrupted.");
    }

    assertThat(second.get(loadSale(first, 3, 3000) + "?wait=120").at("/result/status").asString())
        .isEqualTo("waiting");
    second.post(200, "/tasks/load-3/assign", "{\"assignee\": \"anna\"}");
    assertThat(first.each("/tasks", "assignee")).containsExactly("anna");
    assertThat(project.expect(0, "tasks")).contains("anna");
    second.post(200, "/loads/3/approve", "");

    assertThat(first.each("/loads", "status")).containsExactly("published", "failed", "published");
    assertThat(first.get("/tasks")).isEmpty();
    assertThat(project.newMail())
        .satisfiesExactly(
            mail -> assertThat(mail).contains("interrupted"),
            mail -> assertThat(mail).contains("Approve or abort load 3"));
  }

  @Test
  @Order(3)
  void aScheduleFiresOnce() {
    ZonedDateTime firing = ZonedDateTime.now(ZoneOffset.UTC).plusSeconds(4);
    String cron = DateTimeFormatter.ofPattern("s m H d M ? uuuu", Locale.ROOT).format(firing);
    // As if the nodes had long known it, so that it is due however slow they are to see it.
    project.file(
        ".starwright/schedules", "RULE once\t" + cron + " Z\nSINCE once\t2024-01-01T00:00:00Z\n");
    project.model(
        model
            + "schedules: { once: { cron: '"
            + cron
            + "', tables: [customer] }, far: '0 0 0 1 1 ? 2099' }\n");

    Server.soon()
        .during(Duration.ofSeconds(4))
        .until(() ->
            rows("select status from etl.loads where started_by = 'schedule once'")
                .equals(List.of("published")));

    assertThat(rows("select instance_name from etl_workflows.qrtz_scheduler_state")).hasSize(2);
    assertThat(rows("select cron_expression from etl_workflows.qrtz_cron_triggers"))
        .containsExactly("0 0 0 1 1 ? 2099");
    project.model(model);
    Server.soon().until(() -> rows("select 1 from etl_workflows.qrtz_triggers").isEmpty());
    // Its load has moved the as-of to today.
    project.expect(0, "undo");
  }

  @Test
  @Order(4)
  void aNodeThatWasPausedChangesNothingAndJoinsAgain() throws Exception {
    try (var _ = obstacle()) {
      loadSale(first, 5, 50);
      awaitHeldUp(5, 1);
      first.signal("STOP");
    }
    second.awaitOutput("(Load 5 .*: published)");
    assertThat(second.get("/status").get("warnings").toString())
        .contains("The node " + firstMember + " is not running.");
    Map<String, Object> before = everything();

    first.signal("CONT");
    first.awaitOutput("(in the cluster again)");

    assertThat(everything()).isEqualTo(before);
    assertThat(ledgerOf(5)).containsExactly("published,2,2024-02-15");
    assertThat(salesOf(5)).containsExactly("5,50.00");
    assertThat(project.newMail()).isEmpty();
    assertThat(first.get("/loads/5").get("status").asString()).isEqualTo("published");
    assertThat(first.get("/status").get("warnings")).isEmpty();
  }

  /** The star, the ledger, Flowable's history, and each file that the nodes share. */
  private static Map<String, Object> everything() throws IOException {
    Map<String, Object> all = new TreeMap<>();
    for (String table : List.of("dim_customer", "fact_sales")) {
      all.put(table, project.query("select * from " + table));
    }
    for (String table :
        List.of(
            "etl.loads",
            "etl.load_notes",
            "etl.table_versions",
            "etl.cache_tokens",
            "etl_workflows.act_hi_procinst",
            "etl_workflows.turn")) {
      all.put(table, rows("select cast(t as varchar) from " + table + " t order by 1"));
    }
    Path state = folder.resolve(".starwright");
    for (Path entry : Disk.list(state)) {
      // A node has a folder of its own, and gives its console's address when it joins.
      if (!entry.endsWith("nodes") && !entry.endsWith("console-url")) {
        try (Stream<Path> files = Files.walk(entry)) {
          files
              .filter(Files::isRegularFile)
              .forEach(file -> all.put(state.relativize(file).toString(), Checksums.of(file)));
        }
      }
    }
    return all;
  }

  @Test
  @Order(5)
  void theLoadOfANodeThatIsKilledIsPublishedOnceFromItsKeptFiles() throws Exception {
    String job;
    try (var _ = obstacle()) {
      job = loadSale(first, 6, 60);
      awaitHeldUp(6, 1);
      project.file("data/sales.csv", SALES + "6,2024-01-01,C1,999\n");
      first.kill();
    }

    second.awaitOutput("(Load 6 .*: published)");

    assertThat(second.get(job).at("/result/status").asString()).isEqualTo("published");
    assertThat(ledgerOf(6)).containsExactly("published,2,2024-02-16");
    assertThat(salesOf(6)).containsExactly("6,60.00");
    assertThat(project.newMail()).isEmpty();
  }

  @Test
  @Order(6)
  void anApprovalOutlivesANodeThatIsStopped() throws Exception {
    second.get(loadSale(second, 7, 7000) + "?wait=120");
    try (var _ = obstacle()) {
      second.post(202, "/loads/7/approve?wait=0", "");
      awaitHeldUp(7, 1);
      second.close();
    }
    assertThat(project.expect(0, "status"))
        .contains("load 7", "the next node to start will finish");

    first = new Server(project, "--node", firstMember);
    first.awaitOutput("(Load 7 .*: published)");

    assertThat(salesOf(7)).containsExactly("7,7000.00");
    assertThat(project.newMail()).singleElement().asString().contains("Approve or abort load 7");
  }

  @Test
  @Order(7)
  void aLoadThatOutlastsItsNodesIsGivenUp() throws Exception {
    try (var _ = obstacle()) {
      loadSale(first, 8, 80);
      for (int attempt = 1; attempt <= 2; attempt++) {
        awaitHeldUp(8, attempt);
        assertThat(
                rows(
                    "select pg_terminate_backend(pid) from etl_workflows.leases where not"
                        + " has_ended"))
            .containsExactly("t");
      }
      first.awaitOutput("(Load 8 .*: failed)");
    }
    assertThat(project.newMail()).singleElement().asString().contains("cut short 2 times");
    assertThat(salesOf(8)).isEmpty();

    project.expect(0, "retry");

    assertThat(salesOf(8)).containsExactly("8,80.00");
  }
}
