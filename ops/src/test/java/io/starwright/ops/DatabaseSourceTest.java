package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One suite that every database inherits, and what only PostgreSQL can show. */
class DatabaseSourceTest {
  private static final String MODEL =
      """
      name: erp
      timezone: Europe/Budapest
      sources:
        erp:
          url: ${URL}
          user: etl
          password: ${PASSWORD}
          tables:
            customers:
            sales: { watermark: updated_at }
      dimensions:
        customer: { from: erp.customers, key: [code], deletes: track, columns: { code: text, city: text } }
      facts:
        sales:
          from: erp.sales
          key: [id]
          references: { customer: { by: [customer] } }
          columns: { id: integer, amount: "decimal(12,3)" }
      """;

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Suite {
    ThrowawayDatabase database;
    String url;
    Sandbox project;

    abstract ThrowawayDatabase.Kind kind();

    @BeforeAll
    void startServer() throws IOException, InterruptedException {
      database = new ThrowawayDatabase(kind());
    }

    @AfterAll
    void stopServer() {
      if (database != null) {
        database.close();
      }
    }

    String timeType() {
      return kind() == ThrowawayDatabase.Kind.MARIADB ? "datetime(6)" : "timestamp";
    }

    @BeforeEach
    void createTables(@TempDir Path folder) {
      url = database.create();
      project = new Sandbox(folder).model(MODEL);
      project.environment.putAll(Map.of("URL", url, "PASSWORD", ThrowawayDatabase.PASSWORD));
      source(
          "create table customers (code varchar(9), city varchar(30), private_note varchar(30))",
          "create table sales (id integer, customer varchar(9), amount decimal(12,3), updated_at "
              + timeType()
              + ")",
          "insert into customers values ('007', 'Győr, \"old\" town', 'do not fetch'), ('C2', null,"
              + " null)");
      sell(1, "2024-01-01 08:00:00");
      sell(2, "2024-01-01 12:00:00.123456");
    }

    @Test
    void tellsOfColumnsThatTheModelDoesNotRead() {
      project.run("2024-01-02");
      source(
          "alter table customers add column vat varchar(9)",
          "alter table customers drop column private_note");

      assertThat(project.expect(0, "run", "--as-of", "2024-01-03"))
          .contains(
              "erp.customers has gained the column 'vat', and has lost the column 'private_note'");
      assertThat(project.expect(0, "run", "--as-of", "2024-01-04")).doesNotContain("has gained");
    }

    void source(String... statements) {
      ThrowawayDatabase.execute(url, statements);
    }

    void sell(int id, String time) {
      source(
          "insert into sales values ("
              + id
              + ", '007', 1.234, "
              + (time == null ? "null" : "'" + time + "'")
              + ")");
    }

    /** Loads, and returns how many sales were read. */
    String salesRead(String asOf) {
      project.run(asOf);
      return project.rowsRead("fact_sales");
    }

    @Test
    void readsValuesAsTheyAreAndComparesFullExtracts() throws IOException {
      project.model(
          MODEL
              .replace(
                  "sales: { watermark: updated_at }",
                  "sales: { query: 'select * from sales where id < 9 -- recent', decimal: comma }")
              .replace(
                  "id: integer,",
                  "id: integer, updated_at: { type: timestamp, format: dd/MM/yyyy },"));
      // The tests' own zone has no such hour.
      sell(3, "2024-09-29 03:00:00");
      project.run("2024-10-01");

      assertThat(
              project.query(
                  "select id, code, city, amount, updated_at from fact_sales join dim_customer"
                      + " using (customer_key) where id > 1"))
          .containsExactly(
              "2,007,\"Győr, \"\"old\"\" town\",1.234,2024-01-01 11:00:00.123456",
              "3,007,\"Győr, \"\"old\"\" town\",1.234,2024-09-29 01:00:00");
      assertThat(Disk.list(project.folder.resolve(".starwright/extracts")))
          .hasSize(2)
          .allSatisfy(copy -> assertThat(copy).content(UTF_8).doesNotContain("do not fetch"));

      source("delete from customers where code = 'C2'");
      assertThat(salesRead("2024-10-02")).isEqualTo("0");
      assertThat(project.query("select code from dim_customer where is_deleted"))
          .containsExactly("C2");
    }

    @Test
    void aWatermarkLosesNothingToTiesLateCommitsOrTheFuture() {
      assertThat(salesRead("2024-01-02")).isEqualTo("2");

      sell(3, "2024-01-01 12:00:00.123456");
      sell(4, "2024-01-01 11:30:00");
      sell(5, null);
      sell(6, "2999-01-01 00:00:00");
      assertThat(salesRead("2024-01-03")).as("all but the first").isEqualTo("5");

      source(
          "update sales set amount = 5, updated_at = '"
              + LocalDateTime.now(ZoneId.of("Europe/Budapest"))
                  .withNano(0)
                  .withSecond(1)
                  .toString()
                  .replace('T', ' ')
              + "' where id = 1");
      assertThat(salesRead("2024-01-04"))
          .as("the change, the row with no time and the one in the future")
          .isEqualTo("3");
      assertThat(project.query("select count(*), sum(amount) from fact_sales"))
          .containsExactly("6,11.170");
    }

    @Test
    void thePositionMovesOnlyWithAPublishAndGoesBackWithAnUndo() {
      project.run("2024-01-02");
      sell(3, "2024-01-02 09:00:00");
      sell(4, "2024-01-02 23:00:00");
      project.expect(0, "plan");
      project
          .model(MODEL + "    screens: [{ name: none, check: id < 3, action: stop }]\n")
          .expect(1, "run", "--as-of", "2024-01-03");
      project.model(MODEL);

      assertThat(salesRead("2024-01-03")).isEqualTo("3");
      assertThat(project.expect(0, "undo")).doesNotContain("no longer has");
      assertThat(salesRead("2024-01-03")).isEqualTo("3");
      assertThat(salesRead("2024-01-04")).isEqualTo("1");
      assertThat(salesRead("2024-01-05")).as("a window with nothing new").isEqualTo("0");

      project.model(MODEL.replace("id: integer,", "id: integer, updated_at: timestamp,"));
      assertThat(salesRead("2024-01-06")).as("a new column needs all rows").isEqualTo("4");
    }

    @Test
    void anIdWatermarkLooksBackAndAPeriodicComparisonFindsDeletes() {
      project.model(
          MODEL
              .replace(
                  "{ watermark: updated_at }",
                  "{ watermark: ID, look_back: 10, find_deletes_every: 7d }")
              .replace(
                  "customers:\n",
                  "customers: { query: 'select code, city, 1 as version from customers', watermark:"
                      + " version, find_deletes_every: 7d }\n")
              .replace(" deletes: track,", ""));
      sell(100, null);
      project.run("2024-01-02");
      sell(95, null);
      source("delete from sales where id = 1", "delete from customers where code = 'C2'");

      assertThat(salesRead("2024-01-03")).isEqualTo("2");
      assertThat(
              project.query(
                  "select id::text from fact_sales union all select code from dim_customer where"
                      + " is_deleted"))
          .containsExactly("1", "100", "2", "95");
      assertThat(salesRead("2024-01-09")).isEqualTo("3");
      assertThat(
              project.query(
                  "select id::text from fact_sales union all select code from dim_customer where"
                      + " is_deleted"))
          .containsExactly("100", "2", "95", "C2");

      source("delete from sales");
      assertThat(project.expect(1, "run", "--as-of", "2024-01-16"))
          .contains("find_deletes_every would empty the table");
    }

    @Test
    void saysWhatIsWrongWithTheSource() {
      assertThat(
              project
                  .model(MODEL.replace("watermark: updated_at", "watermark: changed"))
                  .expect(1, "run"))
          .contains("no column 'changed' for its watermark", "updated_at");
      assertThat(
              project
                  .model(MODEL.replace("watermark: updated_at", "watermark: id, look_back: 1h"))
                  .expect(1, "run"))
          .contains("give look_back as a number");
      assertThat(project.model(MODEL.replace("city: text", "town: text")).expect(1, "run"))
          .contains("customers has no column 'town'", "city");
      assertThat(
              project.model(MODEL.replace("customers:\n", "customers: clients\n")).expect(1, "run"))
          .contains("The source erp", "clients")
          .doesNotContain("Trying again");
      project
          .model(
              MODEL.replace(
                  "customers:\n", "customers: { query: 'delete from customers returning *' }\n"))
          .expect(1, "run");
      project.model(MODEL).run("2024-01-02");
      assertThat(project.query("select count(*) from dim_customer where customer_key > 0"))
          .containsExactly("2");
    }
  }

