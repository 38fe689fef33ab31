package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.PlanReport;
import io.starwright.warehouse.ledger.Load;
import io.starwright.workflows.Planner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Show what run would change. Changes nothing.",
    footer = {"", "Examples:", "  starwright plan", "  starwright plan --sql > load.sql"})
final class PlanCommand extends LoadCommand {

  @Mixin LoadChoices choices = new LoadChoices();

  @Option(names = "--sql", description = "Also show the SQL of each step.")
  boolean sql;

  PlanCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return false;
  }

  @Override
  int call(Project project) {
    return report(
        project,
        Planner.plan(
            project,
            Load.Kind.RUN,
            choices.asOf(this, project),
            choices.options(this, project),
            progress()),
        sql ? PlanReport.Detail.WITH_SQL : PlanReport.Detail.CHANGES);
  }
}
