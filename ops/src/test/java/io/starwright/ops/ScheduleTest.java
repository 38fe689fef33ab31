package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a server does by itself. */
class ScheduleTest {
  private static final String OFTEN = "schedules:\n  often: { cron: '* * * * * ?' }\n";
  private static final String SALES = "id,sold_at,customer,amount\n";

  @TempDir Path folder;

  /** The subject and text of all mail so far, once some of it holds each text. */
  private static List<String> awaitMail(Sandbox project, String... texts) {
    List<String> mail = new ArrayList<>();
    Server.soon()
        .untilAsserted(() -> {
          mail.addAll(project.newMail());
          assertThat(String.join("\n", mail)).contains(texts);
        });
    return mail;
  }

  @Test
  void firesForItsTablesAndNeverOverlaps() throws IOException {
    Sandbox project = Sandbox.retail(folder, OFTEN.replace(" }", ", tables: [customer] }"));
    try (Server server = new Server(project)) {
      Server.soon().until(() -> server.each("/loads?status=published", "started_by").size() >= 3);
      assertThat(server.each("/loads", "started_by")).containsOnly("schedule often");
      project.model(Sandbox.RETAIL);
      Server.soon().until(() -> server.get("/status").get("schedules").isEmpty());
    }
    assertThat(
            project.query(
                "select count(*) from etl.loads a join etl.loads b on a.load_id < b.load_id and"
                    + " a.finished_at > b.started_at"))
        .containsExactly("0");
    assertThat(
            project.query(
                "select (select count(*) from dim_customer where code = 'C1'), count(*) from"
                    + " fact_sales"))
        .containsExactly("1,0");
  }

  @Test
  void makesUpOnceForAllFiringsMissedWhileItWasDown() throws IOException {
    LocalTime farFromNow = LocalTime.now(ZoneOffset.UTC).plusHours(12);
    Sandbox project =
        Sandbox.retail(folder, "schedules:\n  daily: '0 " + farFromNow.getHour() + " * * *'\n");
    try (Server server = new Server(project)) {
      assertThat(server.get("/status").at("/schedules/0/next").asString()).endsWith(":00:00Z");
    }
    assertThat(folder.resolve("warehouse.duckdb")).doesNotExist();
    Path log = folder.resolve(".starwright/schedules");
    Files.writeString(
        log,
        Files.readString(log)
            .replaceFirst("(SINCE daily\t).*", "$1" + Instant.now().minus(Duration.ofDays(5))));

    try (Server server = new Server(project)) {
      server.awaitOutput("(Load 1 \\(schedule daily\\): published)");
    }
    try (Server server = new Server(project)) {
      assertThat(server.post(200, "/loads", "").get("load_id").asInt()).isEqualTo(2);
    }
    assertThat(project.query("select count(*) from etl.loads")).containsExactly("2");
  }

  @Test
  void loadsWhenAllFilesHaveArrived() throws IOException {
    Sandbox project =
        new Sandbox(folder)
            .model(Sandbox.RETAIL + "schedules:\n  files: { when: files_arrive, poll: 1s }\n")
            .file("data/customers.csv", "code,name,city\nC1,Ada,Gyor\n");
    try (Server server = new Server(project)) {
      try (Writer slow = Files.newBufferedWriter(folder.resolve("data/sales.csv"))) {
        slow.append(SALES).append("1,2024-01-01,C1,1").flush();
        Server.soon()
            .during(Duration.ofSeconds(5))
            .until(() -> server.each("/loads", "status").isEmpty());
        slow.append("0\n");
      }
      server.awaitOutput("(Load 1 \\(schedule files\\): published)");
      project.file("data/sales.csv", SALES + "2,2024-01-02,C1,20\n");
      server.awaitOutput("(Load 2 \\(schedule files\\): published)");
      Server.soon()
          .during(Duration.ofSeconds(4))
          .until(() -> server.each("/loads", "status").size() == 2);
    }
    assertThat(project.query("select amount, load_id from fact_sales"))
        .containsExactly("10.00,1", "20.00,2");
  }

