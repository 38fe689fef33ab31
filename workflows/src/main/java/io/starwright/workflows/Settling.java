package io.starwright.workflows;

import io.starwright.config.model.Dimension;
import io.starwright.routes.downstream.Occasion;
import io.starwright.routes.lineage.RunEvents;
import io.starwright.warehouse.change.TableVersion;
import io.starwright.warehouse.decision.Decisions;
import io.starwright.warehouse.decision.MemberRuling;
import io.starwright.warehouse.decision.PairRuling;
import io.starwright.warehouse.decision.Receipt;
import io.starwright.warehouse.decision.RowRuling;
import io.starwright.warehouse.decision.Signature;
import io.starwright.warehouse.input.EnteredValues;
import java.util.List;

/** Publishes an operator's decisions, and then does what follows any change to the star. */
public final class Settling {
  private final Session session;
  private final Signature signature;

  public Settling(Session session, String reason) {
    this.session = session;
    this.signature = new Signature(session.by(), reason);
  }

  public Receipt members(
      Dimension dimension, List<MemberRuling> rulings, EnteredValues.Spelling spelling) {
    return finish(session.decisions().settle(dimension.name(), rulings, spelling, signature));
  }

  /** Decides the same about each of some keys. */
  public Receipt members(Dimension dimension, List<String> keys, MemberRuling.Choice choice) {
    return members(
        dimension,
        keys.stream().map(key -> new MemberRuling(key, choice)).toList(),
        EnteredValues.Spelling.POINT_BY_CUSTOM);
  }

  public Receipt rows(String table, List<String> entries, RowRuling ruling) {
    return finish(session.decisions().settle(table, entries, ruling, signature));
  }

  public Receipt pair(Dimension dimension, PairRuling ruling) {
    return finish(session.decisions().settle(dimension.name(), ruling, signature));
  }

  public Receipt withdraw(long decision, Decisions.Extent extent) {
    List<TableVersion> before = session.warehouse().versions().current();
    Receipt receipt = session.decisions().withdraw(decision, extent, signature);
    // A correction is withdrawn by taking its load back, which may leave no other to publish.
    if (receipt.loadId() == null && !session.warehouse().versions().current().equals(before)) {
      Publisher.afterChange(session, Occasion.of(Occasion.Event.DECISION))
          .notes()
          .forEach(receipt.findings()::add);
    }
    return finish(receipt);
  }

  /** What follows the star must not lag behind it. */
  private Receipt finish(Receipt receipt) {
    Integer loadId = receipt.loadId();
    if (loadId != null) {
      session.warehouse().afterPublishing(session.project(), receipt.findings(), loadId, List.of());
      // A decision is one transaction, and has no load to tell of until that is over.
      session.emit(RunEvents.State.START, session.project(), loadId);
      session.emit(RunEvents.State.COMPLETE, session.project(), loadId);
      Publisher.afterLoad(session, new Occasion(Occasion.Event.DECISION, loadId))
          .notes()
          .forEach(receipt.findings()::add);
    }
    return receipt;
  }
}
