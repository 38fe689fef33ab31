package io.starwright.ops.console;

import io.javalin.http.Context;
import io.starwright.ops.report.OperatorJson;
import io.starwright.ops.report.QualityJson;
import io.starwright.warehouse.overview.ErrorEvent;
import io.starwright.warehouse.overview.Overview;
import io.starwright.warehouse.overview.Slice;
import io.starwright.workflows.server.Station;
import java.util.Map;

/** The pages of data quality: each table over time, and the rows that have failed its screens. */
final class QualityPages {
  private final Station station;
  private final Pages pages;

  QualityPages(Station station, Pages pages) {
    this.station = station;
    this.pages = pages;
  }

  void addTo(Router router) {
    router.page(
        "/quality",
        context ->
            pages.render(
                context, "quality", Map.of("tables", station.overview(Overview::quality))));
    router.json(
        "/quality",
        context -> OperatorJson.array(station.overview(Overview::quality), QualityJson::of));
    router.page(
        "/quality/{table}",
        context ->
            pages.render(
                context, "events", Map.of("table", table(context), "events", events(context))));
    router.json("/quality/{table}", context -> OperatorJson.of(events(context), QualityJson::of));
  }

  private String table(Context context) {
    String table = context.pathParam("table");
    if (!station.project().loadedTables().contains(table)) {
      throw Refusal.notFound("table " + table);
    }
    return table;
  }

  private Slice.Of<ErrorEvent> events(Context context) {
    String table = table(context);
    int load = Input.number(Input.query(context, "load"), 0);
    Slice slice = Input.slice(context);
    return station.read(
        warehouse -> warehouse.errorEvents(table, Input.query(context, "screen"), load, slice));
  }
}
