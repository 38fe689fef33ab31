package io.starwright.ops.report;

import io.starwright.warehouse.overview.ErrorEvent;
import io.starwright.warehouse.overview.TableQuality;
import tools.jackson.databind.node.ObjectNode;

/** Data quality as JSON, for the API. Fields are only ever added. */
public final class QualityJson {

  private QualityJson() {}

  public static ObjectNode of(TableQuality quality) {
    ObjectNode json = OperatorJson.object().put("table", quality.table());
    json.set(
        "loads",
        OperatorJson.array(
            quality.loads(),
            load ->
                OperatorJson.object()
                    .put("load_id", load.loadId())
                    .put("as_of", load.asOf().toString())
                    .put("read", load.read())
                    .put("tagged", load.tagged())
                    .put("quarantined", load.quarantined())));
    return json.set(
        "screens",
        OperatorJson.array(
            quality.screens(),
            screen ->
                OperatorJson.object()
                    .put("screen", screen.screen())
                    .put("kind", screen.kind())
                    .put("category", screen.category())
                    .put("severity", screen.severity())
                    .put("action", screen.action())
                    .put("rule", screen.rule())
                    .put("last_load_id", screen.lastLoadId())
                    .put("screened", screen.screened())
                    .put("failed", screen.failed())
                    .put("events", screen.events())));
  }

  public static ObjectNode of(ErrorEvent event) {
    return OperatorJson.object()
        .put("load_id", event.loadId())
        .put("screen", event.screen())
        .put("action", event.action())
        .put("place", event.place())
        .put("record", event.record());
  }
}
