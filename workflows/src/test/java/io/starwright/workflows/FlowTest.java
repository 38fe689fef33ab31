package io.starwright.workflows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.flowable.bpmn.converter.BpmnXMLConverter;
import org.flowable.bpmn.model.BpmnModel;
import org.flowable.bpmn.model.FlowNode;
import org.flowable.bpmn.model.GraphicInfo;
import org.flowable.bpmn.model.SequenceFlow;
import org.flowable.common.engine.impl.util.io.BytesStreamSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine skips schema validation to start sooner, so it is done here. */
class FlowTest {

  private BpmnModel model = new BpmnModel();

  private void read(String file) {
    model =
        new BpmnXMLConverter()
            .convertToBpmnModel(
                new BytesStreamSource(Flow.resource(file).getBytes(UTF_8)), true, true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"load.bpmn20.xml", "task.bpmn20.xml"})
  void drawsEveryStep(String file) {
    read(file);
    assertThat(model.getMainProcess().findFlowElementsOfType(FlowNode.class, true))
        .hasSizeGreaterThan(8)
        .allSatisfy(
            node -> assertThat(model.getGraphicInfo(node.getId())).as(node.getId()).isNotNull());
  }

  @ParameterizedTest
  @ValueSource(strings = {"load.bpmn20.xml", "task.bpmn20.xml"})
  void drawsEveryFlowFromItsSourceToItsTarget(String file) {
    read(file);
    assertThat(model.getMainProcess().findFlowElementsOfType(SequenceFlow.class, true))
        .isNotEmpty()
        .allSatisfy(flow -> {
          List<GraphicInfo> points = model.getFlowLocationGraphicInfo(flow.getId());
          assertTouches(points.get(0), flow.getSourceRef());
          assertTouches(points.get(points.size() - 1), flow.getTargetRef());
        });
  }

  private void assertTouches(GraphicInfo point, String node) {
    GraphicInfo shape = model.getGraphicInfo(node);
    assertThat(point.getX()).as(node).isBetween(shape.getX(), shape.getX() + shape.getWidth());
    assertThat(point.getY()).as(node).isBetween(shape.getY(), shape.getY() + shape.getHeight());
  }
}
