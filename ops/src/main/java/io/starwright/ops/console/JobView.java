package io.starwright.ops.console;

import io.javalin.http.HttpStatus;
import io.starwright.config.model.Project;
import io.starwright.ops.report.OperatorJson;
import io.starwright.ops.report.OperatorReport;
import io.starwright.ops.report.PlanReport;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.decision.Receipt;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.workflows.LoadResult;
import io.starwright.workflows.Planner;
import io.starwright.workflows.Undoing;
import io.starwright.workflows.server.Job;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What is told of a job at one moment. It is plain data, so another node of a cluster can tell it
 * too.
 *
 * @param node the one that has the job; 0 without a cluster
 * @param outcome what has been done, if a sentence or two say it all
 * @param report a plan, or why the job has failed
 */
public record JobView(
    int node,
    String title,
    Job.State state,
    HttpStatus status,
    @Nullable Integer loadId,
    @Nullable String outcome,
    @Nullable String report,
    ObjectNode json) {

  static JobView of(Project project, int node, Job<?> job) {
    // A job that ends meanwhile must not be half of each.
    while (true) {
      Job.State state = job.state();
      Object result = job.result().orElse(null);
      JobView view =
          new JobView(
              node,
              job.title(),
              state,
              job.failure()
                  .map(Refusal::statusOf)
                  .orElse(job.isOver() ? HttpStatus.OK : HttpStatus.ACCEPTED),
              result instanceof LoadResult load
                  ? Integer.valueOf(load.load().id())
                  : job.load().map(LoadSummary::id).orElse(null),
              outcomeOf(result),
              result instanceof Planner.Plan plan
                  ? PlanReport.of(project, plan, PlanReport.Detail.CHANGES)
                  : job.failure().map(Failures::describe).orElse(null),
              OperatorJson.of(job));
      if (state == job.state()) {
        return view;
      }
    }
  }

  private static @Nullable String outcomeOf(@Nullable Object result) {
    if (result instanceof Undoing.Undone undone) {
      return ("Load "
              + undone.load().load().id()
              + " is undone.\n"
              + String.join("\n", undone.reminders()))
          .strip();
    }
    return result instanceof Receipt receipt ? OperatorReport.of(receipt) : null;
  }

  public boolean isOver() {
    return state == Job.State.DONE || state == Job.State.FAILED;
  }

  /** The job of a node that has left the cluster before it began a load. */
  JobView lost() {
    String error =
        "The node that had this job has left the cluster. See whether the work was done before you"
            + " ask for it again.";
    return new JobView(
        node,
        title,
        Job.State.FAILED,
        HttpStatus.SERVICE_UNAVAILABLE,
        null,
        null,
        error,
        json.deepCopy().put("state", Job.State.FAILED.word()).put("error", error));
  }

  /** The same, where its load has ended on another node. */
  JobView finishedBy(Load load) {
    ObjectNode done = json.deepCopy().put("state", Job.State.DONE.word());
    done.putObject("result")
        .put("load_id", load.id())
        .put("status", load.status().word())
        .put("error", load.error());
    return new JobView(node, title, Job.State.DONE, HttpStatus.OK, loadId, null, null, done);
  }
}
