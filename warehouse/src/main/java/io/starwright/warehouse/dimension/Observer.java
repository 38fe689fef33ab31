package io.starwright.warehouse.dimension;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.RowRules;
import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.quality.Peers;
import io.starwright.warehouse.sql.Database;
import java.util.List;

/** Takes the rows of a dimension's inputs through validation and screens, into its observations. */
public final class Observer {

  private final Workspace workspace;
  private final Database database;
  private final Dimension dimension;
  private final List<Observations> inputs;
  private final AliasList aliases;
  private final KeyMap keys;
  private final KnownKeys knownKeys;
  private final Outriggers outriggers;

  Observer(
      Workspace workspace,
      Dimension dimension,
      List<Observations> inputs,
      AliasList aliases,
      KeyMap keys,
      KnownKeys knownKeys,
      Outriggers outriggers) {
    this.workspace = workspace;
    this.dimension = dimension;
    this.inputs = inputs;
    this.aliases = aliases;
    this.keys = keys;
    this.knownKeys = knownKeys;
    this.outriggers = outriggers;
    this.database = workspace.database();
  }

  /** Whether the as-of can become the time of an observation, whatever the rows say. */
  public boolean takesTimesFromAsOf() {
    return inputs.stream().anyMatch(input -> input.deletesAtAsOf() || !input.input().isDated());
  }

  public void validate() {
    for (Observations input : inputs) {
      boolean complete = input.input().history() == DimensionInput.History.COMPLETE;
      input
          .intake()
          .validate(complete ? Intake.Waiting.ENDS_WITH_EXTRACT : Intake.Waiting.OUTLIVES_EXTRACTS);
      if (input.deletesAtAsOf()) {
        input.intake().requireKeysInOnePart(List.of());
      } else if (complete) {
        input.intake().requireKeysInOnePart(List.of(Field.CHANGED_AT));
      }
    }
    aliases.intake().ifPresent(intake -> intake.validate(Intake.Waiting.ENDS_WITH_EXTRACT));
  }

  /**
   * Once all dimensions are validated: runs the screens that compare rows, and holds new members.
   */
  public void screen(Peers.Keys members) {
    for (Observations input : inputs) {
      input
          .intake()
          .batch()
          .ifPresent(batch -> {
            input
                .intake()
                .screening()
                .screenGroups(new MemberPeers(database, input, batch, isWholeList(input)), members);
            if (input.input().rules().newMembers() == RowRules.NewMembers.APPROVE) {
              knownKeys.holdNewMembers(batch);
            }
          });
    }
  }

  void observe() {
    for (Observations input : inputs) {
      input.intake().batch().ifPresent(batch -> observe(input, batch));
      input.intake().settle();
    }
  }

  /** Whether an input that usually comes in part has come whole, to find what it has deleted. */
  private static boolean isCompared(Observations input) {
    return input.intake().extract().filter(Extract::isComplete).isPresent()
        && !input.draft().startsEmpty();
  }

  /** Whether the members that an input's extract lacks are deleted now. */
  private boolean isWholeList(Observations input) {
    return input.input().isMain()
        && (isCompared(input) || (input.intake().extract().isPresent() && input.deletesAtAsOf()));
  }

  private void observe(Observations input, Batch batch) {
    boolean isLarge = !keys.table().outnumbers(batch.size());
    if (isLarge) {
      workspace.keepNear(keys.table().draft());
      input.expect(batch);
    }
    ObservationMerge merge = new ObservationMerge(workspace, input, batch, keys);
    Absences absences = new Absences(workspace, dimension, input, batch, merge);
    boolean fresh = input.intake().extract().isPresent();
    if (isCompared(input)) {
      workspace.requireForwardTime(dimension.table() + " is being compared with its whole source");
    }
    boolean isWholeList = isWholeList(input);
    if (isWholeList) {
      absences.dismissUnlistedWaitingRows();
    }
    merge.holdBack();
    outriggers.holdOrphans(input, batch);
    String listed = merge.merge(isLarge);
    if (fresh && input.input().history() == DimensionInput.History.COMPLETE) {
      absences.withdraw(listed);
    }
    if (input.snapshots().isPresent()) {
      absences.deleteAtSnapshots(listed, input.snapshots().get());
    } else if (isWholeList) {
      absences.deleteAtAsOf(listed);
    } else if (input.input().isMain()) {
      input.intake().deletedKeys().ifPresent(absences::deleteKeys);
    }
  }
}