  @Nested
  class OnSqlite extends Suite {
    @Override
    ThrowawayDatabase.Kind kind() {
      return ThrowawayDatabase.Kind.SQLITE;
    }

    @Test
    void comparesIdsThatAreStoredAsTextAsNumbers() {
      source("alter table sales add serial text", "update sales set serial = 9997 + id");
      project.model(MODEL.replace("watermark: updated_at", "watermark: serial")).run("2024-01-02");
      source("insert into sales (id, serial) values (3, '10000')");
      project.run("2024-01-03");
      assertThat(project.query("select id from fact_sales")).containsExactly("1", "2", "3");
    }

    @Test
    void takesAnyOtherDriverFromTheProject() throws Exception {
      String other = "jdbc:h2:" + project.folder.resolve("other");
      ThrowawayDatabase.execute(
          other,
          "create table customers (code varchar, city varchar)",
          "create table sales (id int, customer varchar, amount double, updated_at timestamp with"
              + " time zone)",
          "insert into customers values ('C1', 'Vác')",
          "insert into sales values (1, 'C1', 1e7, '2024-01-01 10:00:00+02:00')");
      project.environment.put("URL", other.replace("jdbc:h2:", "jdbc:renamed:"));
      assertThat(project.expect(1, "run"))
          .contains("Put its jar in the project's folder 'drivers'");

      Disk.write(
          project.folder.resolve("drivers/renamed.jar"),
          out -> {
            try (ZipOutputStream jar = new ZipOutputStream(out)) {
              jar.putNextEntry(new ZipEntry("META-INF/services/java.sql.Driver"));
              jar.write(RenamedDriver.class.getName().getBytes(UTF_8));
            }
          });
      project.run("2024-01-02");
      ThrowawayDatabase.execute(
          other, "insert into sales values (2, 'C1', 2, '2024-01-01 03:00:00-05:00')");
      project.run("2024-01-03");

      assertThat(
              project.query(
                  "select city, sum(amount) from fact_sales join dim_customer using (customer_key)"
                      + " group by 1"))
          .containsExactly("Vác,10000002.000");
    }
  }

