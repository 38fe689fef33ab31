package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.TextReport;
import picocli.CommandLine.Command;

@Command(description = "Find every mistake in the model. Changes nothing.")
final class CheckCommand extends ProjectCommand {

  CheckCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    terminal.print(
        Project.FILE_NAME
            + " is valid: "
            + TextReport.counted(project.dimensions().size(), "dimension")
            + ", "
            + TextReport.counted(project.facts().size(), "fact")
            + " and "
            + TextReport.counted(project.aggregates().size(), "aggregate")
            + ".");
    return Cli.DONE;
  }
}
