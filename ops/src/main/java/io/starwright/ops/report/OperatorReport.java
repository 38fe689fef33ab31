package io.starwright.ops.report;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Project;
import io.starwright.warehouse.decision.Receipt;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.Freshness;
import io.starwright.warehouse.overview.MissingKey;
import io.starwright.warehouse.overview.QuarantinedRow;
import io.starwright.warehouse.overview.RecordedDecision;
import io.starwright.warehouse.overview.Slice;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.Listing;
import io.starwright.workflows.OpenTask;
import io.starwright.workflows.Standing;
import io.starwright.workflows.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Status, tasks and lists, for people at a terminal. */
public final class OperatorReport {
  private OperatorReport() {}

  private static <T> String table(
      List<T> items, List<String> columns, Function<T, List<@Nullable Object>> row) {
    return items.isEmpty()
        ? ""
        : TextTable.of(
            new Listing(
                columns,
                items.stream()
                    .map(item ->
                        row.apply(item).stream()
                            .map(value -> value == null ? null : value.toString())
                            .toList())
                    .toList()));
  }

  private static <T> String table(
      Slice.Of<T> slice,
      String ifNone,
      List<String> columns,
      Function<T, List<@Nullable Object>> row) {
    return slice.total() == 0
        ? ifNone
        : TextReport.join(
            List.of(
                table(slice.items(), columns, row),
                slice.total() > slice.items().size()
                    ? "These are the first of "
                        + Words.number(slice.total())
                        + ". See others with --search or --limit."
                    : ""));
  }

  private static @Nullable String time(Project project, @Nullable Instant moment) {
    return moment == null ? null : project.format(moment);
  }

  public static String of(Project project, Status status, boolean isServed) {
    return TextReport.join(
        List.of(
            status.headline() + "\n" + status.detail(),
            table(
                status.tables(),
                List.of("table", "new data as of", "load", "state"),
                table -> {
                  Freshness.Delivered last = table.last();
                  return last == null
                      ? Arrays.asList(table.table(), null, null, "never loaded")
                      : Arrays.asList(
                          table.table(),
                          project.format(last.asOf()),
                          last.loadId(),
                          (table.isStale() ? "stale, " : "")
                              + "loaded "
                              + Words.relative(last.loadedAt()));
                }),
            status.tasks().isEmpty()
                ? "Nothing needs a person."
                : table(
                    status.tasks(),
                    List.of("task", "what", "assignee"),
                    task -> Arrays.asList(task.id(), task.work().summary(), task.assignee())),
            table(
                status.schedules(),
                List.of("schedule", "rule", "next", "deadline"),
                outlook ->
                    Arrays.asList(
                        outlook.schedule().name(),
                        outlook.rule(),
                        time(project, outlook.next()),
                        time(project, outlook.deadline()))),
            status.receivers().stream().map(Standing::describe).collect(joining("\n")),
            isServed || status.schedules().isEmpty()
                ? ""
                : "No server is running, so no schedule fires. Start one with: starwright serve"));
  }

  public static String ofTasks(Project project, List<OpenTask> tasks, Optional<Load> waiting) {
    return tasks.isEmpty()
        ? "Nothing needs a person."
        : TextReport.join(
            tasks.stream()
                .map(task -> {
                  Backlog work = task.work();
                  List<String> lines = new ArrayList<>();
                  lines.add(
                      work.kind() == Backlog.Kind.LOAD && waiting.isPresent()
                          ? TextReport.waiting(project, waiting.get())
                          : work.summary()
                              + ". See them with: starwright "
                              + work.kind().word()
                              + " "
                              + work.subject());
                  Optional.ofNullable(task.assignee())
                      .ifPresent(person -> lines.add("Assigned to " + person + "."));
                  task.comments()
                      .forEach(comment ->
                          lines.add(
                              comment.by()
                                  + ", "
                                  + project.format(comment.at())
                                  + ": "
                                  + comment.text()));
                  return TextReport.section(
                      task.id() + ": " + work.title() + (task.isEscalated() ? " (escalated)" : ""),
                      lines);
                })
                .toList());
  }

  public static String ofBacklog(List<Backlog> backlog) {
    return table(
        backlog,
        List.of("name", "need a person", "need nobody now"),
        work ->
            Arrays.asList(
                work.subject(), Words.number(work.items()), Words.number(work.resting())));
  }

  public static String ofMissing(Project project, Slice.Of<MissingKey> keys) {
    return table(
        keys,
        "No such member is missing.",
        List.of("key", "state", "rows", "amount", "first found in", "missing since"),
        key ->
            Arrays.asList(
                key.naturalKey(),
                key.state().word(),
                Words.number(key.rows()),
                key.amount() == null ? null : Words.number(key.amount()),
                key.foundIn(),
                project.format(key.missingSince())));
  }

  public static String ofQuarantine(Slice.Of<QuarantinedRow> rows) {
    return table(
        rows,
        "No such row is in quarantine.",
        List.of("entry", "place", "reason", "record"),
        row -> Arrays.asList(row.entry(), row.place(), row.reason(), row.record()));
  }

  public static String ofDecisions(Project project, Slice.Of<RecordedDecision> decisions) {
    return table(
        decisions,
        "There is no such decision.",
        List.of("id", "when", "who", "table", "decision", "about", "detail", "why", "withdrawn by"),
        decision ->
            Arrays.asList(
                decision.id(),
                project.format(decision.at()),
                decision.by(),
                decision.table(),
                decision.action().word(),
                decision.subject(),
                decision.detail(),
                decision.reason(),
                decision.withdrawal() == null ? null : decision.withdrawal().by()));
  }

  /** What has come of some decisions, in a sentence or two. */
  public static String of(Receipt receipt) {
    String effects =
        receipt.findings().tallies().stream()
            .map(tally ->
                Map.entry(
                    tally.label(),
                    TextReport.effects(
                        tally,
                        count ->
                            !EnumSet.of(Count.READ, Count.RELEASED, Count.UNCHANGED, Count.GROUPS)
                                .contains(count))))
            .filter(table -> !table.getValue().isEmpty())
            .map(table -> table.getKey() + ": " + table.getValue())
            .collect(joining("; "));
    return (receipt.decisions() == 1
            ? "Decision " + receipt.firstId() + " is "
            : Words.number(receipt.decisions()) + " decisions are ")
        + (receipt.isWithdrawal() ? "withdrawn." : "recorded.")
        + (effects.isEmpty()
            ? ""
            : " Load " + receipt.loadId() + " has published the change. " + effects + ".")
        + receipt.findings().notes().stream()
            .filter(Findings.Note::isWarning)
            .map(note -> "\nWarning: " + note.text())
            .collect(joining());
  }
}
