package io.starwright.ops.cli;

import io.starwright.config.reading.InvalidProjectException;
import io.starwright.ops.report.JsonReport;
import io.starwright.warehouse.sql.LoadFailure;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** A command that can report to a script. */
abstract class JsonCommand extends ProjectCommand {
  @Option(names = "--json", description = "Report as JSON.")
  boolean json;

  JsonCommand(Context context) {
    super(context);
  }

  @Override
  public Integer call() {
    return answering(super::call);
  }

  /** A script gets JSON even when nothing could start. */
  int answering(IntSupplier work) {
    try {
      return work.getAsInt();
    } catch (InvalidProjectException | LoadFailure e) {
      if (json) {
        printJson(JsonReport.ofRefusal(String.valueOf(e.getMessage())));
      }
      throw e;
    }
  }

  void printJson(JsonNode report) {
    terminal.out().print(report.toPrettyString() + "\n");
  }

  /** Prints the one of two forms that was asked for, and returns the exit status of success. */
  int show(Supplier<JsonNode> forScripts, Supplier<String> forPeople) {
    if (json) {
      printJson(forScripts.get());
    } else {
      terminal.print(forPeople.get());
    }
    return Cli.DONE;
  }
}
