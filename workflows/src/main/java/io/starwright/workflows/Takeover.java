package io.starwright.workflows;

import io.starwright.config.model.Project;
import io.starwright.routes.ActiveLoad;
import io.starwright.routes.downstream.Occasion;
import io.starwright.routes.files.KeptFiles;
import io.starwright.routes.lineage.RunEvents;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadLog;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.postgres.Turn;
import io.starwright.workflows.trace.Traces;
import java.util.Optional;
import java.util.Set;

/**
 * Finishes the load that another process of the cluster has left. The ledger says how far that had
 * come, whatever its turn says.
 */
public final class Takeover {
  private final Session session;
  private final Project project;
  private final Turn left;
  private final int attempts;
  private final LoadLog loads;

  /** Takes the turn as its last holder has left it, and how many attempts a load may have. */
  public Takeover(Session session, Turn left, int attempts) {
    this.session = session;
    this.project = session.project();
    this.left = left;
    this.attempts = attempts;
    this.loads = session.warehouseAsLeft().loads();
  }

  /**
   * The load as it stands afterwards; empty if there was none. All other work is one transaction,
   * and leaves nothing to finish.
   */
  public Optional<Load> finish() {
    return loads.with(Load.Status.RUNNING).stream()
        .findFirst()
        .or(() -> Optional.ofNullable(left.load()).flatMap(load -> loads.find(load.id())))
        .map(this::finish);
  }

  private Load finish(Load load) {
    new Traces(project).reclaim(load.id());
    return switch (load.status()) {
      case RUNNING ->
          obstacle(load)
              .map(cause -> giveUp(load, cause))
              .orElseGet(() ->
                  new LoadRunner(session)
                      .attemptAgain(
                          load, load.options(), "Taken over from a node that has left. Started")
                      .load());
      case WAITING -> answerAgain(load);
      case PUBLISHED, FAILED -> tell(load);
      case UNDONE -> load;
    };
  }

  private Optional<String> obstacle(Load load) {
    if (left.isCancelled()) {
      return Optional.of("The load was interrupted.");
    }
    if (load.kind() == Load.Kind.ADOPT) {
      return Optional.of(Session.KILLED);
    }
    return left.attempts() < attempts
        ? Optional.empty()
        : Optional.of(
            "The load was cut short "
                + Words.counted(left.attempts(), "time")
                + ", as each node that ran it died, stopped or fell silent. It is not begun again"
                + " by itself, since it may be the cause. See whether the nodes lack memory, and"
                + " then: starwright retry");
  }

  /** Flowable forgets an answer unless the load reaches its end or its next wait. */
  private Load answerAgain(Load load) {
    Turn.Answer answer = left.answer();
    if (answer == null || !session.engine().taskId(load.id()).equals(Optional.of(answer.task()))) {
      return load;
    }
    return obstacle(load)
        .map(cause -> giveUp(load, cause))
        .orElseGet(() ->
            new LoadRunner(session).decide(load.id(), Decision.valueOf(answer.word())).load());
  }

  private Load giveUp(Load load, String cause) {
    loads.fail(load.id(), cause);
    return tell(loads.get(load.id()));
  }

  /**
   * Does what follows the end of a load. Its mail comes after its archive and its SQL hooks, so a
   * load that has been told of has had those.
   */
  private Load tell(Load load) {
    boolean isPublished = load.status() == Load.Status.PUBLISHED;
    boolean isTold = loads.unnotified().stream().noneMatch(other -> other.id() == load.id());
    session.engine().retain(Set.of());
    if (isPublished && !isTold) {
      new KeptFiles(project, session.warehouse()).archive(load.id());
    }
    ActiveLoad ended =
        new ActiveLoad(
            project,
            session.warehouse(),
            load,
            ActiveLoad.Purpose.PUBLISH,
            session.scratch(),
            session.progress(),
            null,
            session::isCancelled);
    session.routes().call("direct:notify", ended);
    session.emit(isPublished ? RunEvents.State.COMPLETE : RunEvents.State.FAIL, project, load.id());
    if (isPublished) {
      Occasion occasion = new Occasion(Occasion.Event.LOAD, load.id());
      (isTold ? Publisher.afterLoad(session, occasion) : Publisher.afterChange(session, occasion))
          .remarks()
          .forEach(session.progress()::notice);
    }
    return load;
  }
}
