package io.starwright.ops.cli;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Project;
import io.starwright.routes.files.KeptFiles;
import io.starwright.warehouse.Upkeep;
import io.starwright.warehouse.ledger.HeldFile;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.Session;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "List the files that undo has held or kept, or let go of them.",
    footer = {
      "",
      "Examples:",
      "  starwright files",
      "  starwright files release sales.csv",
      "  starwright files discard 7"
    })
final class FilesCommand extends ProjectCommand {

  enum Action {
    RELEASE,
    DISCARD
  }

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "release|discard",
      description =
          "release: let loads read held files again. discard: delete an undone load's kept files.")
  @Nullable Action action;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE|LOAD",
      description = "The file to release (default: all), or the load to discard.")
  @Nullable String which;

  FilesCommand(Context context) {
    super(context);
  }

  @Override
  int call(Project project) {
    if (action == Action.DISCARD && (which == null || !which.matches("\\d{1,9}"))) {
      throw wrongCall(
          "Name the undone load whose files are to go, as in: starwright files discard 7");
    }
    List<String> lines =
        owning(
            project,
            session ->
                action == null
                    ? list(session)
                    : action == Action.RELEASE ? release(session) : discard(session));
    lines.forEach(terminal::print);
    return Cli.DONE;
  }

  private static List<String> list(Session session) {
    List<String> lines = new ArrayList<>();
    session
        .warehouse()
        .upkeep()
        .heldFiles()
        .forEach(file ->
            lines.add(
                file.name()
                    + " of "
                    + file.sourceTable()
                    + " is held since load "
                    + file.loadId()
                    + " was undone."));
    lines.addAll(new KeptFiles(session.project(), session.warehouse()).reminders());
    return lines.isEmpty()
        ? List.of("No file is held, and no undone load depends on a kept copy.")
        : lines;
  }

  private List<String> release(Session session) {
    Upkeep upkeep = session.warehouse().upkeep();
    List<HeldFile> files =
        upkeep.heldFiles().stream()
            .filter(file -> which == null || file.name().equals(which))
            .toList();
    if (files.isEmpty()) {
      throw new LoadFailure((which == null ? "No file is" : which + " is not") + " held.");
    }
    files.forEach(upkeep::release);
    return files.stream().map(file -> file.name() + " is released.").toList();
  }

  private List<String> discard(Session session) {
    int loadId = Integer.parseInt(requireNonNull(which));
    if (session.warehouse().loads().get(loadId).status() != Load.Status.UNDONE) {
      throw new LoadFailure("Load " + loadId + " has not been undone.");
    }
    new KeptFiles(session.project(), session.warehouse()).discard(loadId);
    return List.of("The kept files of load " + loadId + " are deleted.");
  }
}
