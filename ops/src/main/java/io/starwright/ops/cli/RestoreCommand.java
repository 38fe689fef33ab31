package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.sql.Home;
import io.starwright.workflows.Backups;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Put a backup in the place of the warehouse and its state.",
    footer = {"", "Example:", "  starwright restore /backups/retail-2024-03-01.zip --replace"})
final class RestoreCommand extends ProjectCommand {

  @Parameters(paramLabel = "FILE", description = "A file that backup wrote.")
  Path file = Path.of("");

  @Option(names = "--replace", description = "Give up the present warehouse, if there is one.")
  boolean replace;

  RestoreCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    Home home = Warehouse.homeOf(project);
    if (!replace && home.exists()) {
      throw wrongCall(
          "Restoring gives up "
              + home
              + " and every load since the backup. If that is meant, add --replace.");
    }
    List<String> remarks = owning(project, session -> new Backups(session).restore(file));
    terminal.print("Restored from " + file + ".");
    remarks.forEach(terminal::print);
    return Cli.DONE;
  }
}
