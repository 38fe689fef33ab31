package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.OperatorJson;
import io.starwright.ops.report.OperatorReport;
import io.starwright.warehouse.decision.Decisions;
import io.starwright.warehouse.overview.RecordedDecision;
import io.starwright.warehouse.overview.Slice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List what operators have decided, or withdraw a decision.",
    footer = {
      "",
      "Examples:",
      "  starwright decisions --search C17",
      "  starwright decisions withdraw 12 --reason \"the wrong customer\""
    })
final class DecisionsCommand extends DecidingCommand {
  enum Verb {
    WITHDRAW
  }

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "withdraw",
      description = "Take a decision back.")
  @Nullable Verb verb;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "DECISION",
      description = "The decision's id.")
  @Nullable Long id;

  @Option(names = "--batch", description = "Also withdraw all that were made together with it.")
  boolean batch;

  DecisionsCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    if (verb == null) {
      Slice.Of<RecordedDecision> decisions =
          looking(project, overview -> overview.decisions(slice()));
      return show(
          () -> OperatorJson.of(decisions, OperatorJson::of),
          () -> OperatorReport.ofDecisions(project, decisions));
    }
    Long chosen = id;
    if (chosen == null) {
      throw wrongCall("Name the decision to withdraw.");
    }
    return decide(
        project,
        settling ->
            settling.withdraw(chosen, batch ? Decisions.Extent.BATCH : Decisions.Extent.DECISION));
  }
}
