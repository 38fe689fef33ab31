package io.starwright.ops.console;

import static java.util.Objects.requireNonNull;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.starwright.ops.report.OperatorJson;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.Freshness;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.overview.Overview;
import io.starwright.workflows.Status;
import io.starwright.workflows.server.Station;
import java.io.ByteArrayOutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** What monitors ask: {@code /health}, and {@code /metrics} in Prometheus's format. */
final class Metrics {
  private final Station station;

  Metrics(Station station) {
    this.station = station;
  }

  void addTo(Router router) {
    router.open(
        "/health",
        context -> {
          station.overview(Overview::newestRun);
          Router.send(context, OperatorJson.object().put("status", "up"));
        });
    router.page(
        "/metrics",
        context -> {
          ByteArrayOutputStream text = new ByteArrayOutputStream();
          PrometheusTextFormatWriter.create().write(text, collect());
          context.contentType(PrometheusTextFormatWriter.CONTENT_TYPE).result(text.toByteArray());
        });
  }

  private MetricSnapshots collect() {
    Status status = Status.of(station);
    List<Backlog> backlog = station.overview(Overview::backlog);
    Map<Load.Status, Long> loads = station.overview(Overview::loadsByStatus);
    loads.put(Load.Status.RUNNING, station.running().stream().count());
    List<LoadSummary> published = Stream.ofNullable(status.published()).toList();
    List<Freshness> loaded =
        status.tables().stream().filter(table -> table.last() != null).toList();
    Function<Backlog.Kind, List<Backlog>> of =
        kind -> backlog.stream().filter(work -> work.kind() == kind).toList();
    return MetricSnapshots.of(
        gauge(
            "loads",
            "Loads by status.",
            loads.entrySet(),
            load -> Labels.of("status", load.getKey().word()),
            Map.Entry::getValue),
        gauge(
            "last_published_timestamp_seconds",
            "When the newest published load ended.",
            published,
            load -> Labels.EMPTY,
            load -> load.startedAt().plus(load.elapsed()).getEpochSecond()),
        gauge(
            "last_published_duration_seconds",
            "How long it took.",
            published,
            load -> Labels.EMPTY,
            load -> load.elapsed().toMillis() / 1000.0),
        gauge(
            "last_published_rows_read",
            "How many rows it read.",
            published,
            load -> Labels.EMPTY,
            LoadSummary::rowsRead),
        gauge(
            "table_loaded_timestamp_seconds",
            "When a table last got new content.",
            loaded,
            table -> Labels.of("table", table.table()),
            table -> requireNonNull(table.last()).loadedAt().getEpochSecond()),
        gauge(
            "table_stale",
            "1 if a table is past its source's stale_after.",
            status.tables(),
            table -> Labels.of("table", table.table()),
            table -> table.isStale() ? 1 : 0),
        gauge(
            "schedule_late",
            "1 if a schedule is past its deadline.",
            status.schedules(),
            outlook -> Labels.of("schedule", outlook.schedule().name()),
            outlook -> outlook.isLate() ? 1 : 0),
        gauge(
            "open_tasks",
            "Tasks that need a person.",
            List.of(status),
            all -> Labels.EMPTY,
            all -> all.tasks().size()),
        gauge(
            "missing_members",
            "Missing keys that need a person.",
            of.apply(Backlog.Kind.MISSING),
            work -> Labels.of("dimension", work.subject()),
            Backlog::items),
        gauge(
            "quarantined_rows",
            "Rows in quarantine that need a person.",
            of.apply(Backlog.Kind.QUARANTINE),
            work -> Labels.of("table", work.subject()),
            Backlog::items),
        gauge(
            "warnings",
            "Problems of the server's own, such as an invalid model.",
            List.of(station),
            all -> Labels.EMPTY,
            all -> all.warnings().size()));
  }

  private static <T> GaugeSnapshot gauge(
      String name,
      String help,
      Collection<T> items,
      Function<T, Labels> labels,
      java.util.function.ToDoubleFunction<T> value) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name("starwright_" + name).help(help);
    items.forEach(item ->
        gauge.dataPoint(
            GaugeSnapshot.GaugeDataPointSnapshot.builder()
                .labels(labels.apply(item))
                .value(value.applyAsDouble(item))
                .build()));
    return gauge.build();
  }
}
