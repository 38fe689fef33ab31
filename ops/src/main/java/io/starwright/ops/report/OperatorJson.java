package io.starwright.ops.report;

import io.starwright.routes.files.Failures;
import io.starwright.warehouse.audit.MemberSearch;
import io.starwright.warehouse.decision.Receipt;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.Freshness;
import io.starwright.warehouse.overview.LoadDetails;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.overview.MissingKey;
import io.starwright.warehouse.overview.QuarantinedRow;
import io.starwright.warehouse.overview.RecordedDecision;
import io.starwright.warehouse.overview.Slice;
import io.starwright.workflows.LoadResult;
import io.starwright.workflows.OpenTask;
import io.starwright.workflows.Planner;
import io.starwright.workflows.Status;
import io.starwright.workflows.Undoing;
import io.starwright.workflows.server.Job;
import io.starwright.workflows.server.KeyFinder;
import io.starwright.workflows.trace.Trace;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Status, tasks and lists as JSON, for the API and for {@code --json}. Fields are only ever added.
 */
public final class OperatorJson {
  private static final JsonMapper JSON = new JsonMapper();

  private OperatorJson() {}

  public static ObjectNode object() {
    return JSON.createObjectNode();
  }

  public static <T> ArrayNode array(Collection<T> items, Function<T, JsonNode> item) {
    return JSON.createArrayNode().addAll(items.stream().map(item).toList());
  }

  public static <T> ObjectNode of(Slice.Of<T> slice, Function<T, JsonNode> item) {
    return object().put("total", slice.total()).set("items", array(slice.items(), item));
  }

  private static @Nullable String time(@Nullable Instant moment) {
    return moment == null ? null : moment.toString();
  }

  private static @Nullable String plain(@Nullable BigDecimal number) {
    return number == null ? null : number.stripTrailingZeros().toPlainString();
  }

  public static ObjectNode of(Status status, boolean isServed) {
    ObjectNode json =
        object()
            .put("state", status.verdict().word())
            .put("headline", status.headline())
            .put("detail", status.detail())
            .put("is_served", isServed);
    json.set(
        "latest_load", Optional.ofNullable(status.latest()).map(OperatorJson::of).orElse(null));
    json.set(
        "published_load",
        Optional.ofNullable(status.published()).map(OperatorJson::of).orElse(null));
    json.set(
        "receivers",
        array(
            status.receivers(),
            standing ->
                object()
                    .put("kind", standing.receiver().kind())
                    .put("name", standing.receiver().name())
                    .put("is_behind", standing.isBehind())
                    .putPOJO("lacking", standing.lacking())
                    .put("delivered_at", time(standing.last().deliveredAt()))
                    .put("error", standing.last().error())));
    json.set(
        "tables",
        array(
            status.tables(),
            table -> {
              Optional<Freshness.Delivered> last = Optional.ofNullable(table.last());
              return object()
                  .put("table", table.table())
                  .put("load_id", last.map(Freshness.Delivered::loadId).orElse(null))
                  .put("as_of", time(last.map(Freshness.Delivered::asOf).orElse(null)))
                  .put("loaded_at", time(last.map(Freshness.Delivered::loadedAt).orElse(null)))
                  .put("is_stale", table.isStale());
            }));
    json.set(
        "schedules",
        array(
            status.schedules(),
            outlook ->
                object()
                    .put("name", outlook.schedule().name())
                    .put("rule", outlook.rule())
                    .put("next", time(outlook.next()))
                    .put("deadline", time(outlook.deadline()))
                    .put("is_late", outlook.isLate())));
    return json.set("tasks", array(status.tasks(), OperatorJson::of));
  }

  public static ObjectNode ofBusy(String owner) {
    return object()
        .put("state", Status.Verdict.RUNNING.word())
        .put("headline", owner + " is running")
        .put("is_served", false);
  }

  public static ObjectNode of(LoadSummary summary) {
    Load load = summary.load();
    return object()
        .put("load_id", load.id())
        .put("kind", load.kind().word())
        .put("status", load.status().word())
        .put("as_of", time(load.asOf()))
        .put("started_by", summary.startedBy())
        .put("started_at", time(summary.startedAt()))
        .put("finished_at", time(summary.finishedAt()))
        .put("attempts", summary.attempts())
        .put("rows_read", summary.rowsRead())
        .put("rows_written", summary.rowsWritten())
        .put("rows_quarantined", summary.rowsQuarantined())
        .put("error", load.error())
        .put("question", load.question());
  }

  public static ObjectNode of(LoadSummary summary, LoadDetails details, Trace trace) {
    ObjectNode json = of(summary);
    JsonReport.addFindings(json, details.findings());
    json.set(
        "screens",
        array(
            details.screens(),
            screen ->
                object()
                    .put("table", screen.table())
                    .put("screen", screen.screen())
                    .put("action", screen.action())
                    .put("rows", screen.rows())));
    json.set(
        "checks",
        array(
            details.checks(),
            check ->
                object()
                    .put("table", check.table())
                    .put("name", check.name())
                    .put("breakdown", check.breakdown())
                    .put("expected", plain(check.expected()))
                    .put("actual", plain(check.actual()))
                    .put("passed", check.passed())));
    json.set(
        "files",
        array(
            details.files(),
            file ->
                object()
                    .put("source_table", file.sourceTable())
                    .put("name", file.name())
                    .put("bytes", file.bytes())));
    json.set(
        "steps",
        array(
            trace.steps(),
            step ->
                object()
                    .put("id", step.id())
                    .put("name", step.name())
                    .put("state", step.state().word())
                    .put("started_at", time(step.start()))
                    .put("finished_at", time(step.end()))));
    return json.set(
        "log",
        array(trace.log(), line -> object().put("at", time(line.time())).put("text", line.text())));
  }

