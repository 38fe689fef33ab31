package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Try the newest load again, if it failed, from the files that it had read.")
final class RetryCommand extends LoadCommand {

  @Mixin Permissions permissions = new Permissions();

  RetryCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    return load(project, runner -> runner.retry(null, permissions.granted()));
  }
}
