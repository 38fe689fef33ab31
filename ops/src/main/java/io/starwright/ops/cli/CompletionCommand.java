package io.starwright.ops.cli;

import java.util.Map;
import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Prints the completion of commands and options. */
@Command(
    description = "Print a script with which bash and zsh complete commands and options.",
    mixinStandardHelpOptions = true,
    footer = {"", "Example:", "  source <(starwright completion)"})
public final class CompletionCommand implements Runnable {
  private final Terminal terminal;
  private final Map<String, Supplier<Object>> commands;

  public CompletionCommand(Terminal terminal, Map<String, Supplier<Object>> commands) {
    this.terminal = terminal;
    this.commands = commands;
  }

  @Override
  public void run() {
    CommandLine all = new CommandLine(new Cli());
    commands.forEach((name, command) -> all.addSubcommand(name, command.get()));
    terminal.out().print(AutoComplete.bash(all.getCommandName(), all));
  }
}
