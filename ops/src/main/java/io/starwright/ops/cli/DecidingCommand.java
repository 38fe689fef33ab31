package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.OperatorJson;
import io.starwright.ops.report.OperatorReport;
import io.starwright.warehouse.decision.Receipt;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.Overview;
import io.starwright.warehouse.overview.Slice;
import io.starwright.workflows.Settling;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** A command that lists what can be decided, or decides. */
abstract class DecidingCommand extends JsonCommand {
  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Why. It is recorded with the decision.")
  String reason = "";

  @Option(names = "--search", paramLabel = "TEXT", description = "List only what holds this text.")
  String search = "";

  @Option(names = "--limit", paramLabel = "N", description = "List at most so many. Default: 50.")
  int limit = 50;

  DecidingCommand(Context context) {
    super(context);
  }

  Slice slice() {
    return Slice.first(Math.max(0, limit), search);
  }

  <T> T looking(Project project, Function<Overview, T> question) {
    return visiting(project, office -> office.overview(question));
  }

  /** Lists the dimensions or tables that have entries. */
  int listBacklog(Project project, Backlog.Kind kind, String ifNone) {
    List<Backlog> backlog =
        looking(project, Overview::backlog).stream().filter(work -> work.kind() == kind).toList();
    return show(
        () -> OperatorJson.array(backlog, OperatorJson::of),
        () -> backlog.isEmpty() ? ifNone : OperatorReport.ofBacklog(backlog));
  }

  int decide(Project project, Function<Settling, Receipt> decision) {
    Receipt receipt = deciding(project, session -> decision.apply(new Settling(session, reason)));
    return show(() -> OperatorJson.of(receipt), () -> OperatorReport.of(receipt));
  }
}
