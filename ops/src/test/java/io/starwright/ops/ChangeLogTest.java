package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes that are found in PostgreSQL's log. */
class ChangeLogTest {
  private static final String MODEL =
      """
      name: erp
      sources:
        erp:
          url: ${URL}
          user: etl
          password: ${PASSWORD}
          retries: 0
          timeout: 30s
          tables:
            customers: { table: '"Odd, ""Name"".x"', log: changes_and_deletes }
            sales: { log: changes_and_deletes }
      dimensions:
        customer: { from: erp.customers, key: [code], columns: { code: text, city: { type: text, scd: 2 } } }
      facts:
        sales:
          from: erp.sales
          key: [day, id]
          at: day
          references: { customer: { by: [customer], missing: reject } }
          columns: { day: date, id: integer, amount: "decimal(12,3)", note: text }
      """;
  private static final String CUSTOMERS = "\"Odd, \"\"Name\"\".x\"";

  private static ThrowawayDatabase database;
  private String url;
  private Sandbox project;

  @BeforeAll
  static void startServer() throws IOException, InterruptedException {
    database = new ThrowawayDatabase(ThrowawayDatabase.Kind.POSTGRESQL);
  }

  @AfterAll
  static void stopServer() {
    if (database != null) {
      database.close();
    }
  }

  @BeforeEach
  void createTables(@TempDir Path folder) {
    url = database.create();
    project = new Sandbox(folder).model(MODEL);
    project.environment.putAll(Map.of("URL", url, "PASSWORD", ThrowawayDatabase.PASSWORD));
    source(
        "select pg_drop_replication_slot(slot_name) from pg_replication_slots",
        "create table " + CUSTOMERS + " (code varchar(9) primary key, city text)",
        "create table sales (day date, id integer, customer text, amount numeric(12,3), note text,"
            + " primary key (day, id)) partition by range (day)",
        "create table all_sales partition of sales default",
        "create publication starwright for table sales, "
            + CUSTOMERS
            + " with (publish_via_partition_root)",
        "insert into " + CUSTOMERS + " values ('C1', 'Győr'), ('O''\\\"x', 'Pécs')",
        "insert into sales select '2024-01-01', i, 'C1', 1, null from generate_series(1, 50) i");
  }

  private void source(String... statements) {
    ThrowawayDatabase.execute(url, statements);
  }

  private String ask(String query) throws SQLException {
    try (Connection connection = ThrowawayDatabase.connect(url);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      return row.next() ? row.getString(1) : "";
    }
  }

  /** Loads, makes sure that the facts are the source's, and returns how many of them were read. */
  private String salesRead(String asOf) throws SQLException {
    assertThat(project.run(asOf)).doesNotContain("--replay");
    String digest =
        "select md5(string_agg(concat(day, ' ', id, ' ', amount, note), ',' order by day, id)) from"
            + " ";
    assertThat(project.query(digest + "fact_sales"))
        .containsExactly(ask(digest + "sales where customer <> 'late'"));
    return project.rowsRead("fact_sales");
  }

  @Test
  void aProfileReadsWholeTablesAndLeavesTheLogAlone() throws SQLException {
    assertThat(project.expect(0, "profile")).contains("erp.sales: 50 rows");
    assertThat(ask("select count(*) from pg_replication_slots")).isEqualTo("0");
    assertThat(salesRead("2024-01-02")).isEqualTo("50");
    source("update sales set amount = 2 where id = 1");

    assertThat(project.expect(0, "profile")).contains("erp.sales: 50 rows");

    assertThat(salesRead("2024-01-03")).isEqualTo("1");
  }

  @Test
  void readsOnlyWhatHasChangedAndDeletesWhatIsGone() throws SQLException {
    source(
        "update sales set note = (select string_agg(md5(i::text), '') from generate_series(1, 1000)"
            + " i) where id = 1");
    assertThat(salesRead("2024-01-02")).isEqualTo("50");

    source(
        "update sales set amount = 1.234 where id = 1",
        "delete from sales where id = 2",
        "update sales set id = 99 where id = 3",
        "insert into sales values ('2024-01-02', 1, 'late', 5), ('2024-01-02', 2, 'C1', 5)",
        "delete from sales where day = '2024-01-02' and id = 2",
        "update " + CUSTOMERS + " set city = 'Vác' where code = 'C1'",
        "delete from " + CUSTOMERS + " where code <> 'C1'");
    try (Connection slow = ThrowawayDatabase.connect(url);
        Statement statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      statement.execute("update sales set amount = 7 where id = 4");
      assertThat(salesRead("2024-01-03")).isEqualTo("3");
      slow.commit();
    }
    assertThat(project.query("select city, is_deleted from dim_customer where customer_key > 0"))
        .containsExactly("Győr,false", "Pécs,false", "Pécs,true", "Vác,false");
    assertThat(project.query("select status from etl.quarantine")).containsExactly("open");

    source(
        "delete from sales where customer = 'late'",
        "insert into " + CUSTOMERS + " values ('O''\\\"x', 'Pécs'), ('late', 'Tata')");
    assertThat(salesRead("2024-01-04")).as("the late commit").isEqualTo("1");
    assertThat(project.query("select status from etl.quarantine")).containsExactly("resolved");
    assertThat(
            project.query(
                "select count(*) from dim_customer where is_current and not is_deleted and"
                    + " customer_key > 0"))
        .containsExactly("3");

    assertThat(salesRead("2024-01-05")).isEqualTo("0");
    String kept = ask("select confirmed_flush_lsn from pg_replication_slots");
    assertThat(salesRead("2024-01-06")).isEqualTo("0");
    assertThat(ask("select confirmed_flush_lsn > '" + kept + "' from pg_replication_slots"))
        .as("an idle source's log is let go of")
        .isEqualTo("t");
  }

