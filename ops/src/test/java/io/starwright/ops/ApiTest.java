package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The server, as programs and the command line meet it. */
class ApiTest {
  private static final String STRANGERS =
      """
      id,sold_at,customer,amount
      1,2024-01-01,C2,1
      2,2024-01-01,C3,5
      3,2024-01-01,C2,1
      4,2024-01-01,Kővári,3
      5,2024-01-01,C1,x
      """;

  @TempDir Path folder;

  @Test
  @OnEveryWarehouse
  void runsLoadsAndSettlesWhatTheyLeave() throws IOException {
    Sandbox project = Sandbox.retail(folder, "").file("data/sales.csv", STRANGERS);
    try (Server server = new Server(project)) {
      assertThat(server.post(200, "/plans", "").at("/result/status").asString())
          .isEqualTo("planned");
      assertThat(server.post(400, "/loads", "{\"asof\": \"2024-01-02\"}").get("error").asString())
          .contains("no field 'asof'", "as_of");
      assertThat(
              server
                  .post(200, "/loads", "{\"as_of\": \"2024-01-02\"}")
                  .at("/result/status")
                  .asString())
          .isEqualTo("published");
      assertThat(server.get("/loads/1").get("steps").findValuesAsString("id"))
          .containsExactly(
              "prepare",
              "extract",
              "validate",
              "load",
              "aggregate",
              "reconcile",
              "publish",
              "finish",
              "notify");
      assertThat(server.each("/tasks", "id"))
          .containsExactly("missing-customer", "quarantine-fact_sales");
      JsonNode answer =
          server.post(
              200, "/query", "{\"sql\": \"select sum(amount) as total, null from fact_sales\"}");
      assertThat(answer.get("rows")).hasToString("[[\"10.00\",null]]");
      assertThat(answer.at("/columns/0").asString()).isEqualTo("total");
      server.post(422, "/query", "{\"sql\": \"delete from fact_sales\"}");
      // What follows must get the warehouse from a query that still has it open.
      server.post(200, "/query", "{\"sql\": \"select 1\"}");
      assertThat(server.each("/missing/customer", "key")).containsExactly("C2", "C3", "Kővári");
      assertThat(server.each("/missing/customer?sort=-amount&limit=2&offset=1", "key"))
          .containsExactly("Kővári", "C2");
      assertThat(server.each("/missing/customer?search=KOVA", "amount")).containsExactly("3");
      assertThat(server.each("/missing/customer?search=%00'", "key")).isEmpty();
      server.post(
          422,
          "/missing/customer",
          "{\"action\": \"wait\", \"keys\": [\"C2\"], \"until\": \"+999999999-12-31\"}");
      assertThat(server.text("/metrics"))
          .contains(
              "starwright_missing_members{dimension=\"customer\"} 3.0",
              "starwright_loads{status=\"published\"} 1.0");

      server.post(
          422,
          "/missing/customer",
          "{\"action\": \"map\", \"keys\": [\"C2\"], \"member\": \"C9\"}");
      server.post(
          200,
          "/missing/customer",
          "{\"action\": \"fill\", \"keys\": [\"C2\"], \"attributes\": {\"name\": \"Bea\"}}");
      server.post(200, "/missing/customer/csv", "missing key,your decision,map to\nC3,map,C2\n");
      server.post(200, "/missing/customer", "{\"action\": \"accept\", \"all\": true}");
      server.post(
          200,
          "/quarantine/fact_sales",
          "{\"action\": \"correct\", \"entries\": [\"1-2-6\"], \"values\": {\"amount\": 7.10}}");

      assertThat(server.each("/tasks", "id")).isEmpty();
      assertThat(server.each("/decisions", "action"))
          .containsExactly("correct", "accept", "map", "fill");
      assertThat(server.get("/members/customer/member?key=C3").at("/0/facts/sales").asInt())
          .isEqualTo(3);
      assertThat(
              project.query(
                  "select name, sum(amount) from fact_sales join dim_customer using (customer_key)"
                      + " group by 1"))
          .containsExactly("Ada,7.10", "Bea,7.00", "N/A,3.00");

      server.post(200, "/decisions/3/withdraw", "{\"reason\": \"too hasty\"}");
      assertThat(server.each("/tasks", "id")).containsExactly("missing-customer");
      project.file("data/customers.csv", "code,name,city\nKővári,Imre,Vac\n").run("2024-01-03");
      assertThat(server.each("/tasks", "id")).isEmpty();
      assertThat(server.post(422, "/loads/1/undo", "").get("error").asString())
          .contains("the newest published load is");
    }
  }

