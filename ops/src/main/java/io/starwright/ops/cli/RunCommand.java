package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.warehouse.ledger.LoadOptions;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Load what is new, all or nothing.",
    footer = {
      "",
      "Examples:",
      "  starwright run",
      "  starwright run --as-of 2024-03-01 --only customer",
      "  starwright run --project /srv/retail --json"
    })
final class RunCommand extends LoadCommand {

  @Mixin LoadChoices choices = new LoadChoices();

  RunCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    Instant asOf = choices.asOf(this, project);
    LoadOptions options = choices.options(this, project);
    return load(project, runner -> runner.run(asOf, options));
  }
}
