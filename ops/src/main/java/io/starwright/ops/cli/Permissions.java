package io.starwright.ops.cli;

import io.starwright.warehouse.ledger.LoadOptions;
import java.util.EnumSet;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options that lift a guard for one load. */
final class Permissions {

  @Option(
      names = "--allow-deletes",
      description = "Let this load delete more than max_deletes allows, or take an empty extract.")
  boolean deletes;

  @Option(
      names = "--allow-data-loss",
      description = "Let this load drop or narrow stored data to follow the model.")
  boolean dataLoss;

  Set<LoadOptions.Permission> granted() {
    Set<LoadOptions.Permission> granted = EnumSet.noneOf(LoadOptions.Permission.class);
    if (deletes) {
      granted.add(LoadOptions.Permission.MASS_DELETES);
    }
    if (dataLoss) {
      granted.add(LoadOptions.Permission.DATA_LOSS);
    }
    return granted;
  }
}
