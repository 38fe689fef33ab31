package io.starwright.workflows.server;

import io.starwright.routes.files.Failures;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.postgres.Turn;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.Membership;
import io.starwright.workflows.Session;
import io.starwright.workflows.Takeover;
import java.util.function.Consumer;
import java.util.function.Function;

/** Has a node do each job in a turn of its own, and finish the turns that others have left. */
record TurnTaking(Station station, Membership membership, Consumer<String> notices) {

  <T> T run(Job<?> job, Session.Request request, Function<Session, T> work) {
    membership.awaitTurn(
        request.project(),
        new Turn.Claim(job.title(), job.by(), job.weight() == Job.Weight.LOAD),
        other -> {
          if (job.isCancelled()) {
            throw new LoadFailure("It was cancelled before it began.");
          }
          // This is the only thread that could.
          if (other.isAbandoned()) {
            takeOver(other);
          }
        });
    return inTurn(job, request, work);
  }

  /**
   * Once the lease has ended, the failure to finish the turn says more than whatever the work has
   * met.
   */
  private <T> T inTurn(Job<?> job, Session.Request request, Function<Session, T> work) {
    try {
      return station.host(job, request, work);
    } finally {
      membership.turns().finish();
    }
  }

  /** Says whether it was this node that got the work. */
  boolean takeOver(Turn left) {
    Job<Load> job = new Job<>(left.claim().title(), left.claim().by(), Job.Weight.LOAD);
    Session.Request request = station.request(job);
    if (!membership.inherit(request.project(), left)) {
      return false;
    }
    notices.accept("Taking over " + left.describe() + " from a process that has left the cluster.");
    try {
      inTurn(
              job,
              request,
              session -> new Takeover(session, left, membership.settings().attempts()).finish())
          .ifPresent(load -> station.report(load, job.by()));
    } catch (RuntimeException e) {
      notices.accept("It could not be finished: " + Failures.describe(e));
    }
    return true;
  }
}
