package io.starwright.ops.cli;

import io.starwright.workflows.Flow;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    description = "Print the standard load process as BPMN, to start your own from.",
    mixinStandardHelpOptions = true,
    footer = {"", "Example:", "  starwright workflow > load.bpmn"})
final class WorkflowCommand implements Callable<Integer> {
  private final Terminal terminal;

  WorkflowCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    terminal.out().print(Flow.standardBpmn());
    return Cli.DONE;
  }
}
