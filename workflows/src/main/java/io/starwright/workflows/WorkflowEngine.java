package io.starwright.workflows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.routes.ActiveLoad;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Path;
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
import org.flowable.engine.impl.cfg.StandaloneProcessEngineConfiguration;
import org.flowable.engine.runtime.ProcessInstance;
import org.flowable.task.api.Task;
import org.h2.jdbcx.JdbcConnectionPool;

/** Flowable, on its H2 store in the project's state folder. */
final class WorkflowEngine implements AutoCloseable {

  static final String FOLDER = "workflows";
  private static final String PROCESS = "starwright_load";

  private final JdbcConnectionPool store;
  private final ProcessEngine engine;
  private final RouteCaller caller;

  WorkflowEngine(Path stateFolder, Flow flow, RouteCaller caller) {
    this.caller = caller;
    Path folder = stateFolder.resolve(FOLDER);
    if (folder.toString().contains(";")) {
      throw new LoadFailure(
          "The project's path has a semicolon, which the workflow store cannot work with. Rename"
              + " the folder.");
    }
    // The mark is written last, so a store whose creation was cut short is made again.
    Path mark = folder.resolve("deployed");
    List<String> deployed = Disk.lines(mark);
    if (deployed.isEmpty()) {
      Disk.delete(folder);
    }
    // Without WRITE_DELAY=0, H2 loses committed work when the process is killed.
    store =
        JdbcConnectionPool.create(
            "jdbc:h2:file:"
                + folder.resolve("store")
                + ";WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;MAX_COMPACT_TIME=10",
            "",
            "");
    StandaloneProcessEngineConfiguration configuration = new StandaloneProcessEngineConfiguration();
    configuration.setDataSource(store);
    configuration.setDatabaseSchemaUpdate(ProcessEngineConfiguration.DB_SCHEMA_UPDATE_TRUE);
    configuration.setEngineName(folder.toString());
    configuration.setDisableIdmEngine(true);
    configuration.setDisableEventRegistry(true);
    configuration.setCreateDiagramOnDeploy(false);
    configuration.setHistoryLevel(HistoryLevel.AUDIT);
    configuration.setBeans(Map.of("routes", caller));
    try {
      engine = configuration.buildProcessEngine();
      String version = Checksums.of(flow.bpmn());
      if (!deployed.equals(List.of(version))) {
        engine
            .getRepositoryService()
            .createDeployment()
            .name("load")
            .addBytes("load.bpmn20.xml", flow.bpmn().getBytes(UTF_8))
            .disableSchemaValidation()
            .deploy();
        Disk.write(mark, version);
      }
    } catch (RuntimeException e) {
      store.dispose();
      throw e;
    }
  }

  /** Runs a load until it ends or waits for a person. */
  void start(ActiveLoad load) {
    caller.with(
        load,
        () ->
            engine
                .getRuntimeService()
                .startProcessInstanceByKey(PROCESS, String.valueOf(load.load().id())));
  }

  /** Answers the task that a load waits at, and runs the load on. */
  void complete(ActiveLoad load, Decision decision) {
    Task task = task(load.load().id()).orElseThrow();
    caller.with(
        load,
        () ->
            engine
                .getTaskService()
                .complete(task.getId(), Map.of("approved", decision == Decision.APPROVE)));
  }

  /** The name of the user task that a load waits at. */
  Optional<String> taskName(int loadId) {
    return task(loadId).map(Task::getName);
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
    for (ProcessInstance process : engine.getRuntimeService().createProcessInstanceQuery().list()) {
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
    engine.close();
    store.dispose();
  }
}
