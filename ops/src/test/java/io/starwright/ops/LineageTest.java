package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@OnEveryWarehouse
class LineageTest {

  @Test
  void eachAttemptAtALoadIsARun(@TempDir Path folder) throws IOException {
    List<String> posted = new CopyOnWriteArrayList<>();
    HttpServer catalog =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    catalog.createContext(
        "/api/v1/lineage",
        exchange -> {
          posted.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(201, -1);
          exchange.close();
        });
    catalog.start();
    Sandbox project =
        Sandbox.retail(
            folder,
            """
                screens: [{ name: small, check: amount < 100, action: ask }]
            aggregates: { towns: { fact: sales, by: customer.city, measures: { revenue: sum(amount) } } }
            lineage: { file: out/events.jsonl, url: "http://127.0.0.1:%d/api/v1/lineage", namespace: dw }
            """
                .formatted(catalog.getAddress().getPort()));
    try {
      project.file("data/customers.csv", "code,name,city\nC1,Ada,Gyor\nC2,Bo,Eger\n");
      assertThat(project.run("2024-01-01")).doesNotContain("is lost");
      assertThat(posted).isEqualTo(Disk.lines(folder.resolve("out/events.jsonl")));
    } finally {
      catalog.stop(0);
    }
    project.file("data/sales.csv", "id,sold_at,customer,amount\n2,2024-01-02,C1,500\n");
    assertThat(project.expect(3, "run")).contains("The lineage event START of load 2 is lost");
    project.expect(0, "plan");
    project.call("tasks", "abort");
    project.file("data/sales.csv", "id\n3\n").expect(1, "run");

    List<JsonNode> events =
        Disk.lines(folder.resolve("out/events.jsonl")).stream()
            .map(new JsonMapper()::readTree)
            .toList();
    assertThat(events)
        .map(event -> event.path("eventType").asString())
        .containsExactly("START", "COMPLETE", "START", "ABORT", "START", "FAIL");
    List<String> runs = events.stream().map(event -> event.at("/run/runId").asString()).toList();
    assertThat(runs.stream().distinct().flatMap(run -> Stream.of(run, run))).isEqualTo(runs);
    assertThat(events.get(5).at("/run/facets/errorMessage/message").asString())
        .contains("has no column");
    assertThat(events.toString()).doesNotContain(ThrowawayDatabase.PASSWORD, ":null");

    JsonNode complete = events.get(1);
    assertThat(
            Stream.of("facets", "inputFacets", "outputFacets")
                .flatMap(kind -> complete.findValues(kind).stream())
                .flatMap(JsonNode::valueStream))
        .hasSizeGreaterThan(10)
        .allMatch(facet ->
            facet.has("_producer")
                && facet.path("_schemaURL").asString().startsWith("https://openlineage.io/spec/"));
    assertThat(complete.at("/job/namespace").asString() + " " + complete.at("/job/name").asString())
        .isEqualTo("dw retail.run");
    JsonNode customers = named(complete.path("inputs"), folder + "/data/customers.csv");
    assertThat(customers.path("namespace").asString()).isEqualTo("file");
    assertThat(customers.at("/inputFacets/inputStatistics/rowCount").asInt()).isEqualTo(2);
    JsonNode dimension = named(complete.path("outputs"), ".dim_customer");
    assertThat(dimension.at("/outputFacets/outputStatistics/rowCount").asInt()).isEqualTo(2);
    JsonNode towns = named(complete.path("outputs"), ".agg_towns");
    assertThat(towns.path("namespace").asString() + " " + towns.path("name").asString())
        .matches(
            "duckdb:///.*/warehouse.duckdb warehouse.main.agg_towns|postgres://127.0.0.1:\\d+"
                + " \\w+.public.agg_towns");
    assertThat(towns.at("/facets/schema/fields").findValuesAsString("name"))
        .containsExactly("customer_city", "revenue");
    JsonNode revenue = towns.at("/facets/columnLineage/fields/revenue/inputFields/0");
    assertThat(
            List.of(
                revenue.path("name"),
                revenue.path("field"),
                revenue.at("/transformations/0/subtype")))
        .map(JsonNode::asString)
        .containsExactly(folder + "/data/sales.csv", "amount", "AGGREGATION");
  }

  private static JsonNode named(JsonNode datasets, String ending) {
    return datasets
        .valueStream()
        .filter(dataset -> dataset.path("name").asString().endsWith(ending))
        .findFirst()
        .orElseThrow();
  }
}
