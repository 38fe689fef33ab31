package io.starwright.ops.cli;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Project;
import io.starwright.ops.report.TextTable;
import io.starwright.warehouse.audit.Explanation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Tell the story of one member or fact, down to file and line.",
    footer = {
      "",
      "Examples:",
      "  starwright explain customer C1042",
      "  starwright explain fact_sales 9001 2",
      "  starwright explain clicks clicks-03.csv 42"
    })
final class ExplainCommand extends ProjectCommand {

  @Parameters(index = "0", paramLabel = "TABLE", description = "A dimension or fact.")
  String name = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "KEY",
      description = "Each part of the key. For a fact with no key: its file and line.")
  List<String> key = new ArrayList<>();

  ExplainCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return false;
  }

  @Override
  int call(Project project) {
    Set<String> tables = tables(project, List.of(name));
    Optional<Dimension> dimension =
        project.dimensions().stream()
            .filter(candidate -> tables.contains(candidate.table()))
            .findFirst();
    Optional<Fact> fact =
        project.facts().stream()
            .filter(candidate -> tables.contains(candidate.table()))
            .findFirst();
    Explanation explanation =
        reading(
            project,
            warehouse ->
                dimension.isPresent()
                    ? warehouse.requireLedger().explain(dimension.get(), key)
                    : warehouse
                        .requireLedger()
                        .explain(
                            fact.orElseThrow(() ->
                                wrongCall(
                                    "The rows of an aggregate or a bridge have no story. Name a"
                                        + " dimension or fact.")),
                            key));
    terminal.print(
        explanation.sections().stream()
            .map(section -> section.title() + "\n\n" + TextTable.of(section.listing()).indent(2))
            .collect(joining("\n"))
            .stripTrailing());
    return Cli.DONE;
  }
}
