package io.starwright.ops.cli;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.Project;
import io.starwright.workflows.Publisher;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Write the star to a folder as Parquet files.",
    footer = {"", "Example:", "  starwright export /srv/lake/retail"})
final class ExportCommand extends ProjectCommand {

  @Parameters(paramLabel = "DIR", description = "The folder. The files will be in DIR/current.")
  Path target = Path.of("");

  @Option(names = "--force", description = "Also write the tables that have not changed.")
  boolean force;

  ExportCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    Path place = target.toAbsolutePath().normalize();
    return PublishCommand.publish(
        this,
        project,
        List.of(new Downstream.Export(place.toString(), place)),
        force ? Publisher.Extent.EVERYTHING : Publisher.Extent.WHAT_IT_LACKS);
  }
}
