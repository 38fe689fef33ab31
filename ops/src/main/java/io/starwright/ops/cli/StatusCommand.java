package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.OperatorJson;
import io.starwright.ops.report.OperatorReport;
import io.starwright.workflows.LoadInTheWay;
import io.starwright.workflows.Status;
import picocli.CommandLine.Command;

@Command(description = "Say whether the data is there, what needs a person, and what comes next.")
final class StatusCommand extends JsonCommand {
  StatusCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    try {
      visiting(
          project,
          office ->
              show(
                  () -> OperatorJson.of(Status.of(office), office.isServed()),
                  () -> OperatorReport.of(project, Status.of(office), office.isServed())));
    } catch (LoadInTheWay other) {
      show(
          () -> OperatorJson.ofBusy(other.owner()),
          () -> "Busy: " + other.owner() + " is running in this project.");
    }
    return Cli.DONE;
  }
}
