package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.warehouse.overview.Words;
import io.starwright.workflows.Flow;
import picocli.CommandLine.Command;

@Command(description = "Find every mistake in the model. Changes nothing.")
final class CheckCommand extends ProjectCommand {

  CheckCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return false;
  }

  @Override
  boolean opensWarehouse() {
    return false;
  }

  @Override
  int call(Project project) {
    Flow.of(project).check();
    project.warnings().forEach(terminal::print);
    terminal.print(
        Project.FILE_NAME
            + " is valid: "
            + (project.models().size() > 1 ? project.models().size() + " models, " : "")
            + Words.counted(project.dimensions().size(), "dimension")
            + ", "
            + Words.counted(project.facts().size(), "fact")
            + " and "
            + Words.counted(project.aggregates().size(), "aggregate")
            + ".");
    return Cli.DONE;
  }
}
