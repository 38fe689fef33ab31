package io.starwright.workflows;

import io.starwright.routes.mail.Notices;
import java.util.function.BiConsumer;
import org.flowable.engine.delegate.DelegateExecution;

/** What the timers of a task know as {@code chaser}. */
public final class Chaser {
  private BiConsumer<String, Notices.Occasion> listener = (task, occasion) -> {};

  Chaser() {}

  /** Names who is told of the timers that fire from now on, with the id of each one's task. */
  void tell(BiConsumer<String, Notices.Occasion> listener) {
    this.listener = listener;
  }

  public void remind(DelegateExecution execution) {
    listener.accept(execution.getProcessInstanceBusinessKey(), Notices.Occasion.REMINDER);
  }

  public void escalate(DelegateExecution execution) {
    execution.setVariable(TaskBoard.ESCALATED, true);
    listener.accept(execution.getProcessInstanceBusinessKey(), Notices.Occasion.ESCALATION);
  }
}
