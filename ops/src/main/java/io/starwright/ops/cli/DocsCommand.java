package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.docs.Site;
import io.starwright.ops.docs.SiteFolder;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.overview.Words;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description =
        "Write the warehouse's documentation as a static site: diagrams, bus matrix, dictionary,"
            + " data map, sources and sizing. Changes nothing in the warehouse.",
    footer = {
      "",
      "Examples:",
      "  starwright docs                          into the project's folder site",
      "  starwright docs --out /srv/www/warehouse"
    })
final class DocsCommand extends ProjectCommand {

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder to write to. Default: site, in the project's folder.")
  @Nullable Path out;

  @Option(
      names = "--model-only",
      description = "Do not open the warehouse. Sizes and volumes are left out.")
  boolean isModelOnly;

  DocsCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return false;
  }

  @Override
  int call(Project project) {
    Path target =
        out != null
            ? out
            : project
                .folder()
                .resolve(
                    "site" + (project.environment().isEmpty() ? "" : "-" + project.environment()));
    Map<String, String> files =
        isModelOnly
            ? new Site(project, Site.Probe.NONE).files()
            : reading(project, warehouse -> filesOf(project, warehouse.requireLedger()));
    new SiteFolder(target).write(files, project.tables());
    terminal.print(
        "Wrote "
            + Words.counted(files.size(), "file")
            + ". Open "
            + target.resolve(Site.HOME).toAbsolutePath().normalize());
    return Cli.DONE;
  }

  private static Map<String, String> filesOf(Project project, Warehouse warehouse) {
    return new Site(
            project,
            new Site.Probe() {
              @Override
              public <T> Optional<T> read(Function<Warehouse, T> question) {
                return Optional.of(question.apply(warehouse));
              }
            })
        .files();
  }
}
