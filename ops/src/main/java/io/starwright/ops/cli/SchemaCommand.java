package io.starwright.ops.cli;

import io.starwright.config.syntax.JsonSchema;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Print the JSON Schema of starwright.yaml, for editors.",
    mixinStandardHelpOptions = true,
    footer = {"", "Example:", "  starwright schema > starwright.schema.json"})
final class SchemaCommand implements Runnable {

  @Option(names = "--model", description = "Print that of the files that 'models' names.")
  private boolean ofModelFile;

  private final Terminal terminal;

  SchemaCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    terminal.out().print((ofModelFile ? JsonSchema.ofModelFile() : JsonSchema.text()) + "\n");
  }
}
