package io.starwright.ops.cli;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.ops.report.MatchReport;
import io.starwright.ops.report.OperatorJson;
import io.starwright.warehouse.decision.PairRuling;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.DoubtfulPair;
import io.starwright.warehouse.overview.Slice;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "List the records that may be one member, or say that two are the same or different.",
    footer = {
      "",
      "Examples:",
      "  starwright matches customer",
      "  starwright matches customer same \"crm, 17\" \"shop, ada\"",
      "  starwright matches customer different C17 C18 --reason \"father and son\""
    })
final class MatchesCommand extends DecidingCommand {

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "DIMENSION",
      description = "Default: list those with doubtful pairs.")
  @Nullable String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "same or different. Default: list the doubtful pairs.")
  @Nullable String verdict;

  @Parameters(
      index = "2..*",
      paramLabel = "RECORD",
      description = "Any two records, by their keys as the list shows them.")
  List<String> records = new ArrayList<>();

  MatchesCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    if (name == null) {
      return listBacklog(project, Backlog.Kind.MATCHES, "No pair of records is in doubt.");
    }
    Dimension dimension =
        project
            .dimension(name)
            .filter(Dimension::isMatched)
            .orElseThrow(() ->
                wrongCall("The model has no dimension '" + name + "' with 'match' or 'sources'."));
    if (verdict == null) {
      Slice.Of<DoubtfulPair> pairs =
          looking(project, overview -> overview.doubts(dimension.name(), slice()));
      return show(() -> OperatorJson.of(pairs, MatchReport::json), () -> MatchReport.text(pairs));
    }
    if (records.size() != 2) {
      throw wrongCall("Name two records. Put quotes around a key of several parts.");
    }
    PairRuling ruling = PairRuling.of(records.get(0), records.get(1), verdict);
    return decide(project, settling -> settling.pair(dimension, ruling));
  }
}