  public static ObjectNode of(Backlog work) {
    return object()
        .put("id", work.id())
        .put("kind", work.kind().word())
        .put("subject", work.subject())
        .put("title", work.title())
        .put("items", work.items())
        .put("rows", work.rows())
        .put("amount", plain(work.amount()))
        .put("resting", work.resting())
        .put("since", time(work.since()));
  }

  public static ObjectNode of(OpenTask task) {
    return of(task.work())
        .put("assignee", task.assignee())
        .put("is_escalated", task.isEscalated())
        .set(
            "comments",
            array(
                task.comments(),
                comment ->
                    object()
                        .put("by", comment.by())
                        .put("at", time(comment.at()))
                        .put("text", comment.text())));
  }

  public static ArrayNode ofTasks(List<OpenTask> tasks, Optional<Load> waiting) {
    return array(
        tasks,
        task -> {
          ObjectNode json = of(task);
          waiting
              .filter(load -> task.work().kind() == Backlog.Kind.LOAD)
              .ifPresent(load -> json.put("load_id", load.id()).put("question", load.question()));
          return json;
        });
  }

  public static ObjectNode of(MissingKey key) {
    return object()
        .put("key", key.naturalKey())
        .put("ref", key.ref())
        .put("named_by", key.namedBy())
        .put("state", key.state().word())
        .put("rows", key.rows())
        .put("amount", plain(key.amount()))
        .put("facts", key.facts())
        .put("found_in", key.foundIn())
        .put("missing_since", time(key.missingSince()))
        .put("due_at", time(key.dueAt()))
        .put("decision_id", key.decisionId());
  }

  public static ObjectNode of(QuarantinedRow row) {
    return object()
        .put("entry", row.entry())
        .put("load_id", row.loadId())
        .put("source", row.source())
        .put("line", row.line())
        .put("kind", row.kind())
        .put("waits", row.waits())
        .put("reason", row.reason())
        .put("record", row.record());
  }

  public static ObjectNode of(RecordedDecision decision) {
    return object()
        .put("decision_id", decision.id())
        .put("batch_id", decision.batchId())
        .put("table", decision.table())
        .put("action", decision.action().word())
        .put("subject", decision.subject())
        .put("detail", decision.detail())
        .put("by", decision.by())
        .put("at", time(decision.at()))
        .put("reason", decision.reason())
        .set(
            "withdrawn",
            Optional.ofNullable(decision.withdrawal())
                .map(end ->
                    object()
                        .put("by", end.by())
                        .put("at", time(end.at()))
                        .put("reason", end.reason()))
                .orElse(null));
  }

  public static ObjectNode of(Receipt receipt) {
    ObjectNode json =
        object()
            .put("decision_id", receipt.firstId())
            .put("decisions", receipt.decisions())
            .put("load_id", receipt.loadId());
    JsonReport.addFindings(json, receipt.findings());
    return json;
  }

  public static ObjectNode of(MemberSearch.Found member) {
    return object()
        .put("key", member.naturalKey())
        .putPOJO("key_parts", member.key())
        .put("is_inferred", member.isInferred())
        .putPOJO("attributes", member.attributes());
  }

  public static ObjectNode of(MemberSearch.Version version) {
    return object()
        .put("surrogate_key", version.key())
        .put("valid_from", time(version.from()))
        .put("valid_to", time(version.to()))
        .put("is_inferred", version.isInferred())
        .put("is_deleted", version.isDeleted())
        .put("load_id", version.loadId())
        .putPOJO("attributes", version.attributes())
        .putPOJO("facts", version.facts());
  }

  public static ObjectNode of(KeyFinder.Found found) {
    MemberSearch.Span version = found.span();
    return object()
        .put("surrogate_key", version.key())
        .put("durable_key", version.durableKey())
        .put("valid_from", time(version.from()))
        .put("valid_to", time(version.to()))
        .put("is_inferred", version.isInferred())
        .put("is_deleted", version.isDeleted())
        .put("from_cache", found.isCached());
  }

  public static ObjectNode of(Job<?> job) {
    return object()
        .put("job_id", job.id())
        .put("title", job.title())
        .put("by", job.by())
        .put("state", job.state().word())
        .put("load_id", job.load().map(LoadSummary::id).orElse(null))
        .put("error", job.failure().map(Failures::describe).orElse(null))
        .set("result", job.result().map(OperatorJson::ofResult).orElse(null));
  }

  private static @Nullable JsonNode ofResult(Object result) {
    if (result instanceof LoadResult load) {
      return JsonReport.of(load);
    }
    if (result instanceof Planner.Plan plan) {
      return JsonReport.of(plan, PlanReport.Detail.CHANGES);
    }
    if (result instanceof Undoing.Undone undone) {
      return object()
          .put("load_id", undone.load().load().id())
          .put("status", Load.Status.UNDONE.word())
          .putPOJO("remarks", undone.reminders());
    }
    return result instanceof Receipt receipt ? of(receipt) : null;
  }
}
