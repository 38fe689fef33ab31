package io.starwright.ops.bench;

import io.starwright.ops.cli.Terminal;
import io.starwright.ops.report.TextTable;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times the commands that change or read much, on inputs of many {@link Shapes}. */
record WideBench(Terminal terminal, Trial trial, int runs) {
  private static final List<String> TIMED =
      List.of("plain", "day 1", "plan", "day 2", "rebuild", "undo", "profile");

  String run(List<Shape> shapes) throws IOException, InterruptedException {
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (Shape shape : shapes) {
      Path days = trial.project().resolveSibling("days");
      write(shape, days);
      List<List<Measurement>> rounds = new ArrayList<>();
      for (int run = 0; run < runs; run++) {
        rounds.add(round(shape, days));
      }
      List<@Nullable String> row = new ArrayList<>(List.of(shape.name()));
      for (int step = 0; step < TIMED.size(); step++) {
        int timed = step;
        row.add(
            Trial.figure(
                Measurement.medianSeconds(
                    rounds.stream().map(round -> round.get(timed)).toList())));
      }
      terminal.tell(row.toString());
      rows.add(row);
      Disk.delete(days);
    }
    return TextTable.of(
            new Listing(Stream.concat(Stream.of("shape"), TIMED.stream()).toList(), rows))
        + "\n\nSeconds, as medians of "
        + Words.counted(runs, "run")
        + ". Each warehouse had the right number of rows.";
  }

  static void write(Shape shape, Path days) throws IOException {
    try (Connection duckDb = Baseline.connect(Disk.createFolder(days).resolve("writer.duckdb"))) {
      for (int day = 1; day <= 2; day++) {
        shape
            .days()
            .write(new InputFolder(duckDb, Disk.createFolder(days.resolve("day" + day))), day);
      }
    } catch (SQLException e) {
      throw new LoadFailure(
          "The files of '" + shape.name() + "' cannot be written: " + e.getMessage(), e);
    }
    Disk.write(days.resolve("plain.sql"), shape.plain());
  }

  /** The times of all that is {@link #TIMED}. */
  private List<Measurement> round(Shape shape, Path days) throws IOException, InterruptedException {
    List<Measurement> times = new ArrayList<>();
    trial.startWith(shape.model());
    times.add(
        new DuckDbTrack(trial.project(), days.resolve("plain.sql")).baseline(days.resolve("day1")));
    trial.deliver(days.resolve("day1"));
    times.add(trial.starwright("run", "--as-of", "2026-01-02"));
    trial.deliver(days.resolve("day2"));
    times.add(trial.starwright("plan", "--as-of", "2026-01-03"));
    times.add(trial.starwright("run", "--as-of", "2026-01-03"));
    long rows = trial.ask("select count(*) from " + shape.outcome(), row -> row.getLong(1));
    if (rows != shape.rows()) {
      throw new LoadFailure(
          "'" + shape.name() + "' gave " + rows + " rows, and not " + shape.rows() + ".");
    }
    times.add(trial.starwright("rebuild"));
    trial.starwright("undo");
    times.add(trial.starwright("undo"));
    times.add(trial.starwright("profile"));
    return times;
  }
}
