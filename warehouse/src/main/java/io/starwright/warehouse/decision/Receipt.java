package io.starwright.warehouse.decision;

import io.starwright.warehouse.ledger.Findings;
import org.jspecify.annotations.Nullable;

/**
 * What has come of some decisions.
 *
 * @param firstId the id of the first of them, and of their batch
 * @param loadId the load that published them; null if no table had to change
 */
public record Receipt(
    long firstId,
    long decisions,
    @Nullable Integer loadId,
    Findings findings,
    boolean isWithdrawal) {

  Receipt publishedBy(int load, Findings found) {
    return new Receipt(firstId, decisions, load, found, isWithdrawal);
  }
}
