package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.JsonReport;
import io.starwright.ops.report.TextReport;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.Decision;
import io.starwright.workflows.LoadRunner;
import java.nio.file.Files;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "List the load that waits for an operator, or approve or abort it.",
    footer = {
      "",
      "Examples:",
      "  starwright tasks",
      "  starwright tasks approve 7",
      "  starwright tasks abort 7"
    })
final class TasksCommand extends LoadCommand {

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "approve|abort",
      description = "What to do with the load.")
  @Nullable Decision decision;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "LOAD",
      description = "The load's id. Default: the one that waits.")
  @Nullable Integer loadId;

  TasksCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    Decision answer = decision;
    if (answer == null) {
      return list(project);
    }
    int status =
        load(
            project,
            runner ->
                runner.decide(
                    runner
                        .waitingTask()
                        .filter(task -> loadId == null || task.load().id() == loadId)
                        .orElseThrow(
                            () ->
                                new LoadFailure(
                                    (loadId == null ? "No load is" : "Load " + loadId + " is not")
                                        + " waiting for an operator.")),
                    answer,
                    reader()));
    return answer == Decision.ABORT ? Cli.DONE : status;
  }

  private int list(Project project) {
    Optional<LoadRunner.Task> task =
        Files.exists(project.warehouse().file())
            ? owning(project, session -> new LoadRunner(session).waitingTask())
            : Optional.empty();
    if (json) {
      printJson(JsonReport.ofTasks(task.stream().toList()));
    } else {
      terminal.print(
          task.map(found -> found.name() + "\n" + TextReport.waiting(project, found.load()))
              .orElse("No load is waiting for an operator."));
    }
    return Cli.DONE;
  }
}
