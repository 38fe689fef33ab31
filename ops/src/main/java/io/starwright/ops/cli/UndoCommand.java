package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.TextReport;
import io.starwright.warehouse.Upkeep;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.decision.Decisions;
import io.starwright.warehouse.ledger.Load;
import io.starwright.workflows.Undoing;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Take back the newest published load.",
    footer = {"", "Examples:", "  starwright undo --plan", "  starwright undo --hold"})
final class UndoCommand extends ProjectCommand {

  @Option(
      names = "--hold",
      description =
          "Keep later loads from reading the load's files again, until their content changes.")
  boolean hold;

  @Option(names = "--plan", description = "Only show what would be taken back.")
  boolean plan;

  UndoCommand(Context context) {
    super(context);
  }

  @Override
  boolean goesToServer() {
    return !plan;
  }

  @Override
  int call(Project project) {
    if (plan || !Warehouse.homeOf(project).exists()) {
      describe(
          project,
          reading(project, warehouse -> warehouse.requireLedger().upkeep().nextToUndo()),
          "would be");
      return Cli.DONE;
    }
    Undoing.Undone undone =
        owning(
            project,
            session ->
                Undoing.undo(
                    session,
                    null,
                    hold ? Decisions.UndoneFiles.HOLD : Decisions.UndoneFiles.READ_AGAIN));
    describe(project, undone.load(), "is");
    if (!undone.load().files().isEmpty()) {
      terminal.print(
          hold
              ? "Those that were new are held until their content changes, or until: starwright"
                  + " files release"
              : "The next run reads them again.");
    }
    undone.reminders().forEach(terminal::print);
    return Cli.DONE;
  }

  private void describe(Project project, Upkeep.Undoable undoable, String verb) {
    Load load = undoable.load();
    terminal.print(
        "Load "
            + load.id()
            + " ("
            + load.kind().word()
            + ", as of "
            + project.format(load.asOf())
            + ") "
            + verb
            + " undone.");
    terminal.print(
        undoable.counts().tallies().isEmpty()
            ? "It changed no row."
            : "Its counts:\n\n" + TextReport.counts(undoable.counts()) + "\n");
    if (!undoable.files().isEmpty()) {
      terminal.print("It read " + TextReport.abridged(undoable.files()) + ".");
    }
  }
}
