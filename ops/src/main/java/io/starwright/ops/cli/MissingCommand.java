package io.starwright.ops.cli;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.ops.report.OperatorJson;
import io.starwright.ops.report.OperatorReport;
import io.starwright.routes.csv.DecisionSheet;
import io.starwright.warehouse.decision.MemberRuling;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.MissingKey;
import io.starwright.warehouse.overview.Slice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List the members that facts lack, or decide about them.",
    footer = {
      "",
      "Examples:",
      "  starwright missing customer",
      "  starwright missing customer fill C17 --set name=Ada --reason \"by phone\"",
      "  starwright missing customer map C1O --to C10",
      "  starwright missing customer accept STOCK TEST",
      "  starwright missing customer wait C18 --until 2024-04-01",
      "  starwright missing customer download > keys.csv",
      "  starwright missing customer upload keys.csv"
    })
final class MissingCommand extends DecidingCommand {
  enum Verb {
    FILL,
    MAP,
    ACCEPT,
    WAIT,
    DOWNLOAD,
    UPLOAD
  }

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "DIMENSION",
      description = "The dimension. Default: list those that lack members.")
  @Nullable String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "fill, map, accept, wait, download or upload. Default: list the keys.")
  @Nullable Verb verb;

  @Parameters(
      index = "2..*",
      paramLabel = "KEY|FILE",
      description = "The keys, as the list shows them; or the file to upload.")
  List<String> subjects = new ArrayList<>();

  @Option(names = "--set", paramLabel = "COLUMN=VALUE", description = "For fill: an attribute.")
  Map<String, String> attributes = new LinkedHashMap<>();

  @Option(names = "--to", paramLabel = "KEY", description = "For map: the member that is meant.")
  String member = "";

  @Option(
      names = "--until",
      paramLabel = "DAY",
      description = "For wait: the day on which it needs a person again. Default: in a week.")
  String until = "";

  MissingCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    if (name == null) {
      return listBacklog(project, Backlog.Kind.MISSING, "No member is missing.");
    }
    Dimension dimension = dimension(project, name);
    if (verb == null) {
      Slice.Of<MissingKey> keys =
          looking(project, overview -> overview.missing(dimension.name(), null, slice()));
      return show(
          () -> OperatorJson.of(keys, OperatorJson::of),
          () -> OperatorReport.ofMissing(project, keys));
    }
    if (verb == Verb.DOWNLOAD) {
      terminal
          .out()
          .print(
              DecisionSheet.write(
                  project,
                  dimension,
                  looking(
                          project,
                          overview -> overview.missing(dimension.name(), null, Slice.all(search)))
                      .items()));
      return Cli.DONE;
    }
    if (subjects.isEmpty() || (verb == Verb.UPLOAD && subjects.size() > 1)) {
      throw wrongCall(
          verb == Verb.UPLOAD ? "Name one file to upload." : "Name the keys to decide about.");
    }
    if (verb == Verb.UPLOAD) {
      DecisionSheet.Filled sheet =
          DecisionSheet.read(
              project, dimension, subjects.get(0), terminal.directory().resolve(subjects.get(0)));
      return decide(
          project, settling -> settling.members(dimension, sheet.rulings(), sheet.spelling()));
    }
    if (verb == Verb.MAP && member.isBlank()) {
      throw wrongCall("Name the member that is meant, with --to.");
    }
    MemberRuling.Choice choice =
        MemberRuling.Choice.of(verb.name(), attributes, member, until, project.timezone());
    return decide(project, settling -> settling.members(dimension, subjects, choice));
  }
}
