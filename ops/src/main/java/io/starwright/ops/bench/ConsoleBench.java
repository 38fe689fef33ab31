package io.starwright.ops.bench;

import static java.util.stream.Collectors.joining;

import io.starwright.ops.cli.Terminal;
import io.starwright.ops.report.TextTable;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Times each page of the console over a long history and a long list of missing members, at rest
 * and during a load.
 */
final class ConsoleBench {
  private static final int LOADS = 1_000;
  private static final int MISSING = 100_000;
  private static final int QUARANTINED = 1_000;
  private static final int REQUESTS = 20;
  private static final String SALES = "id,ts,customer_code,product_code,qty,amount\n";
  private static final JsonMapper JSON = new JsonMapper();

  /** Puts files in the project. */
  interface Delivery {
    void run() throws IOException;
  }

  private final Terminal terminal;
  private final Path project;
  private long lastSale = 1_000_000_000;

  /** Takes a project that holds the benchmark's model. */
  ConsoleBench(Terminal terminal, Path project) {
    this.terminal = terminal;
    this.project = project;
  }

  /** Takes the way to deliver day 1's files, and returns the figures. */
  String run(Delivery deliverDay) throws IOException {
    try (BenchServer server = new BenchServer(project)) {
      buildHistory(server, deliverDay);
    }
    try (BenchServer server = new BenchServer(project)) {
      return timePages(server);
    }
  }

  private void buildHistory(BenchServer server, Delivery deliverDay) throws IOException {
    deliver(
        "customers",
        "code,name,email,city,marital_status,updated_at\nC0000000,Ada,,,,2025-01-01\n");
    deliver("products", "code,name,category\nP000000,Bread,Bakery\n");
    for (int load = 1; load <= LOADS - 2; load++) {
      deliverSales(1, i -> "C0000000", "1");
      load(server);
      if (load % 100 == 0) {
        terminal.tell(load + " loads");
      }
    }
    deliverDay.run();
    load(server);
    deliver(
        "sales",
        SALES + sales(MISSING, i -> "X" + i, "1") + sales(QUARANTINED, i -> "C0000000", "many"));
    load(server);
    server.call(
        "/api/missing/customer?wait=600",
        "{\"action\": \"wait\", \"all\": true, \"search\": \"X99\"}");
  }

  private String sales(int count, IntFunction<String> customer, String quantity) {
    return IntStream.range(0, count)
        .mapToObj(i ->
            ++lastSale
                + ",2026-01-01 12:00:00,"
                + customer.apply(i)
                + ",P000000,"
                + quantity
                + ","
                + i % 500
                + ".50\n")
        .collect(joining());
  }

  private void deliverSales(int count, IntFunction<String> customer, String quantity) {
    deliver("sales", SALES + sales(count, customer, quantity));
  }

  private void deliver(String table, String text) {
    Path file = project.resolve("data").resolve(table + ".csv");
    Disk.write(file, text);
    Disk.backdate(file, Duration.ofMinutes(1));
  }

  private static void load(BenchServer server) {
    String answer = server.call("/api/loads?wait=600", "");
    if (!JSON.readTree(answer).at("/result/status").asString().equals("published")) {
      throw new LoadFailure("A load of the benchmark was not published: " + answer);
    }
  }

  private String timePages(BenchServer server) {
    Function<String, Double> millisOf = page -> server.millisOf(page, null);
    String key =
        "/missing/customer/keys/"
            + JSON.readTree(server.call("/api/missing/customer?limit=1", null))
                .at("/items/0/ref")
                .asString();
    String row =
        "/quarantine/fact_sales/"
            + JSON.readTree(server.call("/api/quarantine/fact_sales?limit=1", null))
                .at("/items/0/entry")
                .asString();
    List<String> pages =
        List.of(
            "/",
            "/loads",
            "/loads?offset=900",
            "/loads/new",
            "/loads/" + LOADS,
            "/loads/" + LOADS + "/sql",
            "/tasks",
            "/missing/customer",
            "/missing/customer?sort=-amount&offset=90000",
            "/missing/customer?search=x123",
            key,
            key + "/near",
            "/quarantine/fact_sales",
            row,
            "/decisions",
            "/members/customer",
            "/members/customer?search=city37",
            "/members/customer/member?key=C0000007",
            "/users",
            "/metrics");
    List<Double> first = pages.stream().map(millisOf).toList();
    List<List<Double>> atRest =
        pages.stream()
            .map(page -> Stream.generate(() -> millisOf.apply(page)).limit(REQUESTS).toList())
            .toList();
    List<List<Double>> busy = pages.stream().<List<Double>>map(page -> new ArrayList<>()).toList();
    while (busy.get(0).size() < REQUESTS) {
      deliverSales(2_000_000, i -> "C0000007", "1");
      String job =
          "/api/jobs/"
              + JSON.readTree(server.call("/api/loads?wait=0", "")).get("job_id").asString();
      for (boolean running = true; running; ) {
        List<Double> round = pages.stream().map(millisOf).toList();
        running = JSON.readTree(server.call(job, null)).get("state").asString().equals("running");
        for (int i = 0; running && i < pages.size(); i++) {
          busy.get(i).add(round.get(i));
        }
      }
    }
    return TextTable.of(
        new Listing(
            List.of("page (ms)", "first", "median", "worst", "median in a load", "worst in a load"),
            IntStream.range(0, pages.size())
                .<List<@Nullable String>>mapToObj(i ->
                    Arrays.asList(
                        pages.get(i),
                        rank(first.subList(i, i + 1), 1),
                        rank(atRest.get(i), 0.5),
                        rank(atRest.get(i), 1),
                        rank(busy.get(i), 0.5),
                        rank(busy.get(i), 1)))
                .toList()));
  }

  private static String rank(List<Double> times, double share) {
    return String.valueOf(Math.round(BenchServer.rank(times, share)));
  }
}
