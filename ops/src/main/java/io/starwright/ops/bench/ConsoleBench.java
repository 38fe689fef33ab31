package io.starwright.ops.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.starwright.ops.cli.Terminal;
import io.starwright.ops.report.TextTable;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
  private final Path launcher;
  private final Path project;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private String address = "";
  private String token = "";
  private long lastSale = 1_000_000_000;

  /** Takes a project that holds the benchmark's model. */
  ConsoleBench(Terminal terminal, Path launcher, Path project) {
    this.terminal = terminal;
    this.launcher = launcher;
    this.project = project;
  }

  /** Takes the way to deliver day 1's files, and returns the figures. */
  String run(Delivery deliverDay) throws IOException {
    token = start("users", "token", "bench", "--role", "admin").inputReader(UTF_8).readLine();
    Process server = serve();
    try {
      buildHistory(deliverDay);
      stop(server);
      server = serve();
      return timePages();
    } finally {
      stop(server);
    }
  }

  private Process start(String... arguments) throws IOException {
    return new ProcessBuilder(
            Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments)).toList())
        .directory(project.toFile())
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  private Process serve() throws IOException {
    Process server = start("serve", "--port", "0");
    address =
        String.valueOf(server.inputReader(UTF_8).readLine())
            .replaceFirst(".* is at (\\S+)\\. .*", "$1");
    return server;
  }

  private static void stop(Process server) {
    server.destroy();
    server.onExit().join();
  }

  private void buildHistory(Delivery deliverDay) throws IOException {
    deliver(
        "customers",
        "code,name,email,city,marital_status,updated_at\nC0000000,Ada,,,,2025-01-01\n");
    deliver("products", "code,name,category\nP000000,Bread,Bakery\n");
    for (int load = 1; load <= LOADS - 2; load++) {
      deliverSales(1, i -> "C0000000", "1");
      load();
      if (load % 100 == 0) {
        terminal.tell(load + " loads");
      }
    }
    deliverDay.run();
    load();
    deliver(
        "sales",
        SALES + sales(MISSING, i -> "X" + i, "1") + sales(QUARANTINED, i -> "C0000000", "many"));
    load();
    call(
        "/api/missing/customer?wait=600",
        "{\"action\": \"wait\", \"all\": true, \"search\": \"X99\"}");
  }

  private String sales(int count, IntFunction<String> customer, String quantity) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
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

  private void load() {
    String answer = call("/api/loads?wait=600", "");
    if (!JSON.readTree(answer).at("/result/status").asString().equals("published")) {
      throw new LoadFailure("A load of the benchmark was not published: " + answer);
    }
  }

  private String call(String path, @Nullable String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + path))
            .header("Authorization", "Bearer " + token);
    HttpResponse<String> answer =
        http.sendAsync(
                (body == null ? request : request.POST(HttpRequest.BodyPublishers.ofString(body)))
                    .build(),
                HttpResponse.BodyHandlers.ofString())
            .join();
    if (answer.statusCode() / 100 != 2) {
      throw new LoadFailure(path + " answered " + answer.statusCode() + ": " + answer.body());
    }
    return answer.body();
  }

  private double millisOf(String page) {
    long start = System.nanoTime();
    call(page, null);
    return (System.nanoTime() - start) / 1e6;
  }

  private String timePages() {
    String key =
        "/missing/customer/keys/"
            + JSON.readTree(call("/api/missing/customer?limit=1", null))
                .at("/items/0/ref")
                .asString();
    String row =
        "/quarantine/fact_sales/"
            + JSON.readTree(call("/api/quarantine/fact_sales?limit=1", null))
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
    List<Double> first = pages.stream().map(this::millisOf).toList();
    List<List<Double>> atRest =
        pages.stream()
            .map(page -> Stream.generate(() -> millisOf(page)).limit(REQUESTS).toList())
            .toList();
    List<List<Double>> busy = pages.stream().<List<Double>>map(page -> new ArrayList<>()).toList();
    while (busy.get(0).size() < REQUESTS) {
      deliverSales(2_000_000, i -> "C0000007", "1");
      String job =
          "/api/jobs/" + JSON.readTree(call("/api/loads?wait=0", "")).get("job_id").asString();
      for (boolean running = true; running; ) {
        List<Double> round = pages.stream().map(this::millisOf).toList();
        running = JSON.readTree(call(job, null)).get("state").asString().equals("running");
        for (int i = 0; running && i < pages.size(); i++) {
          busy.get(i).add(round.get(i));
        }
      }
    }
    return TextTable.of(
        new Listing(
            List.of("page (ms)", "first", "median", "worst", "median in a load", "worst in a load"),
            IntStream.range(0, pages.size())
                .<List<@Nullable String>>mapToObj(
                    i ->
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
    return String.valueOf(
        Math.round(
            times.stream().sorted().toList().get((int) Math.ceil(share * times.size()) - 1)));
  }
}
