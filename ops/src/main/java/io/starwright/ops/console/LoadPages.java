package io.starwright.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.starwright.config.model.ConsoleSettings;
import io.starwright.ops.report.OperatorJson;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.overview.Slice;
import io.starwright.workflows.Status;
import io.starwright.workflows.server.Station;
import io.starwright.workflows.trace.Trace;
import io.starwright.workflows.trace.Traces;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The home page, and the pages of loads and jobs. */
final class LoadPages {
  /** More than this makes a browser crawl, and is there for the download. */
  private static final int SQL_SHOWN = 400_000;

  private final Station station;
  private final Pages pages;

  LoadPages(Station station, Pages pages) {
    this.station = station;
    this.pages = pages;
  }

  void addTo(Router router) {
    router.page(
        "/",
        context ->
            pages.render(
                context,
                "home",
                Map.of(
                    "status", Status.of(station),
                    "grid", Grid.of(loads(null, Slice.first(Grid.LOADS, "")).items(), traces()),
                    "jobs",
                        station.jobs().stream()
                            .filter(job -> !job.isOver() && job.load().isEmpty())
                            .toList())));
    router.json(
        "/status",
        context ->
            OperatorJson.of(Status.of(station), true).putPOJO("warnings", station.warnings()));

    router.page(
        "/loads", context -> pages.render(context, "loads", Map.of("loads", loads(context))));
    router.json("/loads", context -> OperatorJson.of(loads(context), OperatorJson::of));
    router.get(
        "/loads/new",
        ConsoleSettings.Role.OPERATOR,
        context -> pages.render(context, "newLoad", Map.of()));
    router.page(
        "/loads/{load}",
        context -> pages.render(context, "load", Map.of("view", view(summary(context)))));
    router.json(
        "/loads/{load}",
        context -> {
          LoadView view = view(summary(context));
          return OperatorJson.of(view.summary(), view.details(), view.trace());
        });
    router.page(
        "/loads/{load}/sql",
        context -> {
          String sql = sql(context);
          pages.render(
              context,
              "sql",
              Map.of(
                  "load",
                  summary(context),
                  "sql",
                  sql.substring(0, Math.min(sql.length(), SQL_SHOWN)),
                  "isCut",
                  sql.length() > SQL_SHOWN));
        });
    router.page(
        "/api/loads/{load}/sql",
        context ->
            Pages.download(
                context,
                "load-" + summary(context).id() + ".sql",
                "text/plain",
                sql(context).getBytes(UTF_8)));
    router.page(
        "/api/loads/{load}/bpmn",
        context ->
            Pages.download(
                context,
                "load.bpmn",
                "application/xml",
                traces()
                    .bpmnOf(traces().read(summary(context).load()))
                    .orElseThrow(() -> Refusal.notFound("diagram on record for this load"))
                    .getBytes(UTF_8)));
  }

  private Traces traces() {
    return new Traces(station.project());
  }

  private Slice.Of<LoadSummary> loads(Context context) {
    return loads(
        Input.choice(Input.query(context, "status"), Load.Status.values()), Input.slice(context));
  }

  /** The mirror hears of a load only when it has ended or waits. */
  private Slice.Of<LoadSummary> loads(Load.@Nullable Status status, Slice slice) {
    Optional<LoadSummary> running = station.running();
    Slice.Of<LoadSummary> recorded = station.overview(overview -> overview.loads(status, slice));
    if (running.isEmpty()
        || slice.offset() > 0
        || !slice.search().isBlank()
        || (status != null && status != Load.Status.RUNNING)) {
      return recorded;
    }
    List<LoadSummary> others =
        recorded.items().stream().filter(load -> load.id() != running.get().id()).toList();
    return new Slice.Of<>(
        Stream.concat(running.stream(), others.stream()).toList(),
        recorded.total() + 1 + others.size() - recorded.items().size());
  }

  private LoadSummary summary(Context context) {
    int id = Input.number(context.pathParam("load"), 0);
    return station
        .running()
        .filter(load -> load.id() == id)
        .or(() -> station.overview(overview -> overview.load(id)))
        .orElseThrow(() -> Refusal.notFound("load " + id));
  }

  private LoadView view(LoadSummary summary) {
    Trace trace = traces().read(summary.load());
    return station.overview(overview -> {
      Predicate<Slice.Of<LoadSummary>> leads =
          loads -> loads.items().stream().anyMatch(first -> first.id() == summary.id());
      return new LoadView(
          summary,
          overview.details(summary.id()),
          trace,
          traces().bpmnOf(trace).isPresent(),
          traces().statementsOf(summary.id()).isPresent(),
          leads.test(overview.loads(null, Slice.first(1, ""))),
          leads.test(overview.loads(Load.Status.PUBLISHED, Slice.first(1, ""))),
          station.tasks().find("load-" + summary.id()).orElse(null));
    });
  }

  /** The file may end inside a character while its load runs. */
  private String sql(Context context) throws IOException {
    return new String(
        Files.readAllBytes(
            traces()
                .statementsOf(summary(context).id())
                .orElseThrow(() -> Refusal.notFound("SQL on record for this load"))),
        UTF_8);
  }
}
