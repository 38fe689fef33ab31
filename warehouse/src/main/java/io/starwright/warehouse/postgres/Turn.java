package io.starwright.warehouse.postgres;

import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.LoadSummary;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one piece of work that a cluster is doing on its project, with all that a successor needs to
 * finish it.
 *
 * @param lease of the process that does it
 * @param isAbandoned whether that lease has ended
 * @param load the one that it has begun or taken up
 * @param answer what an operator has said to a load that waited
 * @param attempts how many processes have had it, this one included
 */
public record Turn(
    int lease,
    boolean isAbandoned,
    Claim claim,
    Instant since,
    @Nullable Load load,
    @Nullable Answer answer,
    int attempts,
    boolean isCancelled) {

  /**
   * What a turn is wanted for.
   *
   * @param isLong whether it is a load or the like, beside which another is refused and does not
   *     wait
   */
  public record Claim(String title, String by, boolean isLong) {}

  /** It holds for one user task, and not for the next at which the same load waits. */
  public record Answer(String task, String word) {}

  public Optional<LoadSummary> running() {
    return Optional.ofNullable(load)
        .map(begun -> new LoadSummary(begun, claim.by(), since, null, attempts, 0, 0, 0));
  }

  public String describe() {
    return (load == null ? claim.title() : "load " + load.id())
        + " (started by "
        + claim.by()
        + ")";
  }
}
