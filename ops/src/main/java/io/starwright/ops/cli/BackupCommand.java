package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.workflows.Backups;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Save the warehouse, the workflow store and the kept files as one zip file.",
    footer = {"", "Example:", "  starwright backup /backups/retail-2024-03-01.zip"})
final class BackupCommand extends ProjectCommand {

  @Parameters(paramLabel = "FILE", description = "The file to write. It must not exist.")
  Path file = Path.of("");

  BackupCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    if (Files.exists(file)) {
      throw wrongCall(file + " exists. Choose another name.");
    }
    owning(
        project,
        session -> {
          new Backups(session).backup(file.toAbsolutePath());
          return file;
        });
    terminal.print("Backed up to " + file + ".");
    return Cli.DONE;
  }
}
