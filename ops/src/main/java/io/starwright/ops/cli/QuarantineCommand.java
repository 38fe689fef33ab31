package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.OperatorJson;
import io.starwright.ops.report.OperatorReport;
import io.starwright.warehouse.decision.RowRuling;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.QuarantinedRow;
import io.starwright.warehouse.overview.Slice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List the rows in quarantine, or correct, replay or discard them.",
    footer = {
      "",
      "Examples:",
      "  starwright quarantine sales",
      "  starwright quarantine sales correct 3-2-17 --set qty=2",
      "  starwright quarantine sales discard 3-2-18 3-2-19 --reason \"test sales\""
    })
final class QuarantineCommand extends DecidingCommand {
  enum Verb {
    CORRECT,
    REPLAY,
    APPROVE,
    DISCARD
  }

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "TABLE",
      description = "A dimension or fact. Default: list those with rows in quarantine.")
  @Nullable String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "correct, replay, approve (a new member) or discard. Default: list the rows.")
  @Nullable Verb verb;

  @Parameters(
      index = "2..*",
      paramLabel = "ENTRY",
      description = "The rows, as the list names them.")
  List<String> entries = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "COLUMN=VALUE",
      description = "For correct: a value in place of the row's own.")
  Map<String, String> values = new LinkedHashMap<>();

  QuarantineCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    if (name == null) {
      return listBacklog(project, Backlog.Kind.QUARANTINE, "No row is in quarantine.");
    }
    Set<String> tables = tables(project, List.of(name));
    if (tables.size() > 1) {
      throw wrongCall(
          "Say which table is meant: " + String.join(" or ", new TreeSet<>(tables)) + ".");
    }
    String table = tables.iterator().next();
    if (verb == null) {
      Slice.Of<QuarantinedRow> rows =
          looking(project, overview -> overview.quarantine(table, slice()));
      return show(
          () -> OperatorJson.of(rows, OperatorJson::of), () -> OperatorReport.ofQuarantine(rows));
    }
    if (entries.isEmpty() || values.isEmpty() == (verb == Verb.CORRECT)) {
      throw wrongCall(
          entries.isEmpty()
              ? "Name the rows to decide about."
              : "--set goes with correct, and correct with --set.");
    }
    RowRuling ruling = RowRuling.of(verb.name().toLowerCase(Locale.ROOT), values);
    return decide(project, settling -> settling.rows(table, entries, ruling));
  }
}
