package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.ops.report.TextReport;
import io.starwright.routes.files.KeptFiles;
import io.starwright.warehouse.Upkeep;
import io.starwright.warehouse.ledger.Load;
import java.nio.file.Files;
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
  int call(Project project) {
    if (plan || !Files.exists(project.warehouse().file())) {
      describe(
          project,
          reading(project, warehouse -> warehouse.requireLedger().upkeep().nextToUndo()),
          "would be");
      return Cli.DONE;
    }
    return owning(
        project,
        session -> {
          session.requireNoWaitingLoad();
          Upkeep upkeep = session.warehouse().upkeep();
          Upkeep.Undoable next = upkeep.nextToUndo();
          upkeep.undo(next.load(), hold ? Upkeep.UndoneFiles.HOLD : Upkeep.UndoneFiles.READ_AGAIN);
          describe(project, next, "is");
          if (!next.files().isEmpty()) {
            terminal.print(
                hold
                    ? "Those that were new are held until their content changes, or until:"
                        + " starwright files release"
                    : "The next run reads them again.");
          }
          new KeptFiles(project, session.warehouse()).reminders().forEach(terminal::print);
          return Cli.DONE;
        });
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