  @Test
  void noChangeIsLostToAPlanAFailureAnUndoOrALostSlot() throws SQLException {
    project.expect(0, "plan");
    assertThat(ask("select count(*) from pg_replication_slots")).isEqualTo("0");
    assertThat(project.run("2024-01-02")).contains("pg_drop_replication_slot");

    source("update sales set amount = 2 where id = 1");
    project.expect(0, "plan");
    project
        .model(MODEL + "    screens: [{ name: none, check: amount < 2, action: stop }]\n")
        .expect(1, "run", "--as-of", "2024-01-03");
    project.model(MODEL).expect(0, "run", "--as-of", "2024-01-03", "--only", "customer");
    assertThat(salesRead("2024-01-03")).isEqualTo("1");
    project.expect(0, "undo");
    source("update sales set amount = 4 where id = 1");
    assertThat(salesRead("2024-01-03")).isEqualTo("1");

    salesRead("2024-01-04");
    project.expect(0, "undo");
    project.expect(0, "undo");
    source("delete from sales where id = 2");
    assertThat(salesRead("2024-01-04")).as("the slot has moved past the position").isEqualTo("49");

    source(
        "delete from sales where id = 3",
        "select pg_drop_replication_slot(slot_name) from pg_replication_slots");
    assertThat(salesRead("2024-01-05")).isEqualTo("48");

    source("alter publication starwright drop table sales", "update sales set amount = 3");
    assertThat(project.expect(1, "run")).contains("alter publication starwright add table sales");
    source("alter publication starwright add table sales");
    assertThat(salesRead("2024-01-06")).isEqualTo("48");

    source("delete from sales where id > 10");
    assertThat(project.expect(1, "run")).contains("max_deletes");
    source("truncate sales");
    assertThat(project.expect(1, "run")).contains("log: changes_and_deletes would empty the table");
  }

  @Test
  void aCommitThatIsInTheLogButNotVisibleYetIsWaitedFor() throws SQLException {
    project.run("2024-01-02");
    CompletableFuture<Void> commit =
        CompletableFuture.runAsync(
            () -> source("set synchronous_commit = on", "update sales set amount = 2 where id = 1"),
            task -> new Thread(task).start());
    try {
      Server.soon()
          .until(() ->
              !ask("select pid from pg_stat_activity where wait_event = 'SyncRep'").isEmpty());
      assertThat(project.expect(1, "run")).contains("not visible yet");
    } finally {
      source("select pg_cancel_backend(pid) from pg_stat_activity where wait_event = 'SyncRep'");
      commit.join();
    }

    assertThat(salesRead("2024-01-03")).isEqualTo("1");
  }

  @Test
  void aLoneBadRowWaitsInQuarantineUntilItsSourceDeletesIt() throws SQLException {
    project.model(MODEL.replace("note: text", "note: integer")).run("2024-01-02");
    source("insert into sales values ('2024-01-01', 51, 'C1', 1, 'many')");
    project.run("2024-01-03");
    assertThat(project.query("select status from etl.quarantine")).containsExactly("open");

    source("delete from sales where id = 51");
    salesRead("2024-01-04");
    assertThat(project.query("select status from etl.quarantine")).containsExactly("resolved");
    assertThat(project.model(MODEL + "    changed_at: day\n").expect(2, "check"))
        .contains("remove 'changed_at'");
  }

  @Test
  void aDeletionUnderAnotherKeyIsFoundByComparingAndCanBeIgnored() throws SQLException {
    project
        .model(
            MODEL
                .replace("key: [day, id]", "key: [id]")
                .replace("x\"', log: changes_and_deletes", "x\"', log: changes"))
        .run("2024-01-02");
    source("delete from sales where id = 1", "delete from " + CUSTOMERS);

    assertThat(salesRead("2024-01-03")).isEqualTo("49");
    assertThat(project.query("select count(*) from dim_customer where is_deleted"))
        .containsExactly("0");

    source("alter table sales drop constraint sales_pkey");
    assertThat(project.expect(1, "run")).contains("only if it has a primary key");
  }

  @Test
  void refusesWhatTheLogCannotShow() {
    source("create table heir () inherits (" + CUSTOMERS + ")");
    assertThat(project.expect(1, "run")).contains("other tables inherit from");
    project.environment.put("URL", "jdbc:postgresql://127.0.0.1:1,127.0.0.1:2/erp");
    assertThat(project.expect(2, "check")).contains("a url with one host");
  }
}