  /** H2 under a name that only the project's jar announces. */
  public static final class RenamedDriver extends org.h2.Driver {
    @Override
    public boolean acceptsURL(String url) {
      return url.startsWith("jdbc:renamed:");
    }

    @Override
    public Connection connect(String url, Properties settings) throws SQLException {
      return super.connect(url.replace("jdbc:renamed:", "jdbc:h2:"), settings);
    }
  }

  @Nested
  class OnMariaDb extends Suite {
    @Override
    ThrowawayDatabase.Kind kind() {
      return ThrowawayDatabase.Kind.MARIADB;
    }

    @Test
    void losesNoDigitOfAFloatAndMakesUpNoDay() {
      source(
          "set sql_mode = ''",
          "alter table sales add weight float, add marks bit(8)",
          "update sales set weight = 12345.67, marks = 5",
          "update sales set updated_at = '2024-02-00 10:00:00' where id = 2");
      assertThat(
              project
                  .model(
                      MODEL
                          .replace("{ watermark: updated_at }", "")
                          .replace(
                              "id: integer,",
                              "id: integer, weight: double, marks: integer, updated_at:"
                                  + " timestamp,"))
                  .run("2024-01-02"))
          .contains("'2024-02-00 10:00:00' is not a timestamp");
      assertThat(project.query("select weight, marks from fact_sales"))
          .containsExactly("12345.67,5");
    }

