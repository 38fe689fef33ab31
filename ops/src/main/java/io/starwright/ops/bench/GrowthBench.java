package io.starwright.ops.bench;

import io.starwright.ops.cli.Terminal;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Times day 2 on top of day 1, and on top of ten times as many sales and days of changes. */
record GrowthBench(Terminal terminal, Trial trial, int runs) {
  private static final int DAYS = 10;

  String run(Path workload) throws IOException, InterruptedException {
    trial.deliver(workload.resolve("day1"));
    trial.starwright("run", "--as-of", "2026-01-02");
    long sales = facts();
    double young = timeDay2(workload);
    Path earlier = Disk.createFolder(trial.project().resolveSibling("earlier"));
    for (int back = 1; back < DAYS; back++) {
      terminal.tell("Loading day " + (back + 1) + " of the history.");
      writeEarlierDay(workload.resolve("day1"), earlier, back, sales);
      trial.deliver(earlier);
      trial.starwright("run", "--as-of", "2026-01-02");
    }
    if (facts() != DAYS * sales) {
      throw new LoadFailure("The history has " + facts() + " sales, and not " + DAYS * sales + ".");
    }
    double old = timeDay2(workload);
    return String.format(
        Locale.ROOT,
        "Day 2 takes %.2f s on %,d sales, and %.2f s on %,d, which is %.2f times as long.\n"
            + "Medians of %s.",
        young,
        sales,
        old,
        DAYS * sales,
        old / young,
        Words.counted(runs, "run"));
  }

  private long facts() {
    return trial.ask("select count(*) from fact_sales", row -> row.getLong(1));
  }

  /** Each run is undone. */
  private double timeDay2(Path workload) throws IOException, InterruptedException {
    List<Measurement> times = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      trial.track().rest();
      trial.deliver(workload.resolve("day2"));
      long before = facts();
      times.add(trial.starwright("run", "--as-of", "2026-01-03"));
      if (facts() == before) {
        throw new LoadFailure("Day 2 has loaded no sale.");
      }
      trial.starwright("undo");
    }
    return Measurement.medianSeconds(times);
  }

  /** Day 1's sales under other ids, and one customer in ten in another city. */
  private static void writeEarlierDay(Path day1, Path folder, int back, long sales) {
    String files = day1.toString().replace("'", "''");
    try (Connection duckDb = Baseline.connect(folder.resolveSibling("writer.duckdb"))) {
      InputFolder out = new InputFolder(duckDb, folder);
      out.csv(
          "select * replace (id - %d as id, ts - to_days(%d) as ts) from read_csv('%s/sales.csv', types = {amount: 'varchar'})"
              .formatted(back * sales, back, files),
          "sales.csv");
      out.csv(
          "select * replace ('Earlier' || %1$d as city, updated_at - to_days(%1$d) as updated_at) from read_csv('%2$s/customers.csv') where hash(code, %1$d) %% 10 = 0"
              .formatted(back, files),
          "customers.csv");
    } catch (SQLException e) {
      throw new LoadFailure("The history cannot be written: " + e.getMessage(), e);
    }
  }
}
