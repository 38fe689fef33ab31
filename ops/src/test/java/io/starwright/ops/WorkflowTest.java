package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.ActiveLoad;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.Flow;
import java.nio.file.Path;
import java.util.List;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The BPMN file, not the code, decides what a load does. */
class WorkflowTest {

  private static final String TO_PUBLISH = "sourceRef=\"totals_checked\" targetRef=\"publish\"/>";

  @TempDir Path folder;

  private static String withStepBeforePublish(String element) {
    String bpmn = Flow.standard().bpmn();
    assertThat(bpmn).containsOnlyOnce(TO_PUBLISH);
    return bpmn.replace(
        TO_PUBLISH,
        "sourceRef=\"totals_checked\" targetRef=\"added\"/>"
            + element
            + "<sequenceFlow id=\"added_to_publish\" sourceRef=\"added\" targetRef=\"publish\"/>");
  }

  @Test
  void anAddedServiceTaskCallsItsRouteAndCanFailTheLoad() {
    Sandbox project = Sandbox.retail(folder, "");
    project.flow =
        new Flow(
            withStepBeforePublish(
                "<serviceTask id=\"added\" flowable:expression=\"${routes.call('direct:quota',"
                    + " execution)}\"/>"),
            List.of(
                new RouteBuilder() {
                  @Override
                  public void configure() {
                    from("direct:quota")
                        .process(
                            exchange -> {
                              throw new LoadFailure(
                                  exchange
                                          .getIn()
                                          .getBody(ActiveLoad.class)
                                          .findings()
                                          .tally("fact_sales")
                                          .get(Count.ADDED)
                                      + " sale is too few");
                            });
                  }
                }));
    assertThat(project.expect(1, "run")).contains("1 sale is too few");
    assertThat(project.newMail()).singleElement().asString().contains("1 sale is too few");

    project.flow = Flow.standard();
    project.expect(0, "run");
    assertThat(project.query("select load_id from fact_sales")).containsExactly("2");
  }

  @Test
  void anAddedUserTaskMakesTheLoadWait() {
    Sandbox project = Sandbox.retail(folder, "");
    project.flow =
        new Flow(
            withStepBeforePublish("<userTask id=\"added\" name=\"Sign the day off\"/>"), List.of());
    project.expect(3, "run");
    assertThat(project.expect(0, "tasks")).contains("Sign the day off");
    project.expect(0, "tasks", "approve");
    assertThat(project.query("select amount from fact_sales")).containsExactly("10.00");
  }

  @Test
  void aFlowThatNeverPublishesFailsTheLoad() {
    Sandbox project = Sandbox.retail(folder, "");
    project.flow =
        new Flow(
            Flow.standard()
                .bpmn()
                .replace("direct:publish", "direct:prepare")
                .replace("direct:finish", "direct:prepare"),
            List.of());
    assertThat(project.expect(1, "run")).contains("ended without publishing");
  }
}
