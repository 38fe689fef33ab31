package io.starwright.ops.report;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Failures;
import io.starwright.workflows.Planner;
import java.util.ArrayList;
import java.util.List;

/** A plan, for people. */
public final class PlanReport {

  /** How much of a plan is shown. */
  public enum Detail {
    CHANGES,
    WITH_SQL
  }

  private PlanReport() {}

  public static String of(Project project, Planner.Plan plan, Detail detail) {
    List<String> paragraphs = new ArrayList<>();
    paragraphs.add(TextReport.section("Tables", plan.tableChanges()));
    for (Planner.Sample sample : plan.samples()) {
      paragraphs.add(
          TextReport.section(
              sample.table()
                  + ": "
                  + TextReport.effect(sample.count(), sample.rows())
                  + (sample.rows() > sample.listing().rows().size() ? ", such as" : ""),
              List.of(TextTable.of(sample.listing()))));
    }
    paragraphs.addAll(TextReport.findings(plan.findings()));
    paragraphs.add(TextReport.section("An operator would be asked about", plan.questions()));
    String which = "A load of " + project.name() + " as of " + project.format(plan.load().asOf());
    Throwable failure = plan.failure();
    paragraphs.addAll(
        failure == null
            ? List.of(
                which + " would do this. Nothing has changed.", TextReport.counts(plan.findings()))
            : List.of(which + " would fail. Nothing has changed.", Failures.describe(failure)));
    String changes = TextReport.join(paragraphs);
    if (detail == Detail.CHANGES) {
      return changes;
    }
    return plan.steps().stream()
            .map(step ->
                "-- step: "
                    + step.name()
                    + "\n\n"
                    + step.statements().stream()
                        .map(statement -> statement + ";\n\n")
                        .collect(joining()))
            .collect(joining())
        + changes.lines().map(line -> ("-- " + line).stripTrailing()).collect(joining("\n"));
  }
}
