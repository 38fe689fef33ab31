package io.starwright.ops.cli;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.Project;
import io.starwright.workflows.Publisher;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Bring the marts, exports and refresh hooks up to date.",
    footer = {"", "Examples:", "  starwright publish", "  starwright publish finance --force"})
final class PublishCommand extends ProjectCommand {

  @Parameters(paramLabel = "NAME", description = "The marts and hooks. Default: all.")
  List<String> names = new ArrayList<>();

  @Option(names = "--force", description = "Also send what they seem to have, and run every hook.")
  boolean force;

  PublishCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    List<Downstream.Receiver> all = project.downstream().receivers();
    if (all.isEmpty()) {
      throw wrongCall("The model has no 'marts' and no 'hooks.refresh' to publish to.");
    }
    List<String> known = all.stream().map(Downstream.Receiver::name).toList();
    for (String name : names) {
      if (!known.contains(name)) {
        throw unknown("mart or hook", name, known);
      }
    }
    return publish(
        this,
        project,
        all.stream().filter(one -> names.isEmpty() || names.contains(one.name())).toList(),
        force ? Publisher.Extent.EVERYTHING : Publisher.Extent.WHAT_IT_LACKS);
  }

  static int publish(
      ProjectCommand command,
      Project project,
      List<Downstream.Receiver> receivers,
      Publisher.Extent extent) {
    Publisher.Report report =
        command.owning(project, session -> Publisher.onCommand(session, receivers, extent));
    report.remarks().forEach(command.terminal::print);
    if (report.isComplete()) {
      command.terminal.print(
          "Up to date: "
              + receivers.stream().map(Downstream.Receiver::name).collect(joining(", "))
              + ".");
    }
    return report.isComplete() ? Cli.DONE : Cli.FAILED;
  }
}
