package io.starwright.workflows;

import static java.util.Objects.requireNonNull;

import io.starwright.routes.ActiveLoad;
import io.starwright.routes.Routes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.flowable.engine.delegate.BpmnError;
import org.flowable.engine.delegate.DelegateExecution;

/**
 * What service tasks know as {@code routes}. Process variables hold no data, so it finds the load
 * by its id.
 */
public final class RouteCaller {

  private final Supplier<Routes> routes;
  private final Map<String, ActiveLoad> loads = new ConcurrentHashMap<>();

  RouteCaller(Supplier<Routes> routes) {
    this.routes = routes;
  }

  /** Lets the process work on a load for as long as an action runs. */
  void with(ActiveLoad load, Runnable action) {
    String key = String.valueOf(load.load().id());
    loads.put(key, load);
    try {
      action.run();
    } finally {
      loads.remove(key);
    }
  }

  /**
   * Sends the execution's load down a route. A failure is raised as the BPMN error {@code
   * load_failed}.
   */
  public void call(String uri, DelegateExecution execution) {
    ActiveLoad load = requireNonNull(loads.get(execution.getProcessInstanceBusinessKey()));
    if (!routes.get().call(uri, load)) {
      throw new BpmnError("load_failed", uri);
    }
    execution.setTransientVariable("needsApproval", !load.questions().isEmpty());
  }
}