  @Test
  void commandsGoToTheServerAndTasksSurviveItsDeath() throws IOException {
    Sandbox project =
        Sandbox.retail(folder, "hooks: { before: \"select ${ONE:-1}\" }")
            .file("data/sales.csv", STRANGERS);
    try (Server server = new Server(project)) {
      project.environment.put("ONE", "nonsense(");
      assertThat(project.expect(1, "run")).contains("The hook at");
      project.environment.clear();
      assertThat(project.run("2024-01-02")).contains("Load 2 of retail", "is published", "Kővári");
      assertThat(project.expect(1, "serve")).contains("starwright serve");
      project.expect(0, "tasks", "assign", "missing-customer", "anna");
      server.post(200, "/tasks/missing-customer/comment", "{\"text\": \"asked the shop\"}");
      project.expect(0, "backup", "saved.zip");
      project.expect(0, "missing", "customer", "accept", "C2", "C3", "Kővári");
      project.expect(0, "restore", "saved.zip", "--replace");
      assertThat(project.expect(0, "status")).contains("Today's data is there", "anna");
      server.kill();
    }
    assertThat(project.expect(0, "tasks")).contains("Assigned to anna", "asked the shop");
    try (Server server = new Server(project)) {
      assertThat(server.get("/tasks").at("/0/comments/0/text").asString())
          .isEqualTo("asked the shop");
    }
  }

  @Test
  @OnEveryWarehouse
  void staysUsableDuringALoadAndCanCancelIt() throws IOException {
    Sandbox project = Sandbox.retail(folder, "").file("data/sales.csv", STRANGERS);
    project.run("2024-01-02");
    project
        .model(Sandbox.RETAIL + Sandbox.ENDLESS_AGGREGATE)
        .file("data/sales.csv", "id,sold_at,customer,amount\n9,2024-01-02,C1,1\n");
    try (Server server = new Server(project)) {
      server.post(202, "/loads?wait=0", "");
      Server.soon()
          .untilAsserted(() -> assertThat(server.text("/")).contains("Load 2, Aggregate: running"));

      assertThat(project.expect(1, "run")).contains("Nothing was started: load 2");
      assertThat(project.expect(0, "status")).contains("Load 2 is running");
      server.post(409, "/loads", "");
      assertThat(server.text("/loads/2")).contains("Cancel the load");
      assertThat(server.each("/members/customer?search=ada", "key")).containsExactly("C1");
      server.post(200, "/tasks/missing-customer/claim", "");
      String decision =
          server
              .post(
                  202,
                  "/missing/customer?wait=0",
                  "{\"action\": \"map\", \"keys\": [\"C2\"], \"member\": \"C1\"}")
              .get("job_id")
              .asString();

      assertThat(server.post(200, "/loads/2/cancel", "").at("/result/error").asString())
          .contains("interrupted");
      assertThat(server.get("/jobs/" + decision + "?wait=120").at("/result/load_id").asInt())
          .isEqualTo(3);

      server.post(202, "/loads/2/retry?wait=0", "");
      Server.soon()
          .untilAsserted(() -> assertThat(server.text("/")).contains("Load 2, Aggregate: running"));
      server.kill();
    }
    try (Server server = new Server(project)) {
      Server.soon()
          .untilAsserted(() ->
              assertThat(server.text("/loads/2")).contains("failed at Aggregate", "it was killed"));
    }
  }

  @Test
  void interruptingAForwardedCommandCancelsItsLoad() throws Exception {
    Sandbox project = Sandbox.retail(folder, Sandbox.ENDLESS_AGGREGATE);
    try (Server server = new Server(project)) {
      Process run = Launcher.start(project, "run", "--debug");
      Launcher.awaitLine(run, "s  aggregate");
      run.toHandle().destroy();

      assertThat(Launcher.finish(run, 1)).contains("The load was interrupted");
      assertThat(server.each("/loads", "status")).containsExactly("failed");
    }
  }

  @Test
  @OnEveryWarehouse
  void saysWhichKeyAMemberHadAndNeverFromAStaleCache() throws Exception {
    Sandbox project =
        Sandbox.retail(folder, "").file("data/customers.csv", "code,name,city\nC1,Ada,Győr\n");
    String question = "/members/customer/key?key=C1&at=2024-02-01";
    project.run("2024-01-02");
    try (Server server = new Server(project)) {
      JsonNode first = server.get(question);
      assertThat(first.get("from_cache").asBoolean()).isFalse();
      assertThat(server.get(question))
          .isEqualTo(((ObjectNode) first.deepCopy()).put("from_cache", true));

      project.file("data/customers.csv", "code,name,city\nC1,Ada,Pécs\n").run("2024-02-01");
      assertThat(project.query("select customer_key from dim_customer where city = 'Pécs'"))
          .containsExactly(server.get(question).get("surrogate_key").asString());
      assertThat(server.get(question.replace("02-01", "01-31T23:59")).get("surrogate_key"))
          .isEqualTo(first.get("surrogate_key"));

      project.expect(0, "undo");
      assertThat(server.get(question)).isEqualTo(first);
    }
  }

