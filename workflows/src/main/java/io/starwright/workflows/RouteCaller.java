package io.starwright.workflows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.starwright.routes.ActiveLoad;
import io.starwright.routes.Routes;
import io.starwright.workflows.trace.Trace;
import io.starwright.workflows.trace.Tracer;
import org.flowable.common.engine.api.delegate.event.AbstractFlowableEventListener;
import org.flowable.common.engine.api.delegate.event.FlowableEngineEventType;
import org.flowable.common.engine.api.delegate.event.FlowableEvent;
import org.flowable.engine.delegate.BpmnError;
import org.flowable.engine.delegate.DelegateExecution;
import org.flowable.engine.delegate.event.FlowableActivityEvent;
import org.flowable.engine.delegate.event.FlowableSequenceFlowTakenEvent;
import org.jspecify.annotations.Nullable;

/**
 * What service tasks know as {@code routes}. Process variables hold no data, and a process runs on
 * the thread that starts or answers it, so that is where it finds the load. It also traces the
 * load's way.
 */
public final class RouteCaller extends AbstractFlowableEventListener {
  /** A load, and what it is run with. */
  record Run(ActiveLoad load, Routes routes, Tracer tracer) {}

  @SuppressWarnings("ThreadLocalUsage") // Each engine has its own caller.
  private final ThreadLocal<@Nullable Run> current = new ThreadLocal<>();

  RouteCaller() {}

  /** Lets the process work on a load for as long as an action runs. */
  void with(Run run, Runnable action) {
    current.set(run);
    try {
      action.run();
    } finally {
      current.remove();
    }
  }

  /**
   * Sends the execution's load down a route. A failure is raised as the BPMN error {@code
   * load_failed}.
   */
  public void call(String uri, DelegateExecution execution) {
    Run run = requireNonNull(current.get());
    if (!run.routes().call(uri, run.load())) {
      run.tracer().write(Trace.Event.FAILED, execution.getCurrentActivityId(), "");
      throw new BpmnError("load_failed", uri);
    }
    execution.setTransientVariable("needsApproval", !run.load().questions().isEmpty());
  }

  @Override
  public void onEvent(FlowableEvent event) {
    Run run = current.get();
    if (run == null) {
      return;
    }
    if (event instanceof FlowableSequenceFlowTakenEvent flow) {
      run.tracer().write(Trace.Event.PASSED, flow.getId(), "");
    } else if (event instanceof FlowableActivityEvent activity) {
      boolean starts = event.getType() == FlowableEngineEventType.ACTIVITY_STARTED;
      String type = activity.getActivityType();
      Trace.Event kind =
          !type.endsWith("Task")
              ? Trace.Event.PASSED
              : !starts
                  ? Trace.Event.ENDED
                  : type.equals("userTask") ? Trace.Event.WAITS : Trace.Event.STARTED;
      run.tracer()
          .write(
              kind,
              activity.getActivityId(),
              requireNonNullElse(activity.getActivityName(), activity.getActivityId()));
    }
  }

  @Override
  public boolean isFailOnException() {
    return false;
  }
}
