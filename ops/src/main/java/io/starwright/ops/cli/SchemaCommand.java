package io.starwright.ops.cli;

import io.starwright.config.syntax.JsonSchema;
import picocli.CommandLine.Command;

@Command(
    description = "Print the JSON Schema of starwright.yaml, for editors.",
    mixinStandardHelpOptions = true,
    footer = {"", "Example:", "  starwright schema > starwright.schema.json"})
final class SchemaCommand implements Runnable {

  private final Terminal terminal;

  SchemaCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    terminal.out().print(JsonSchema.text() + "\n");
  }
}
