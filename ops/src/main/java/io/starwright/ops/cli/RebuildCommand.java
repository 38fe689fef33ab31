package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.PlanReport;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadOptions;
import io.starwright.workflows.Planner;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Derive tables again from what the warehouse retains. Reads no source.",
    footer = {"", "Examples:", "  starwright rebuild", "  starwright rebuild customer --plan"})
final class RebuildCommand extends LoadCommand {

  @Parameters(paramLabel = "TABLE", description = "The tables to rebuild. Default: all.")
  List<String> names = new ArrayList<>();

  @Option(names = "--plan", description = "Only show what would change.")
  boolean plan;

  @Mixin Permissions permissions = new Permissions();

  RebuildCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return !plan;
  }

  @Override
  int call(Project project) {
    LoadOptions options = new LoadOptions(permissions.granted(), tables(project, names), null);
    return plan
        ? report(
            project,
            Planner.plan(project, Load.Kind.REBUILD, null, options, progress()),
            PlanReport.Detail.CHANGES)
        : load(project, runner -> runner.rebuild(options));
  }
}
