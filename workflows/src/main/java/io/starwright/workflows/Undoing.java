package io.starwright.workflows;

import io.starwright.routes.downstream.Occasion;
import io.starwright.routes.files.KeptFiles;
import io.starwright.warehouse.Upkeep;
import io.starwright.warehouse.decision.Decisions;
import io.starwright.warehouse.sql.LoadFailure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes back the newest published load. */
public final class Undoing {
  /**
   * A load that has been undone.
   *
   * @param reminders a sentence for each undone load with an extract that only Starwright still
   *     has, and what has become of marts, exports and hooks
   */
  public record Undone(Upkeep.Undoable load, List<String> reminders) {}

  private Undoing() {}

  /**
   * Undoes a load.
   *
   * @param expected the load that the user has in mind; null for whichever is newest
   * @throws LoadFailure if that is not the one to undo
   */
  public static Undone undo(
      Session session, @Nullable Integer expected, Decisions.UndoneFiles files) {
    session.requireNoWaitingLoad();
    Upkeep.Undoable next = session.warehouse().upkeep().nextToUndo();
    if (expected != null && expected != next.load().id()) {
      throw new LoadFailure(
          "Load "
              + expected
              + " cannot be undone now: the newest published load is "
              + next.load().id()
              + ".");
    }
    session.decisions().undo(next.load(), files, session.by());
    List<String> reminders =
        new ArrayList<>(new KeptFiles(session.project(), session.warehouse()).reminders());
    reminders.addAll(
        Publisher.afterChange(session, new Occasion(Occasion.Event.UNDO, next.load().id()))
            .remarks());
    return new Undone(next, reminders);
  }
}
