package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.OperatorJson;
import io.starwright.ops.report.OperatorReport;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.overview.Slice;
import io.starwright.workflows.Decision;
import io.starwright.workflows.OpenTask;
import io.starwright.workflows.TaskBoard;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "List what needs a person, answer a load that waits, or share the work out.",
    footer = {
      "",
      "Examples:",
      "  starwright tasks",
      "  starwright tasks approve 7",
      "  starwright tasks abort 7",
      "  starwright tasks claim missing-customer",
      "  starwright tasks assign missing-customer anna",
      "  starwright tasks comment load-7 \"asked the shop\""
    })
final class TasksCommand extends LoadCommand {
  enum Verb {
    APPROVE,
    ABORT,
    CLAIM,
    RELEASE,
    ASSIGN,
    COMMENT
  }

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description =
          "approve or abort a load; claim, release, assign or comment on a task. Default: list.")
  @Nullable Verb verb;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "LOAD|TASK",
      description = "The load (default: the one that waits), or the task.")
  String subject = "";

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "PERSON|TEXT",
      description = "Who is to have the task, or the comment.")
  String argument = "";

  TasksCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    if (verb == Verb.APPROVE || verb == Verb.ABORT) {
      return answer(project, verb == Verb.APPROVE ? Decision.APPROVE : Decision.ABORT);
    }
    Verb action = verb;
    if (action != null && subject.isEmpty()) {
      throw wrongCall("Name the task, as 'starwright tasks' lists it.");
    }
    return visiting(
        project,
        office -> {
          TaskBoard board = office.tasks();
          List<OpenTask> tasks =
              action == null
                  ? board.open()
                  : List.of(
                      board.act(subject, action.name().toLowerCase(Locale.ROOT), argument, user()));
          Optional<Load> waiting =
              office
                  .overview(overview -> overview.loads(Load.Status.WAITING, Slice.first(1, "")))
                  .items()
                  .stream()
                  .map(LoadSummary::load)
                  .findFirst();
          return show(
              () -> OperatorJson.ofTasks(tasks, waiting),
              () -> OperatorReport.ofTasks(project, tasks, waiting));
        });
  }

  private int answer(Project project, Decision decision) {
    if (!subject.matches("|(load-)?\\d{1,9}")) {
      throw wrongCall("'" + subject + "' is not the id of a load.");
    }
    Integer loadId = subject.isEmpty() ? null : Integer.valueOf(subject.replace("load-", ""));
    int status = load(project, runner -> runner.decide(loadId, decision));
    return decision == Decision.ABORT ? Cli.DONE : status;
  }
}