    @Test
    void aTimestampIsAnInstantAndATinyIntegerANumber() {
      source(
          "set time_zone = '+02:00'",
          "alter table sales add paid timestamp null, add parts tinyint(1), add open bit(1)",
          "update sales set paid = '2024-01-01 10:00:00', parts = 3, open = 1");
      source(
          "set sql_mode = ''",
          "update sales set updated_at = if(id = 1, '1000-01-01', '0000-00-00')");
      project
          .model(
              MODEL
                  .replace("{ watermark: updated_at }", "")
                  .replace(
                      "id: integer,",
                      "id: integer, paid: timestamp, parts: integer, open: boolean, updated_at:"
                          + " date,"))
          .run("2024-01-02");

      assertThat(project.query("select paid, parts, open, updated_at from fact_sales"))
          .containsExactly("2024-01-01 08:00:00,3,true,", "2024-01-01 08:00:00,3,true,1000-01-01");
    }
  }

  @Nested
  class OnPostgreSql extends Suite {
    @Test
    void anotherSchemaStartsAfreshAndDoublesKeepAllTheirDigits() {
      project
          .model(
              MODEL.replace("id: integer,", "id: integer, share: { type: double, from: amount },"))
          .run("2024-01-02");
      source(
          "create schema old",
          "create table old.customers as table customers",
          "create table old.sales as select 9 as id, '007' as customer, 0.1::float8 + 0.2::float8"
              + " as amount, timestamp '2020-01-01' as updated_at",
          "alter database " + url.replaceFirst(".*/", "") + " set extra_float_digits = 0");
      project.environment.put("URL", url + "?currentSchema=old");
      project.run("2024-01-03");
      assertThat(project.query("select share from fact_sales where id = 9"))
          .containsExactly("0.30000000000000004");
    }

    @Override
    ThrowawayDatabase.Kind kind() {
      return ThrowawayDatabase.Kind.POSTGRESQL;
    }

    @Test
    void aTransactionThatOutlastsTheLookBackHoldsTheWatermarkBack() throws SQLException {
      source("alter table sales alter updated_at type timestamptz");
      project.model(MODEL.replace("watermark: updated_at", "watermark: updated_at, look_back: 0s"));
      try (Connection slow = ThrowawayDatabase.connect(url);
          Statement statement = slow.createStatement()) {
        slow.setAutoCommit(false);
        statement.execute("insert into sales values (3, '007', 1, now())");
        source("select pg_sleep(1.1)", "insert into sales values (4, '007', 1, now())");
        project.run("2024-01-02");
        assertThat(project.query("select id from fact_sales")).containsExactly("1", "2", "4");
        slow.commit();
      }

      assertThat(salesRead("2024-01-03")).isEqualTo("2");
      assertThat(project.query("select id from fact_sales")).containsExactly("1", "2", "3", "4");
    }

    /** Makes the customers' query wait for a lock that the test holds. */
    private CompletableFuture<String> runUntilBlocked(Statement holder, String model, int status)
        throws SQLException {
      holder.execute("select pg_advisory_lock(1)");
      project.model(model);
      CompletableFuture<String> run =
          CompletableFuture.supplyAsync(
              () -> project.expect(status, "run"), task -> new Thread(task).start());
      Server.soon()
          .until(() ->
              run.isDone()
                  || holder
                      .executeQuery(
                          "select 1 from pg_locks where locktype = 'advisory' and not granted")
                      .next());
      return run;
    }

