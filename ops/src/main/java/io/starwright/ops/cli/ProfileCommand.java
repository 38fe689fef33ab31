package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.ops.report.ProfileFile;
import io.starwright.ops.report.ProfileText;
import io.starwright.routes.files.Disk;
import io.starwright.routes.survey.SavedProfile;
import io.starwright.warehouse.profile.Profile;
import io.starwright.warehouse.profile.Profiler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Show what source tables hold: nulls, lengths, values, statistics, patterns, keys,"
            + " dependencies and foreign keys. Changes nothing in the warehouse.",
    footer = {
      "",
      "Examples:",
      "  starwright profile                       all of the project's sources",
      "  starwright profile shop.sales --json     one table",
      "  starwright profile data --html data.html a folder, with no project"
    })
final class ProfileCommand extends JsonCommand {
  @Parameters(
      paramLabel = "SOURCE",
      description =
          "Sources or source.tables of the project; or one file, folder or JDBC url. Default: all"
              + " of the project's sources.")
  List<String> targets = new ArrayList<>();

  @Option(names = "--html", paramLabel = "FILE", description = "Also write a page with charts.")
  @Nullable Path html;

  @Option(
      names = "--sample",
      paramLabel = "ROWS",
      description = "Measure this many rows of each table, at random. Default: all.")
  long sampleSize = Profiler.Extent.WHOLE.sampleSize();

  @Option(
      names = "--examples",
      paramLabel = "COUNT",
      description =
          "The most orphans or breaking rows to keep for one finding. Default: ${DEFAULT-VALUE}.")
  int examples = Profiler.Extent.WHOLE.examples();

  @Mixin BareSourceOptions bare = new BareSourceOptions();

  ProfileCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return false;
  }

  @Override
  public Integer call() {
    if (sampleSize < 1 || examples < 1) {
      throw wrongCall("--sample and --examples take a number from 1 up.");
    }
    boolean hasModel = Files.exists(folder.resolve(Project.FILE_NAME));
    if (targets.isEmpty() && !hasModel) {
      throw wrongCall(
          "There is no project here. Name a file, a folder or a JDBC url, or a project with"
              + " --project.");
    }
    // What cannot name a source is profiled even beside a model that is not valid yet.
    return targets.size() == 1 && (!hasModel || targets.get(0).matches(".*[/\\\\:].*|\\.+"))
        ? answering(this::ofBareSource)
        : super.call();
  }

  @Override
  int call(Project project) {
    if (targets.size() == 1
        && tablesCalled(project, targets.get(0)).isEmpty()
        && Files.exists(terminal.directory().resolve(targets.get(0)))) {
      return ofBareSource();
    }
    if (bare.areGiven()) {
      throw wrongCall(
          "--table, --set and --user are for a file, a folder or a url. A project's tables have"
              + " their own settings.");
    }
    for (String target : targets) {
      if (tablesCalled(project, target).isEmpty()) {
        throw unknown(
            "source, table or file",
            target,
            project.tables().stream()
                .flatMap(table -> Stream.of(table.source(), table.qualifiedName()))
                .toList());
      }
    }
    Profile profile =
        targets.isEmpty()
            ? surveying().ofProject(project, project.name(), project.tables())
            : surveying()
                .ofProject(
                    project,
                    String.join(", ", targets),
                    targets.stream()
                        .flatMap(target -> tablesCalled(project, target).stream())
                        .distinct()
                        .toList());
    if (!profile.tables().isEmpty()) {
      new SavedProfile(project).save(profile);
    }
    return report(profile);
  }

  private static List<SourceTable> tablesCalled(Project project, String name) {
    return project.tables().stream()
        .filter(table -> table.source().equals(name) || table.qualifiedName().equals(name))
        .toList();
  }

  private int ofBareSource() {
    Path start = terminal.directory().toAbsolutePath().normalize();
    return report(
        surveying()
            .ofSource(
                bare.open(targets.get(0), start, terminal, progress(), spec.commandLine()), start));
  }

  private Surveying surveying() {
    return new Surveying(terminal, progress(), new Profiler.Extent(sampleSize, examples));
  }

  private int report(Profile profile) {
    if (json || !profile.tables().isEmpty()) {
      show(() -> SavedProfile.json(profile), () -> ProfileText.of(profile));
    }
    if (html != null) {
      Disk.write(html, ProfileFile.of(profile));
    }
    profile
        .unread()
        .forEach(table -> terminal.tell(table.table() + " was not profiled: " + table.reason()));
    return profile.unread().isEmpty() ? Cli.DONE : Cli.FAILED;
  }
}
