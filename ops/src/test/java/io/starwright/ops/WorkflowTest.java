package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.workflows.Flow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A project's own BPMN file, not the code, decides what a load does. */
@OnEveryWarehouse
class WorkflowTest {
  private static final String TO_PUBLISH = "sourceRef=\"totals_checked\" targetRef=\"publish\"/>";
  private static final Path MANUAL = Path.of("../docs/workflows.md");

  @TempDir Path folder;

  private Sandbox project(String bpmn, String routes) {
    return Sandbox.retail(folder, "workflow: { bpmn: load.bpmn, routes: [routes.yaml] }")
        .file("load.bpmn", bpmn)
        .file("routes.yaml", routes);
  }

  private static String withStepBeforePublish(String element) {
    String bpmn = Flow.standardBpmn();
    assertThat(bpmn).containsOnlyOnce(TO_PUBLISH);
    return bpmn.replace(
        TO_PUBLISH,
        "sourceRef=\"totals_checked\" targetRef=\"added\"/>"
            + element
            + "<sequenceFlow id=\"added_to_publish\" sourceRef=\"added\" targetRef=\"publish\"/>");
  }

  private static String calling(String route) {
    return withStepBeforePublish(
        "<serviceTask id=\"added\" flowable:expression=\"${routes.call('"
            + route
            + "', execution)}\"/>");
  }

  @Test
  void theManualsExampleWorks() throws IOException {
    List<String> blocks =
        Pattern.compile("(?s)```\\w*\n(.*?)```")
            .matcher(Files.readString(MANUAL))
            .results()
            .map(block -> block.group(1))
            .toList();
    String standard = new Sandbox(folder).plainCall("workflow").out();
    assertThat(standard).containsOnlyOnce(blocks.get(1).strip());
    Sandbox project =
        Sandbox.retail(folder, blocks.get(0))
            .file("load.bpmn", standard.replace(blocks.get(1).strip(), blocks.get(2)))
            .file("routes.yaml", blocks.get(3));

    project.expect(0, "check");
    project.run("2024-01-02");

    assertThat(folder.resolve("ready/load-1.txt"))
        .content()
        .isEqualTo("retail is loaded as of 2024-01-02T00:00:00Z");
  }

  @Test
  void anAddedServiceTaskCanFailTheLoad() {
    Sandbox project =
        project(
            calling("direct:quota"),
            """
            - route:
                id: notify
                from:
                  uri: direct:quota
                  steps:
                    - throwException: { exceptionType: java.lang.IllegalStateException, message: "load ${header.loadId} is over the quota" }
            """);

    assertThat(project.expect(1, "run")).contains("load 1 is over the quota");
    assertThat(project.newMail()).singleElement().asString().contains("over the quota");

    project.model(Sandbox.RETAIL).expect(0, "run");
    assertThat(project.query("select load_id from fact_sales")).containsExactly("2");
  }

  @Test
  void anAddedUserTaskMakesTheLoadWait() {
    Sandbox project =
        project(withStepBeforePublish("<userTask id=\"added\" name=\"Sign the day off\"/>"), "[]");

    project.expect(3, "run");
    assertThat(project.expect(0, "tasks")).contains("Sign the day off");
    project.expect(0, "tasks", "approve");

    assertThat(project.query("select amount from fact_sales")).containsExactly("10.00");
  }

  @Test
  void anAbortAtAnAddedUserTaskPublishesNothing() {
    Sandbox project =
        project(
            withStepBeforePublish("<userTask id=\"added\" name=\"Sign the day off\"/>")
                .replace(
                    "targetRef=\"added\"/>",
                    "targetRef=\"first\"/><userTask id=\"first\"/><sequenceFlow"
                        + " id=\"first_to_added\" sourceRef=\"first\" targetRef=\"added\"/>"),
            "[]");
    project.expect(3, "run");
    project.expect(0, "tasks", "abort");

    assertThat(project.query("select status from etl.loads")).containsExactly("failed");
  }

  @Test
  void aFlowThatNeverPublishesFailsTheLoad() {
    Sandbox project =
        project(
            Flow.standardBpmn()
                .replace("direct:publish", "direct:prepare")
                .replace("direct:finish", "direct:prepare"),
            "[]");

    assertThat(project.expect(1, "run")).contains("ended without publishing");
  }

  @Test
  void namesWhatIsWrongWithTheFiles() {
    assertThat(project(calling("direct:nowhere"), "[]").expect(1, "run"))
        .contains("calls direct:nowhere, and no route starts there");
    assertThat(project("<definitions", "[]").expect(2, "check"))
        .contains("load.bpmn is not a valid load process");
    assertThat(project(withStepBeforePublish("<receiveTask id=\"added\"/>"), "[]").expect(2, "run"))
        .contains("can wait only at a user task");
    assertThat(
            project(
                    withStepBeforePublish(
                        "<userTask id=\"added\"/><boundaryEvent id=\"late\""
                            + " attachedToRef=\"added\"><timerEventDefinition><timeDuration>PT4H</timeDuration></timerEventDefinition></boundaryEvent>"),
                    "[]")
                .expect(2, "check"))
        .contains("not at 'late'");
    assertThat(
            project(
                    Flow.standardBpmn()
                        .replace(
                            "sourceRef=\"finish\" targetRef=\"notify\"/>",
                            "sourceRef=\"finish\" targetRef=\"sign\"/><userTask"
                                + " id=\"sign\"/><sequenceFlow id=\"signed\" sourceRef=\"sign\""
                                + " targetRef=\"notify\"/>"),
                    "[]")
                .expect(2, "check"))
        .contains("cannot wait at 'sign'");
    assertThat(project(Flow.standardBpmn(), "- rout: {}").expect(2, "check"))
        .contains("routes.yaml does not hold valid Camel routes");
    assertThat(
            project(
                    Flow.standardBpmn(),
                    "- route: { from: { uri: 'direct:a', steps: [{ to: 'nosuch:b' }] } }")
                .expect(2, "run"))
        .contains("routes.yaml cannot start", "nosuch");
  }
}