    @Test
    void allTablesComeFromOneSnapshot() throws SQLException {
      try (Connection writer = ThrowawayDatabase.connect(url);
          Statement statement = writer.createStatement()) {
        CompletableFuture<String> run =
            runUntilBlocked(
                statement,
                MODEL.replace(
                    "customers:\n",
                    "customers: { query: 'select c.* from customers c, pg_advisory_xact_lock(1)'"
                        + " }\n"),
                0);
        statement.execute(
            "insert into customers values ('C3'); insert into sales values (3, 'C3', 1,"
                + " '2024-01-02'); select pg_advisory_unlock(1)");

        assertThat(run.join()).doesNotContain("Missing members");
        assertThat(project.query("select id from fact_sales")).containsExactly("1", "2");
      }
    }

    @Test
    void aConnectionThatDropsHalfwayIsReadAgainFromTheStartOrFailsTheLoad() throws SQLException {
      source("insert into sales select i, '007', 1, '2024-01-01' from generate_series(3, 30000) i");
      String model =
          MODEL.replace(
              "{ watermark: updated_at }",
              "{ query: 'select * from sales where case when id = 20000 then"
                  + " pg_advisory_xact_lock(1) is not null else true end' }");
      String drop =
          "select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory' and not"
              + " granted; select pg_advisory_unlock(1)";
      try (Connection saboteur = ThrowawayDatabase.connect(url);
          Statement statement = saboteur.createStatement()) {
        CompletableFuture<String> run =
            runUntilBlocked(statement, model.replace("user: etl", "user: etl\n    retries: 0"), 1);
        statement.execute(drop);
        assertThat(run.join())
            .contains("The source erp", "cannot be read: sales", "Nothing was published");

        run = runUntilBlocked(statement, model, 0);
        statement.execute(drop);
        assertThat(run.join()).contains("Trying again in 1 s");
        assertThat(project.query("select count(*), count(distinct id) from fact_sales"))
            .containsExactly("30000,30000");

        assertThat(
                runUntilBlocked(
                        statement,
                        model.replace("user: etl", "user: etl\n    timeout: 1s\n    retries: 1"),
                        1)
                    .join())
            .contains("It was tried 2 times");
      }
    }

    @Test
    void aSecretReachesNoFileAndNoMessage() throws IOException {
      String wrong = "Wr0ng-Passw0rd";
      project
          .file("secret.txt", ThrowawayDatabase.PASSWORD + "\r\n")
          .model(MODEL.replace("${PASSWORD}", "${file:secret.txt}"))
          .run("2024-01-02");
      String printed =
          project
                  .model(MODEL.replace("${URL}", url + "?password=" + wrong))
                  .expect(1, "run", "--debug")
              + project
                  .model(
                      MODEL
                          .replace("${URL}", "jdbc:postgresql://127.0.0.1:x/erp?password=" + wrong)
                          .replace("${PASSWORD}", ThrowawayDatabase.PASSWORD))
                  .expect(1, "run", "--debug");

      assertThat(printed)
          .contains("password authentication failed")
          .doesNotContain(wrong, ThrowawayDatabase.PASSWORD);
      assertThat(
              project
                  .query("select model from etl.models union all select error from etl.loads")
                  .toString())
          .doesNotContain(wrong, ThrowawayDatabase.PASSWORD);
      try (Stream<Path> files = Files.walk(project.folder.resolve(".starwright"))) {
        assertThat(files.filter(Files::isRegularFile))
            .allSatisfy(file ->
                assertThat(file)
                    .content(StandardCharsets.ISO_8859_1)
                    .doesNotContain(wrong, ThrowawayDatabase.PASSWORD));
      }
    }
  }
}