  @Test
  void aLoadThatWaitsHoldsTheScheduleAndMissesItsDeadline() throws IOException {
    Sandbox project =
        Sandbox.retail(
            folder,
            "    screens: [{ name: small, check: amount < 5, action: ask }]\n"
                + OFTEN.replace(" }", ", deadline: 2s }"));
    try (Server server = new Server(project)) {
      awaitMail(
          project,
          "to do: Approve or abort load 1",
          server.address + "/loads/1",
          "the schedule often has missed its deadline");
      assertThat(server.each("/loads", "status")).containsExactly("waiting");
      assertThat(server.get("/status").at("/schedules/0/is_late").asBoolean()).isTrue();

      server.post(200, "/loads/1/approve", "");

      server.awaitOutput("(Load 2 \\(schedule often\\): published)");
    }
  }

  @Test
  void aLoadThatCannotStartIsReportedOnceAndStaysDue() throws Exception {
    Sandbox project = Sandbox.retail(folder, "warehouse: { wait: 0s }\n");
    project.run("2024-01-02");
    String model = Sandbox.RETAIL + "warehouse: { wait: 0s }\n" + OFTEN;
    Connection tool = project.connect();
    try (Server server = new Server(project.model(model))) {
      try (tool) {
        assertThat(awaitMail(project, "is held by")).hasSize(1);
        Server.soon().during(Duration.ofSeconds(4)).until(() -> project.newMail().isEmpty());
      }
      server.awaitOutput("(Load 2 \\(schedule often\\): published)");

      project.model(model + "nonsense: 1\n");
      assertThat(awaitMail(project, "unknown project setting 'nonsense'")).hasSize(1);
      assertThat(server.text("/")).contains("No load starts until the model is mended");
      Server.soon().during(Duration.ofSeconds(4)).until(() -> project.newMail().isEmpty());
    }
  }

  @Test
  void timersRemindAndEscalateOnceTheGracePeriodIsOver() throws IOException {
    Sandbox project =
        Sandbox.retail(folder, "").file("data/sales.csv", SALES + "1,2024-01-01,C2,10\n");
    project.model(
        Sandbox.RETAIL.replace("key: [code]", "key: [code]\n    grace: 2s")
            + "tasks: { remind_every: 1s, escalate_after: 5s }\n");
    try (Server server = new Server(project)) {
      project.run("2024-01-02");

      List<String> mail = awaitMail(project, "escalation: Settle the missing members of customer");

      assertThat(mail.get(0))
          .contains(
              "to do: Settle the missing members of customer",
              server.address + "/missing/customer");
      assertThat(mail.get(1))
          .contains("reminder: Settle the missing members of customer", "Nobody has claimed it");
      Server.soon().until(() -> server.get("/tasks").at("/0/is_escalated").asBoolean());
      server.post(200, "/tasks/missing-customer/assign", "{\"assignee\": \"anna\"}");
      assertThat(awaitMail(project, "It is assigned to anna"))
          .noneMatch(letter -> letter.contains("escalation:") || letter.contains("to do:"));
    }
  }

  @Test
  void aRouteOfTheProjectCanBringTheFileThatStartsALoad() throws IOException {
    Sandbox project =
        Sandbox.retail(
                folder,
                "workflow: { routes: routes.yaml }\n"
                    + "schedules: { tills: { when: files_arrive, poll: 1s } }")
            .file(
                "routes.yaml",
                "- route: { from: { uri: 'file:%s/inbox', steps: [{ to: 'file:%s/data' }] } }"
                    .formatted(folder, folder));
    Disk.move(
        folder.resolve("data/sales.csv"),
        Disk.createFolder(folder.resolve("inbox")).resolve("sales.csv"));
    try (Server server = new Server(project)) {
      server.awaitOutput("(Load 1 .*: published)");
    }
    assertThat(project.query("select amount from fact_sales")).containsExactly("10.00");
  }
}
