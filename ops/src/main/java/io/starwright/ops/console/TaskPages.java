package io.starwright.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.starwright.config.model.Dimension;
import io.starwright.ops.report.MatchReport;
import io.starwright.ops.report.OperatorJson;
import io.starwright.routes.csv.DecisionSheet;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.DoubtfulPair;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.overview.MissingKey;
import io.starwright.warehouse.overview.Overview;
import io.starwright.warehouse.overview.QuarantinedRow;
import io.starwright.warehouse.overview.Slice;
import io.starwright.workflows.server.Station;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The pages of tasks, missing members, the quarantine and decisions. */
final class TaskPages {
  private final Station station;
  private final Pages pages;

  TaskPages(Station station, Pages pages) {
    this.station = station;
    this.pages = pages;
  }

  void addTo(Router router) {
    router.page(
        "/tasks",
        context ->
            pages.render(
                context,
                "tasks",
                Map.of(
                    "tasks",
                    station.tasks().open(),
                    "backlog",
                    station.overview(Overview::backlog))));
    router.json(
        "/tasks",
        context ->
            OperatorJson.ofTasks(
                station.tasks().open(),
                station
                    .overview(overview -> overview.loads(Load.Status.WAITING, Slice.first(1, "")))
                    .items()
                    .stream()
                    .map(LoadSummary::load)
                    .findFirst()));
    for (Backlog.Kind kind :
        List.of(Backlog.Kind.MISSING, Backlog.Kind.QUARANTINE, Backlog.Kind.MATCHES)) {
      Supplier<List<Backlog>> lists =
          () ->
              station.overview(Overview::backlog).stream()
                  .filter(work -> work.kind() == kind)
                  .toList();
      router.page(
          "/" + kind.word(),
          context ->
              Pages.redirect(
                  context,
                  Optional.of(lists.get())
                      .filter(all -> all.size() == 1)
                      .map(all -> all.get(0).path())
                      .orElse("/tasks")));
      router.json("/" + kind.word(), context -> OperatorJson.array(lists.get(), OperatorJson::of));
    }

    router.page(
        "/missing/{dimension}",
        context -> {
          Dimension dimension = pages.dimension(context);
          pages.render(
              context,
              "missing",
              Map.of(
                  "dimension",
                  dimension,
                  "keys",
                  missing(context, Input.slice(context)),
                  "counts",
                  station.overview(overview -> overview.missingByState(dimension.name())),
                  "task",
                  station.tasks().find("missing-" + dimension.name())));
        });
    router.json(
        "/missing/{dimension}",
        context -> OperatorJson.of(missing(context, Input.slice(context)), OperatorJson::of));
    router.page(
        "/api/missing/{dimension}/csv",
        context ->
            Pages.download(
                context,
                "missing-" + pages.dimension(context).name() + ".csv",
                "text/csv",
                DecisionSheet.write(
                        station.project(),
                        pages.dimension(context),
                        missing(context, Slice.all(Input.query(context, "search"))).items())
                    .getBytes(UTF_8)));

    router.page(
        "/quarantine/{table}",
        context ->
            pages.render(
                context,
                "quarantine",
                Map.of(
                    "table",
                    table(context),
                    "rows",
                    quarantine(context),
                    "task",
                    station.tasks().find("quarantine-" + table(context)))));
    router.json(
        "/quarantine/{table}", context -> OperatorJson.of(quarantine(context), OperatorJson::of));
    router.page("/quarantine/{table}/{entry}", this::quarantinedRow);

    router.page(
        "/matches/{dimension}",
        context -> {
          Dimension dimension = pages.dimension(context);
          pages.render(
              context,
              "matches",
              Map.of(
                  "dimension",
                  dimension,
                  "pairs",
                  doubts(context),
                  "task",
                  station.tasks().find("matches-" + dimension.name())));
        });
    router.json(
        "/matches/{dimension}", context -> OperatorJson.of(doubts(context), MatchReport::json));

    router.page(
        "/decisions",
        context ->
            pages.render(
                context,
                "decisions",
                Map.of(
                    "decisions",
                    station.overview(overview -> overview.decisions(Input.slice(context))))));
    router.json(
        "/decisions",
        context ->
            OperatorJson.of(
                station.overview(overview -> overview.decisions(Input.slice(context))),
                OperatorJson::of));
  }

  /**
   * The state that a request asks for: {@code open} unless it says otherwise, and null for {@code
   * all}.
   */
  static MissingKey.@Nullable State stateOf(String word) {
    return word.equals("all")
        ? null
        : requireNonNullElse(Input.choice(word, MissingKey.State.values()), MissingKey.State.OPEN);
  }

  private Slice.Of<MissingKey> missing(Context context, Slice slice) {
    return station.overview(overview ->
        overview.missing(
            pages.dimension(context).name(), stateOf(Input.query(context, "state")), slice));
  }

  private String table(Context context) {
    String table = context.pathParam("table");
    if (Feeds.allOf(station.project()).stream().noneMatch(feed -> feed.table().equals(table))) {
      throw Refusal.notFound("table " + table);
    }
    return table;
  }

  private Slice.Of<QuarantinedRow> quarantine(Context context) {
    return station.overview(overview -> overview.quarantine(table(context), Input.slice(context)));
  }

  private Slice.Of<DoubtfulPair> doubts(Context context) {
    return station.overview(
        overview -> overview.doubts(pages.dimension(context).name(), Input.slice(context)));
  }

  private void quarantinedRow(Context context) {
    QuarantinedRow row =
        station
            .overview(overview -> overview.quarantined(table(context), context.pathParam("entry")))
            .orElseThrow(() -> Refusal.notFound("such row in quarantine any more"));
    Optional<Feed> feed =
        Feeds.allOf(station.project()).stream()
            .filter(found ->
                row.isCorrectable()
                    && found.table().equals(row.table())
                    && found.name().equals(row.input()))
            .findFirst();
    Map<String, String> types = new HashMap<>();
    feed.ifPresent(found ->
        found
            .sourceFields()
            .forEach(field -> types.putIfAbsent(field.label(), field.type().toString())));
    pages.render(
        context,
        "row",
        Map.of(
            "row",
            row,
            "values",
            feed.map(row::values).orElse(Map.of()),
            "types",
            types,
            "variants",
            station.overview(overview -> overview.variantsOf(row))));
  }
}
