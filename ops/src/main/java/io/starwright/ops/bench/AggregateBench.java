package io.starwright.ops.bench;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Project;
import io.starwright.ops.cli.Terminal;
import io.starwright.ops.report.TextTable;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Times both days with and without aggregates, and a query with and without the navigator. */
record AggregateBench(Terminal terminal, Trial trial, int runs) {

  private static final int REQUESTS = 30;
  private static final JsonMapper JSON = new JsonMapper();

  private static final String STAR =
      " from fact_sales f join dim_date d on d.date_key = f.sold_on_key join dim_customer c using"
          + " (customer_key) join dim_product p using (product_key)";
  private static final String REVENUE =
      "select d.year, d.month, c.city, sum(f.amount) as revenue from fact_sales f join dim_date d"
          + " on d.date_key = f.sold_on_key join dim_customer c using (customer_key) group by 1, 2,"
          + " 3 order by 1, 2, 3";

  /** Some aggregates, each with the query that must give its rows. */
  private record Variant(String name, String settings, Map<String, String> truths) {}

  private static final Variant THREE =
      new Variant(
          "three aggregates",
          """
          aggregates:
            monthly: { fact: sales, by: [sold_on.year, sold_on.month, customer.city], measures: { revenue: sum(amount), sales: count(*) } }
            categories: { fact: sales, by: [sold_on.year, product.category], measures: { revenue: sum(amount), units: sum(qty) } }
            peaks: { fact: sales, by: [sold_on.date, customer.marital_status], measures: { largest: max(amount) } }
          """,
          Map.of(
              "agg_monthly",
                  "select year, month, city, sum(amount), count(*)" + STAR + " group by 1, 2, 3",
              "agg_categories",
                  "select year, category, sum(amount), sum(qty)" + STAR + " group by 1, 2",
              "agg_peaks", "select date, marital_status, max(amount)" + STAR + " group by 1, 2"));

  private static final List<Variant> VARIANTS =
      List.of(
          new Variant("no aggregate", "", Map.of()),
          new Variant(
              "a distinct count",
              "aggregates: { buyers: { fact: sales, by: [sold_on.year, sold_on.month,"
                  + " customer.city], measures: { buyers: count(distinct"
                  + " customer.customer_durable_key) } } }\n",
              Map.of(
                  "agg_buyers",
                  "select year, month, city, count(distinct customer_durable_key)"
                      + STAR
                      + " group by 1, 2, 3")),
          THREE);

  String run(Path workload) throws IOException, InterruptedException {
    Map<Variant, List<List<Measurement>>> times = new LinkedHashMap<>();
    for (int run = 1; run <= runs; run++) {
      terminal.tell("Run " + run + ".");
      for (Variant variant : VARIANTS) {
        times
            .computeIfAbsent(variant, first -> new ArrayList<>())
            .add(loadBothDays(variant, workload));
      }
    }
    BiFunction<Variant, Integer, Double> median =
        (variant, day) ->
            Measurement.medianSeconds(
                requireNonNull(times.get(variant)).stream().map(days -> days.get(day)).toList());
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (Variant variant : VARIANTS) {
      List<@Nullable String> row = new ArrayList<>(List.of(variant.name()));
      for (int day = 0; day < 2; day++) {
        row.add(Trial.figure(median.apply(variant, day)));
        row.add(
            String.valueOf(
                Math.round(
                    100 * (median.apply(variant, day) / median.apply(VARIANTS.get(0), day) - 1))));
      }
      rows.add(row);
    }
    return TextTable.of(
            new Listing(List.of("", "day 1 (s)", "more (%)", "day 2 (s)", "more (%)"), rows))
        + "\nMedians of "
        + Words.counted(runs, "run")
        + ".\n"
        + timeQuery();
  }

  private List<Measurement> loadBothDays(Variant variant, Path workload)
      throws IOException, InterruptedException {
    trial.startWith(
        Disk.text(Trial.copyResource(Project.FILE_NAME, trial.project()))
                .replace(
                    "    references:\n",
                    "    references:\n      sold_on: { dimension: date, by: [ts] }\n")
            + variant.settings());
    trial.deliver(workload.resolve("day1"));
    Measurement first = trial.starwright("run", "--as-of", "2026-01-02");
    trial.track().rest();
    trial.deliver(workload.resolve("day2"));
    recategorize(trial.project().resolve("data/products.csv"));
    Measurement second = trial.starwright("run", "--as-of", "2026-01-03");
    variant.truths().forEach(this::requireEqual);
    trial.track().rest();
    return List.of(first, second);
  }

  /**
   * Gives every hundredth product the category of the one before it. The workload alone overwrites
   * none.
   */
  private static void recategorize(Path products) {
    List<String> lines = new ArrayList<>(Disk.lines(products));
    for (int i = 100; i < lines.size(); i += 100) {
      lines.set(i, lines.get(i).replaceFirst("[^,]*$", lines.get(i - 1).replaceFirst(".*,", "")));
    }
    Disk.write(products, String.join("\n", lines) + "\n");
    Disk.backdate(products, Duration.ofMinutes(1));
  }

  private void requireEqual(String table, String truth) {
    String stored = "select * from " + table;
    if (trial.ask(
            "with truth as (%s) select count(*) from ((select * from truth except all %2$s) union all (%2$s except all select * from truth)) d"
                .formatted(truth, stored),
            row -> row.getLong(1))
        > 0) {
      throw new LoadFailure(table + " is not what the facts give.");
    }
  }

  /** On the warehouse that the last variant has left. */
  private String timeQuery() throws IOException, InterruptedException {
    String navigated = JSON.createObjectNode().put("sql", REVENUE).toString();
    String written = JSON.createObjectNode().put("sql", REVENUE).put("as_written", true).toString();
    try (BenchServer server = new BenchServer(trial.project())) {
      JsonNode answer = JSON.readTree(server.call("/api/query", navigated));
      if (answer.get("aggregates").isEmpty()
          || !answer
              .get("rows")
              .equals(JSON.readTree(server.call("/api/query", written)).get("rows"))) {
        throw new LoadFailure(
            "The navigator has not given the answer of the facts. "
                + answer.get("route").asString());
      }
      List<Double> quick = new ArrayList<>();
      List<Double> slow = new ArrayList<>();
      for (int i = 0; i < REQUESTS; i++) {
        quick.add(server.millisOf("/api/query", navigated));
        slow.add(server.millisOf("/api/query", written));
      }
      return "Revenue by month and city, through the API, from the facts and through the"
          + " navigator:\n"
          + compare("one after another", slow, quick)
          + compare("after a pause", afterPauses(server, written), afterPauses(server, navigated));
    }
  }

  /** By then the server has let go of a DuckDB file. */
  private static List<Double> afterPauses(BenchServer server, String query)
      throws InterruptedException {
    List<Double> times = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      Thread.sleep(2500);
      times.add(server.millisOf("/api/query", query));
    }
    return times;
  }

  private static String compare(String how, List<Double> slow, List<Double> quick) {
    double facts = BenchServer.rank(slow, 0.5);
    double navigator = BenchServer.rank(quick, 0.5);
    return String.format(
        Locale.ROOT,
        "  %s: %.0f and %.1f ms, or %.1f times as fast (medians of %d)%n",
        how,
        facts,
        navigator,
        facts / navigator,
        slow.size());
  }
}
