package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.JsonReport;
import io.starwright.ops.report.PlanReport;
import io.starwright.ops.report.TextReport;
import io.starwright.warehouse.ledger.Load;
import io.starwright.workflows.LoadResult;
import io.starwright.workflows.LoadRunner;
import io.starwright.workflows.Planner;
import java.util.function.Function;

/** A command that ends with a load's report. */
abstract class LoadCommand extends JsonCommand {
  LoadCommand(Context context) {
    super(context);
  }

  /** Runs or resumes a load, and reports on it. */
  int load(Project project, Function<LoadRunner, LoadResult> work) {
    return report(project, owning(project, session -> work.apply(new LoadRunner(session))));
  }

  private int report(Project project, LoadResult result) {
    Load load = result.load();
    if (debug && result.failure() != null) {
      result.failure().printStackTrace(terminal.err());
    }
    if (json) {
      printJson(JsonReport.of(result));
    } else if (load.status() == Load.Status.FAILED) {
      terminal.tell(TextReport.of(project, result));
    } else {
      terminal.print(TextReport.of(project, result));
    }
    return switch (load.status()) {
      case PUBLISHED -> Cli.DONE;
      case WAITING -> Cli.WAITING;
      case RUNNING, FAILED, UNDONE -> Cli.FAILED;
    };
  }

  int report(Project project, Planner.Plan plan, PlanReport.Detail detail) {
    if (debug && plan.failure() != null) {
      plan.failure().printStackTrace(terminal.err());
    }
    if (json) {
      printJson(JsonReport.of(plan, detail));
    } else {
      terminal.print(PlanReport.of(project, plan, detail));
    }
    return plan.failure() == null ? Cli.DONE : Cli.FAILED;
  }
}
