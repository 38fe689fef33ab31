package io.starwright.workflows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.starwright.warehouse.ledger.Checksums;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.flowable.common.engine.impl.history.HistoryLevel;
import org.flowable.engine.ProcessEngine;
import org.flowable.engine.ProcessEngineConfiguration;
import org.flowable.engine.runtime.ProcessInstance;
import org.flowable.task.api.Task;

/** Flowable, on its {@link WorkflowStore}, and the processes of loads in it. */
final class WorkflowEngine implements AutoCloseable {
  static {
    XmlParsers.preferJavasOwn();
  }

  private final WorkflowStore store;
  private final ProcessEngine engine;
  private final RouteCaller caller = new RouteCaller();
  private final Chaser chaser = new Chaser();

  /** Takes a name that no other engine in this process has. */
  WorkflowEngine(WorkflowStore store, String name) {
    this.store = store;
    EngineConfiguration configuration = new EngineConfiguration();
    configuration.setDataSource(store.source());
    configuration.setDatabaseSchema(store.schema());
    configuration.setDatabaseSchemaUpdate(ProcessEngineConfiguration.DB_SCHEMA_UPDATE_TRUE);
    configuration.setEngineName(name);
    configuration.setDisableIdmEngine(true);
    configuration.setDisableEventRegistry(true);
    configuration.setCreateDiagramOnDeploy(false);
    configuration.setHistoryLevel(HistoryLevel.AUDIT);
    configuration.setBeans(Map.of("routes", caller, "chaser", chaser));
    configuration.setTypedEventListeners(
        Map.of("ACTIVITY_STARTED,ACTIVITY_COMPLETED,SEQUENCEFLOW_TAKEN", List.of(caller)));
    try {
      engine = configuration.buildProcessEngine();
      store.created().run();
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  ProcessEngine services() {
    return engine;
  }

  Chaser chaser() {
    return chaser;
  }

  /** The name under which the newest definition of a process was deployed, if one was. */
  private Optional<String> deployed(String process) {
    return engine
        .getRepositoryService()
        .createProcessDefinitionQuery()
        .processDefinitionKey(process)
        .latestVersion()
        .list()
        .stream()
        .map(definition -> definition.getResourceName())
        .findFirst();
  }

  boolean knows(String process) {
    return deployed(process).isPresent();
  }

  /** Makes some BPMN the definition of a process from now on, unless it is already. */
  synchronized WorkflowEngine deploy(String process, String bpmn) {
    String name = process + "-" + Checksums.of(bpmn) + ".bpmn20.xml";
    if (!deployed(process).equals(Optional.of(name))) {
      engine
          .getRepositoryService()
          .createDeployment()
          .name(process)
          .addBytes(name, bpmn.getBytes(UTF_8))
          .disableSchemaValidation()
          .deploy();
    }
    return this;
  }

  /** Runs a load until it ends or waits for a person. */
  void start(RouteCaller.Run run) {
    caller.with(
        run,
        () ->
            engine
                .getRuntimeService()
                .startProcessInstanceByKey(Flow.PROCESS, String.valueOf(run.load().load().id())));
  }

  /** Answers the task that a load waits at, and runs the load on. */
  void complete(RouteCaller.Run run, Decision decision) {
    Task task = task(run.load().load().id()).orElseThrow();
    if (decision == Decision.ABORT) {
      run.load().abort();
    }
    caller.with(
        run,
        () ->
            engine
                .getTaskService()
                .complete(task.getId(), Map.of("approved", decision == Decision.APPROVE)));
  }

  /** The name of the user task that a load waits at. */
  Optional<String> taskName(int loadId) {
    return task(loadId)
        .map(task -> requireNonNullElse(task.getName(), task.getTaskDefinitionKey()));
  }

  Optional<String> taskId(int loadId) {
    return task(loadId).map(Task::getId);
  }

  private Optional<Task> task(int loadId) {
    return engine
        .getTaskService()
        .createTaskQuery()
        .processInstanceBusinessKey(String.valueOf(loadId))
        .list()
        .stream()
        .findFirst();
  }

  /**
   * Ends the processes of loads that the warehouse does not know as waiting, and returns the loads
   * of the others.
   */
  Set<Integer> retain(Set<Integer> waitingLoads) {
    Set<Integer> retained = new HashSet<>();
    for (ProcessInstance process :
        engine
            .getRuntimeService()
            .createProcessInstanceQuery()
            .processDefinitionKey(Flow.PROCESS)
            .list()) {
      int loadId = Integer.parseInt(process.getBusinessKey());
      if (waitingLoads.contains(loadId)) {
        retained.add(loadId);
      } else {
        engine.getRuntimeService().deleteProcessInstance(process.getId(), "The load has ended.");
      }
    }
    return retained;
  }

  @SuppressWarnings("JavaUtilDate") // Flowable's queries take nothing else.
  void pruneHistory(Duration kept) {
    engine
        .getHistoryService()
        .createHistoricProcessInstanceQuery()
        .finishedBefore(Date.from(Instant.now().minus(kept)))
        .list()
        .forEach(
            process -> engine.getHistoryService().deleteHistoricProcessInstance(process.getId()));
  }

  @Override
  public void close() {
    try (store) {
      engine.close();
    }
  }
}
