package io.starwright.ops.cli;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.workflows.Forgetting;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Erase one member's attributes everywhere. Its key and facts stay. This cannot be undone.",
    footer = {"", "Example:", "  starwright forget customer C1042"})
final class ForgetCommand extends ProjectCommand {

  @Parameters(index = "0", paramLabel = "DIMENSION", description = "The member's dimension.")
  String name = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "KEY",
      description = "Each part of the member's key.")
  List<String> key = new ArrayList<>();

  ForgetCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    Dimension dimension = dimension(project, name);
    List<String> remarks =
        owning(project, session -> new Forgetting(session).forget(dimension, key));
    terminal.print(
        dimension.table()
            + " has forgotten "
            + String.join(", ", key)
            + ". Later loads leave its attributes empty.");
    remarks.forEach(terminal::print);
    terminal.print(
        "The source files, backups and mail that was sent are out of Starwright's reach.");
    return Cli.DONE;
  }
}
