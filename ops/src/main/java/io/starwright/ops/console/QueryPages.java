package io.starwright.ops.console;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.starwright.config.model.ConsoleSettings.Role;
import io.starwright.ops.report.OperatorJson;
import io.starwright.warehouse.dictionary.Dictionary;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.query.Queries;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.server.Station;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Read-only SQL on the star, for people and for programs. */
final class QueryPages {
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final int LONGEST_QUERY = 100_000;

  private final Station station;
  private final Pages pages;

  /** Each query holds a connection and its result, and on DuckDB keeps loads waiting. */
  private final Semaphore running = new Semaphore(4);

  QueryPages(Station station, Pages pages) {
    this.station = station;
    this.pages = pages;
  }

  void addTo(Router router) {
    router.page("/query", context -> render(context, Input.query(context, "sql"), Map.of()));
    router.post("/query", Role.VIEWER, this::show);
    router.post(
        "/api/query",
        Role.VIEWER,
        context -> Router.send(context, json(answer(Input.of(context, "sql", "as_written")))));
  }

  private void show(Context context) {
    Input input = Input.of(context);
    Map<String, Object> values = new HashMap<>(Map.of("asWritten", input.flag("as_written")));
    try {
      values.put("result", answer(input));
    } catch (LoadFailure | Refusal e) {
      values.put("error", Refusal.messageOf(e));
    }
    render(context, input.text("sql"), values);
  }

  private void render(Context context, String sql, Map<String, Object> outcome) {
    Map<String, Object> values = new HashMap<>(outcome);
    values.put("sql", sql);
    values.put("tables", Dictionary.of(station.project()).tables());
    pages.render(context, "query", values);
  }

  private Queries.Excerpt answer(Input input) {
    String sql = input.text("sql");
    if (sql.length() > LONGEST_QUERY) {
      throw new Refusal(
          HttpStatus.BAD_REQUEST,
          "A query here has at most " + Words.number(LONGEST_QUERY) + " characters.");
    }
    if (!running.tryAcquire()) {
      throw new Refusal(
          HttpStatus.TOO_MANY_REQUESTS, "Too many queries are running. Try again in a moment.");
    }
    try {
      return station.query(queries ->
          queries.excerpt(
              sql,
              input.flag("as_written") ? Queries.Reading.AS_WRITTEN : Queries.Reading.NAVIGATED,
              PATIENCE));
    } finally {
      running.release();
    }
  }

  private static JsonNode json(Queries.Excerpt result) {
    ObjectNode json = OperatorJson.object();
    result.listing().columns().forEach(json.putArray("columns")::add);
    ArrayNode rows = json.putArray("rows");
    result.listing().rows().forEach(row -> row.forEach(rows.addArray()::add));
    result.route().aggregates().forEach(json.putArray("aggregates")::add);
    return json.put("route", result.route().describe()).put("is_cut", result.isCut());
  }
}
