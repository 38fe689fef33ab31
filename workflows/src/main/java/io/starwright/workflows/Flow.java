package io.starwright.workflows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Project;
import io.starwright.config.reading.InvalidProjectException;
import io.starwright.routes.Routes;
import io.starwright.routes.files.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.flowable.bpmn.converter.BpmnXMLConverter;
import org.flowable.bpmn.model.BpmnModel;
import org.flowable.bpmn.model.ErrorEventDefinition;
import org.flowable.bpmn.model.Event;
import org.flowable.bpmn.model.FlowElement;
import org.flowable.bpmn.model.FlowNode;
import org.flowable.bpmn.model.IntermediateCatchEvent;
import org.flowable.bpmn.model.MessageEventDefinition;
import org.flowable.bpmn.model.ReceiveTask;
import org.flowable.bpmn.model.SequenceFlow;
import org.flowable.bpmn.model.ServiceTask;
import org.flowable.bpmn.model.TimerEventDefinition;
import org.flowable.bpmn.model.UserTask;
import org.flowable.common.engine.impl.util.io.BytesStreamSource;
import org.flowable.validation.ProcessValidatorFactory;

/**
 * The process that a load follows.
 *
 * @param bpmn defines the process {@code starwright_load}
 * @param routes the YAML of any routes that it calls beside the built-in ones, by file name
 */
public record Flow(String bpmn, Map<String, String> routes) {
  static {
    XmlParsers.preferJavasOwn();
  }

  static final String PROCESS = "starwright_load";

  public static String standardBpmn() {
    return resource("load.bpmn20.xml");
  }

  static String resource(String name) {
    try (InputStream in = requireNonNull(Flow.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A project's own process and routes, or else the standard ones.
   *
   * @throws InvalidProjectException if a file cannot be read, or the process is not valid
   */
  public static Flow of(Project project) {
    Map<String, String> routes = new LinkedHashMap<>();
    project
        .operations()
        .routes()
        .forEach(file -> routes.put(project.folder().relativize(file).toString(), textOf(file)));
    Path own = project.operations().workflow();
    return new Flow(own == null ? standardBpmn() : Validation.validated(own, textOf(own)), routes);
  }

  private static String textOf(Path file) {
    try {
      return Files.readString(file).replaceFirst("^\uFEFF", "");
    } catch (CharacterCodingException e) {
      throw new InvalidProjectException(
          file + " is not UTF-8 text. Save it with the encoding UTF-8.");
    } catch (IOException e) {
      throw new InvalidProjectException("The workflow cannot be read: " + Failures.describe(e));
    }
  }

  /** Fails unless its routes can be read too. */
  public void check() {
    Routes.check(routes);
  }

  /** A class apart, so that the standard process does not pay for loading the validator. */
  private static final class Validation {
    static String validated(Path file, String bpmn) {
      List<String> problems = new ArrayList<>();
      try {
        BpmnModel model =
            new BpmnXMLConverter()
                .convertToBpmnModel(new BytesStreamSource(bpmn.getBytes(UTF_8)), true, true);
        if (model.getProcessById(PROCESS) == null) {
          problems.add("it has no process with the id " + PROCESS);
        }
        new ProcessValidatorFactory()
            .createDefaultProcessValidator().validate(model).stream()
                .filter(error -> !error.isWarning())
                .forEach(error ->
                    problems.add(
                        "line " + error.getXmlLineNumber() + ": " + error.getDefaultDescription()));
        // A load lives in the memory of the command that runs it, so only a person's answer can
        // take it up again.
        model.getProcesses().stream()
            .flatMap(process -> process.findFlowElementsOfType(FlowNode.class, true).stream())
            .filter(node ->
                node.isAsynchronous()
                    || node.isAsynchronousLeave()
                    || (node instanceof Event event
                        && event.getEventDefinitions().stream()
                            .anyMatch(kind ->
                                kind instanceof TimerEventDefinition
                                    || kind instanceof MessageEventDefinition))
                    || node instanceof IntermediateCatchEvent
                    || node instanceof ReceiveTask)
            .forEach(node ->
                problems.add(
                    "line "
                        + node.getXmlRowNumber()
                        + ": a load can wait only at a user task, not at '"
                        + node.getId()
                        + "'"));
        model.getProcesses().stream()
            .flatMap(process -> process.findFlowElementsOfType(ServiceTask.class, true).stream())
            .filter(task ->
                String.valueOf(task.getImplementation())
                    .matches("(?s).*direct:(publish|discard)['\"].*"))
            .flatMap(task -> after(task).stream())
            .filter(UserTask.class::isInstance)
            .distinct()
            .forEach(task ->
                problems.add(
                    "line "
                        + task.getXmlRowNumber()
                        + ": a load cannot wait at '"
                        + task.getId()
                        + "', when it is already published or discarded"));
      } catch (RuntimeException e) {
        problems.add(String.valueOf(e.getMessage()));
      }
      if (!problems.isEmpty()) {
        throw new InvalidProjectException(
            file.getFileName()
                + " is not a valid load process:\n  "
                + String.join("\n  ", problems));
      }
      return bpmn;
    }

    /** All that can follow a step which has gone well. */
    private static Set<FlowNode> after(FlowNode step) {
      Set<FlowNode> reached = new LinkedHashSet<>();
      for (Deque<FlowNode> open = new ArrayDeque<>(List.of(step)); !open.isEmpty(); ) {
        FlowNode node = open.remove();
        Stream.concat(
                node.getOutgoingFlows().stream().map(SequenceFlow::getTargetFlowElement),
                node.getOutgoingFlows().isEmpty()
                        && !(node instanceof Event end
                            && end.getEventDefinitions().stream()
                                .anyMatch(ErrorEventDefinition.class::isInstance))
                    ? Stream.ofNullable(node.getSubProcess())
                    : Stream.<FlowElement>empty())
            .filter(FlowNode.class::isInstance)
            .map(FlowNode.class::cast)
            .filter(reached::add)
            .forEach(open::add);
      }
      return reached;
    }
  }
}
