package io.starwright.ops.report;

import io.starwright.routes.files.Failures;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.workflows.LoadResult;
import io.starwright.workflows.Planner;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reports for scripts. Fields are only ever added while {@code format} stays the same. */
public final class JsonReport {

  private static final int FORMAT = 1;
  private static final JsonMapper JSON = new JsonMapper();

  private JsonReport() {}

  public static ObjectNode of(LoadResult result) {
    ObjectNode report =
        load(result.load())
            .put("status", result.load().status().word())
            .put("error", result.load().error())
            .put(
                "question",
                result.load().status() == Load.Status.WAITING ? result.load().question() : null);
    addFindings(report, result.findings());
    ArrayNode missing = report.putArray("missing_members");
    result
        .missing()
        .forEach(group ->
            missing
                .addObject()
                .put("dimension", group.dimension())
                .put("fact", group.fact())
                .put("keys", group.keys())
                .put("new_keys", group.newKeys())
                .put("rows", group.rows()));
    result.remarks().forEach(report.putArray("remarks")::add);
    return report;
  }

  public static ObjectNode of(Planner.Plan plan, PlanReport.Detail detail) {
    Throwable failure = plan.failure();
    ObjectNode report =
        load(plan.load())
            .put("status", "planned")
            .put("error", failure == null ? null : Failures.describe(failure));
    addFindings(report, plan.findings());
    plan.tableChanges().forEach(report.putArray("table_changes")::add);
    plan.questions().forEach(report.putArray("questions")::add);
    ArrayNode samples = report.putArray("samples");
    for (Planner.Sample sample : plan.samples()) {
      samples
          .addObject()
          .put("table", sample.table())
          .put("count", sample.count().word())
          .putPOJO("columns", sample.listing().columns())
          .putPOJO("rows", sample.listing().rows());
    }
    if (detail == PlanReport.Detail.WITH_SQL) {
      ObjectNode sql = report.putObject("sql");
      plan.steps().forEach(step -> step.statements().forEach(sql.putArray(step.name())::add));
    }
    return report;
  }

  /** The report of a command that could not start a load. */
  public static ObjectNode ofRefusal(String reason) {
    return JSON.createObjectNode()
        .put("format", FORMAT)
        .put("status", "not_started")
        .put("error", reason);
  }

  private static ObjectNode load(Load load) {
    return JSON.createObjectNode()
        .put("format", FORMAT)
        .put("load_id", load.id())
        .put("as_of", load.asOf().toString());
  }

  static void addFindings(ObjectNode report, Findings findings) {
    ArrayNode tables = report.putArray("tables");
    for (Tally tally : findings.tallies()) {
      ObjectNode table = tables.addObject().put("table", tally.table()).put("input", tally.input());
      Stream.of(Count.values()).forEach(count -> table.put(count.word(), tally.get(count)));
    }
    ArrayNode screens = report.putArray("screens");
    findings
        .screens()
        .forEach(hit ->
            screens
                .addObject()
                .put("table", hit.table())
                .put("screen", hit.screen().name())
                .put("action", hit.screen().action().name().toLowerCase(Locale.ROOT))
                .put("rows", hit.rows()));
    ArrayNode notes = report.putArray("notes");
    findings
        .notes()
        .forEach(
            note -> notes.addObject().put("text", note.text()).put("is_warning", note.isWarning()));
  }
}
