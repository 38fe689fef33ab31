package io.starwright.workflows;

import io.starwright.warehouse.postgres.Turn;
import java.util.HashSet;
import java.util.Set;

/**
 * How a command that is typed in a cluster gets its turn. It works in its own process, on whichever
 * machine that is.
 */
final class CommandTurn {
  private CommandTurn() {}

  /**
   * Returns once the command has the turn, or needs none.
   *
   * @throws LoadInTheWay if it is not to wait
   */
  static void await(
      Membership membership, Session.Request request, String command, Session.Manner manner) {
    if (manner != Session.Manner.VISITING) {
      membership.clearIfUnattended(request.project());
    } else if (!membership.nodes().isEmpty()) {
      return;
    }
    Set<String> told = new HashSet<>();
    membership.awaitTurn(
        request.project(),
        new Turn.Claim("starwright " + command, request.by(), manner == Session.Manner.EXCLUSIVE),
        other -> {
          if (manner == Session.Manner.VISITING
              && (other.isAbandoned() || other.claim().isLong())) {
            // To look at a cluster that is down must not cost it the load that it would finish.
            throw LoadInTheWay.running(
                other.describe()
                    + (other.isAbandoned() ? ", which the next node to start will finish," : ""));
          }
          if (other.load() != null && told.add(other.describe())) {
            request.progress().notice("Waiting for " + other.describe() + " to end.");
          }
          membership.clearIfUnattended(request.project());
        });
  }
}
