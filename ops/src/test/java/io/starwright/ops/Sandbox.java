package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.ops.cli.Terminal;
import io.starwright.routes.files.Disk;
import io.starwright.routes.mail.Mailbox;
import io.starwright.workflows.BlankStore;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Multipart;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A project folder in which a test does what a user would. Commands run in this JVM. */
final class Sandbox {

  /** What a command printed, and its exit status. */
  record Result(int status, String out, String err) {
    String all() {
      return out + err;
    }
  }

  /** A small star that many tests load. */
  static final String RETAIL =
      """
      name: retail
      sources:
        shop:
          folder: data
          tables: { customers: customers.csv, sales: sales.csv }
      dimensions:
        customer:
          from: shop.customers
          key: [code]
          columns: { code: text, name: text, city: { type: text, scd: 2 } }
      facts:
        sales:
          from: shop.sales
          key: [id]
          at: sold_at
          references: { customer: { by: [customer] } }
          columns: { id: integer, sold_at: timestamp, amount: "decimal(12,2)" }
      """;

  /** An aggregate that keeps a load busy until it is cancelled. */
  static final String ENDLESS_AGGREGATE =
      "aggregates: { slow: { fact: sales, measures: { n: \"count(*) + (select max((a.i + b.i + c.i)"
          + " % 7) from generate_series(1, 100000) a(i), generate_series(1, 100000) b(i),"
          + " generate_series(1, 100000) c(i))\" } } }";

  // The launcher's build leaves a blank workflow store for new projects, and so does this.
  static {
    Path blank = Path.of("target", "blank-store-" + ProcessHandle.current().pid()).toAbsolutePath();
    BlankStore.write(blank);
    System.setProperty(BlankStore.PROPERTY, blank.toString());
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Disk.delete(blank)));
  }

  final Path folder;
  final Map<String, String> environment = new HashMap<>();

  private final Set<Path> mailRead = new HashSet<>();

  final TestWarehouse warehouse;

  Sandbox(Path folder) {
    this(folder, TestWarehouse.chosen());
  }

  Sandbox(Path folder, TestWarehouse warehouse) {
    this.folder = folder;
    this.warehouse = warehouse;
  }

  /** The retail star, with one customer and one sale to load. */
  static Sandbox retail(Path folder, String moreSettings) {
    return new Sandbox(folder).retail(moreSettings);
  }

  Sandbox retail(String moreSettings) {
    return model(RETAIL + moreSettings)
        .file("data/customers.csv", "code,name,city\nC1,Ada,Gyor\n")
        .file("data/sales.csv", "id,sold_at,customer,amount\n1,2024-01-01 09:00:00,C1,10.00\n");
  }

  Sandbox model(String yaml) {
    return file("starwright.yaml", warehouse.point(yaml, folder));
  }

  Sandbox file(String name, String text) {
    return file(name, text.getBytes(UTF_8));
  }

  /** Writes a file that counts as finished, so that no load waits for it. */
  Sandbox file(String name, byte[] content) {
    Disk.write(folder.resolve(name), out -> out.write(content));
    Disk.backdate(folder.resolve(name), Duration.ofHours(2));
    return this;
  }

  Result call(String... arguments) {
    return plainCall(inProject(arguments).toArray(String[]::new));
  }

  /** Runs a command that names no project. */
  Result plainCall(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            new Terminal(new PrintWriter(out), new PrintWriter(err), environment, folder, false),
            List.of(arguments));
    return new Result(status, out.toString(), err.toString());
  }

  /** The words of a command line, where double quotes hold one together. */
  static String[] wordsOf(String line) {
    return Pattern.compile("\"([^\"]*)\"|(\\S+)")
        .matcher(line)
        .results()
        .map(word -> requireNonNullElse(word.group(1), word.group(2)))
        .toArray(String[]::new);
  }

  List<String> inProject(String... arguments) {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(1, List.of("--project", folder.toString()));
    return all;
  }

  /** Runs a command that must end with a status, and returns all that it printed. */
  String expect(int status, String... arguments) {
    Result result = call(arguments);
    assertThat(result.status())
        .as("the status of %s, which printed:%n%s", List.of(arguments), result.all())
        .isEqualTo(status);
    return result.all();
  }

  String run(String asOf) {
    return expect(0, "run", "--as-of", asOf);
  }

  /** The rows of a query as sorted lines of CSV, with no header. */
  List<String> query(String sql) {
    Result result = call("query", sql, "--format", "csv", "--as-written");
    assertThat(result.status()).as("%s printed: %s", sql, result.err()).isZero();
    return Stream.of(result.out().replaceFirst("\r\n$", "").split("\r\n", -1))
        .skip(1)
        .sorted()
        .toList();
  }

  /**
   * Every row of the star and of what Starwright derives it from, by table. Tables with no rows are
   * left out.
   */
  Map<String, List<String>> snapshot() {
    Map<String, List<String>> tables = new TreeMap<>();
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String table :
          texts(
              statement,
              """
              select table_schema || '."' || table_name || '"' from information_schema.tables
              where table_type = 'BASE TABLE' and table_schema not in ('etl_undo', 'etl_workflows', 'pg_catalog', 'information_schema')
                and not (table_schema = 'etl' and table_name in
                  ('loads', 'load_counts', 'load_notes', 'checks', 'changes', 'owned_tables', 'models', 'format', 'table_versions', 'comments', 'cache_tokens'))
              """)) {
        List<String> rows =
            texts(
                statement,
                "select cast(whole_row as varchar) from " + table + " whole_row order by 1");
        if (!rows.isEmpty()) {
          tables.put(table, rows);
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return tables;
  }

  private static List<String> texts(Statement statement, String query) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
    }
    return texts;
  }

  /** Changes the warehouse behind Starwright's back. */
  void sql(String script) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      // Trino takes one statement at a time.
      for (String sql :
          warehouse == TestWarehouse.TRINO ? script.split(";\\s*(\n|$)") : new String[] {script}) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(warehouse.urlFor(folder));
  }

  /** The subject and all text of each message that has reached the outbox since the last call. */
  List<String> newMail() {
    return Disk.list(folder.resolve(".starwright/outbox")).stream()
        .filter(file -> file.toString().endsWith(".eml"))
        .filter(mailRead::add)
        .map(Mailbox::read)
        .map(Sandbox::textOf)
        .toList();
  }

  static String textOf(Message message) {
    try {
      StringBuilder text = new StringBuilder(message.getSubject());
      Multipart parts = (Multipart) message.getContent();
      for (int i = 0; i < parts.getCount(); i++) {
        text.append('\n')
            .append(new String(parts.getBodyPart(i).getInputStream().readAllBytes(), UTF_8));
      }
      return text.toString();
    } catch (IOException | MessagingException e) {
      throw new IllegalStateException(e);
    }
  }

  /** How many rows the newest load has read for a table. */
  String rowsRead(String table) {
    return query(
            "select coalesce(sum(rows), 0) from etl.load_counts where target = '"
                + table
                + "' and measure = 'read' and load_id = (select max(load_id) from etl.loads)")
        .get(0);
  }
}
