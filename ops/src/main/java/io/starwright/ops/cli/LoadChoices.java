package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.LoadOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code run} and {@code plan} share. */
final class LoadChoices {

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description =
          "The load's time: 2024-03-01, 2024-03-01T06:30 or 2024-03-01T06:30:00Z. Without an offset"
              + " it is in the project's zone. Default: now.")
  @Nullable String asOf;

  @Option(
      names = "--only",
      paramLabel = "TABLE",
      split = ",",
      description = "Read the sources of these tables only.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--skip",
      paramLabel = "TABLE",
      split = ",",
      description = "Do not read the sources of these tables.")
  List<String> skip = new ArrayList<>();

  @Option(
      names = "--replay",
      paramLabel = "LOAD",
      description = "Read the kept files of an undone load, in place of the sources.")
  @Nullable Integer replay;

  @Mixin Permissions permissions = new Permissions();

  @Nullable Instant asOf(ProjectCommand command, Project project) {
    if (asOf == null) {
      return null;
    }
    return project
        .parseTime(asOf)
        .orElseThrow(() ->
            command.wrongCall(
                "--as-of '"
                    + asOf
                    + "' is not a time. Write it like 2024-03-01, 2024-03-01T06:30 or"
                    + " 2024-03-01T06:30:00+01:00."));
  }

  LoadOptions options(ProjectCommand command, Project project) {
    Set<String> tables = command.tables(project, only);
    if (!skip.isEmpty()) {
      if (only.isEmpty()) {
        Feeds.allOf(project).forEach(feed -> tables.add(feed.table()));
      }
      tables.removeAll(command.tables(project, skip));
      if (tables.isEmpty()) {
        throw command.wrongCall("--skip leaves no table to load.");
      }
    }
    return new LoadOptions(permissions.granted(), tables, replay);
  }
}