  @Test
  void pagesWorkWhileAnotherProgramHoldsTheWarehouse() throws Exception {
    Sandbox project =
        Sandbox.retail(folder, "warehouse: { wait: 1s }").file("data/sales.csv", STRANGERS);
    try (Server server = new Server(project)) {
      project.run("2024-01-02");
      try (Connection tool = project.connect()) {
        assertThat(tool.isReadOnly()).isFalse();
        assertPagesWork(server);
        assertThat(server.text("/members/customer")).contains("is held by");
        assertThat(
                Server.send(
                        server
                            .request("/api/members/customer")
                            .header("Authorization", "Bearer " + server.token))
                    .statusCode())
            .isEqualTo(409);
        assertThat(
                server
                    .post(409, "/missing/customer", "{\"action\": \"accept\", \"keys\": [\"C2\"]}")
                    .get("error")
                    .asString())
            .contains("is held by");
      }
    }
    Connection tool = project.connect();
    try (Server server = new Server(project)) {
      try (tool) {
        assertPagesWork(server);
        assertThat(server.text("/")).contains("These pages show it as it was at");
      }
      Server.soon().untilAsserted(() -> assertThat(server.text("/")).doesNotContain("is held by"));
    }
  }

  private static void assertPagesWork(Server server) {
    assertThat(server.text("/"))
        .contains("Load 1 brought the newest facts", "Settle the missing members of customer");
    assertThat(server.text("/loads/1")).contains("Load 1 is published", "Rows by table");
    assertThat(server.text("/missing/customer")).contains("Kővári");
    assertThat(server.text("/quarantine/fact_sales")).contains("sales.csv line 6");
  }

  @Test
  @OnEveryWarehouse
  void forgettingReachesTheConsolesCopy() throws IOException {
    Sandbox project =
        Sandbox.retail(folder, "")
            .file(
                "data/customers.csv",
                "code,name,city\nC1,Ada,Gyor\nC2,Zebulon,Pecs\nC2,Zebulon,Eger\n");
    try (Server server = new Server(project)) {
      project.run("2024-01-02");
      assertThat(server.text("/quarantine/dim_customer")).contains("Zebulon");

      project.expect(0, "forget", "customer", "C2");

      assertThat(server.text("/quarantine/dim_customer")).doesNotContain("Zebulon");
      try (Stream<Path> files = Files.walk(folder.resolve(".starwright"))) {
        assertThat(files.filter(Files::isRegularFile))
            .noneSatisfy(
                file -> assertThat(file).content(StandardCharsets.ISO_8859_1).contains("Zebulon"));
      }
    }
  }

  @Test
  void refusesWhatIsTooLargeOrTooFrequent(@TempDir Path own) throws IOException {
    try (Server limited = new Server(Sandbox.retail(own, ""))) {
      assertThat(limited.post(422, "/plans", "{\"as_of\": 1e999999999}").get("error").asString())
          .contains("is not a time");
      Function<String, HttpResponse<String>> signIn =
          body ->
              Server.send(
                  limited
                      .request("/sign-in")
                      .header("Content-Type", "application/x-www-form-urlencoded")
                      .header("X-Forwarded-For", UUID.randomUUID().toString())
                      .POST(HttpRequest.BodyPublishers.ofString(body)));
      assertThat(signIn.apply("name=" + "x".repeat(70_000)).statusCode()).isEqualTo(413);
      // The count starts afresh each minute, which may be midway.
      assertThat(
              Stream.generate(() -> signIn.apply("name=anna&password=guess"))
                  .limit(500)
                  .filter(answer -> answer.statusCode() == 429)
                  .findFirst())
          .hasValueSatisfying(
              answer -> assertThat(answer.headers().firstValue("Retry-After")).hasValue("60"));
      assertThat(limited.get("/status").has("state")).isTrue();
      assertThat(
              Server.send(
                      limited
                          .request("/api/missing/customer/csv")
                          .header("Authorization", "Bearer " + limited.token)
                          .POST(HttpRequest.BodyPublishers.ofByteArray(new byte[(64 << 20) + 1])))
                  .statusCode())
          .isEqualTo(413);
    }
  }
}
