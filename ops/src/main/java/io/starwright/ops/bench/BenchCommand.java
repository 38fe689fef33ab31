package io.starwright.ops.bench;

import static java.util.stream.Collectors.joining;

import io.starwright.config.reading.InvalidProjectException;
import io.starwright.ops.cli.Terminal;
import io.starwright.ops.report.TextTable;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Times cold runs of Starwright beside the same job as plain SQL, and checks the answers of both.
 */
@Command(
    description = "Time the retail workload beside plain SQL, and check the answers.",
    mixinStandardHelpOptions = true,
    footer = {
      "",
      "Examples:",
      "  starwright bench",
      "  starwright bench --scale 10 --runs 3",
      "  starwright bench --scale 10 --late-changes",
      "  starwright bench --warehouse 'jdbc:postgresql://localhost/postgres?user=me'",
      "  starwright bench --warehouse trino"
    })
public final class BenchCommand implements Callable<Integer> {

  private static final int LATE_CHANGES = 100;

  private final Terminal terminal;

  @Option(
      names = "--scale",
      paramLabel = "NUMBER",
      description = "1 (default) is 2 million sales on day 1.")
  double scale = 1;

  @Option(
      names = "--runs",
      paramLabel = "COUNT",
      description = "How often each program runs, in turns. Default: 5.")
  int runs = 5;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "A folder with day1 and day2, to use in place of generated files.")
  @Nullable Path data;

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description =
          "An SQL file to run in place of the built-in baseline or, on PostgreSQL, a peer's jar.")
  @Nullable Path baseline;

  @Option(
      names = "--baseline-tables",
      paramLabel = "FILE",
      description = "On PostgreSQL and Trino: the SQL file that makes that baseline's tables.")
  @Nullable Path baselineTables;

  @Option(
      names = "--warehouse",
      paramLabel = "URL",
      description =
          "A PostgreSQL server to run on, in two databases that are made and dropped. It takes"
              + " psql. Or trino, for a throwaway Trino; or trino:NAME, for one that is running.")
  @Nullable String warehouse;

  @Option(
      names = "--local-rows",
      paramLabel = "COUNT",
      description = "On Trino: the model's warehouse.local_rows.")
  @Nullable Long localRows;

  @Option(
      names = "--late-changes",
      description =
          "Instead, time 100 late changes against day 1's facts, beside a run with nothing new.")
  boolean lateChanges;

  @Option(
      names = "--console",
      description =
          "Instead, time the console's pages after 1,000 loads, with 100,000 missing members.")
  boolean console;

  @Option(
      names = "--quality",
      description = "Instead, time ten row screens, and the profile of day 1's sales.")
  boolean quality;

  @Option(
      names = "--matching",
      description = "Instead, time the matching of people: a million at scale 1.")
  boolean matching;

  @Option(
      names = "--aggregates",
      description = "Instead, time both days with aggregates, and a query through the navigator.")
  boolean aggregates;

  @Option(
      names = "--wide",
      arity = "0..*",
      paramLabel = "SHAPE",
      description =
          "Instead, time loads, plan, rebuild, undo and profile on inputs of other shapes and"
              + " formats. Default: all.")
  @Nullable List<String> wide;

  @Option(names = "--growth", description = "Instead, time day 2 on top of ten times the history.")
  boolean growth;

  @Option(
      names = "--serve",
      arity = "0..1",
      fallbackValue = "command",
      paramLabel = "command|api",
      description =
          "Load through a server that has just started, by starwright run (default) or by its API.")
  BenchServer.@Nullable Way serve;

  public BenchCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (runs < 1 || scale < 0.001) {
      throw new InvalidProjectException("--runs must be at least 1, and --scale at least 0.001.");
    }
    Path scratch = Files.createTempDirectory("starwright-bench");
    try {
      Path workload = data != null ? data.toAbsolutePath() : scratch.resolve("workload");
      if (data == null && !matching && wide == null) {
        terminal.tell("Generating the workload.");
        Workload.write(workload, scale);
      }
      Path project = scratch.resolve("project");
      try (Track track = track(project, scratch)) {
        Trial trial = new Trial(track, project);
        trial.start("");
        terminal.print(time(trial, workload));
      }
      return 0;
    } finally {
      Disk.delete(scratch);
    }
  }

  private Track track(Path project, Path scratch) throws IOException {
    if (warehouse != null && TrinoTrack.isChosenBy(warehouse)) {
      TrinoTrack.Scripts scripts =
          new TrinoTrack.Scripts(
              script(baselineTables, "baseline-tables.trino", scratch),
              Trial.copyResource("baseline-parquet.sql", scratch),
              script(baseline, "baseline.trino", scratch));
      return new TrinoTrack(warehouse, project, scripts, localRows, terminal);
    }
    return warehouse == null
        ? new DuckDbTrack(project, script(baseline, "baseline.sql", scratch))
        : new PostgresTrack(
            warehouse,
            project,
            script(baselineTables, "baseline-tables.psql", scratch),
            script(baseline, "baseline.psql", scratch));
  }

  private static Path script(@Nullable Path given, String builtIn, Path scratch) {
    return given != null ? given.toAbsolutePath() : Trial.copyResource(builtIn, scratch);
  }

  private String time(Trial trial, Path workload) throws IOException, InterruptedException {
    Path day = workload.resolve("day1");
    if (console) {
      return new ConsoleBench(terminal, trial.project()).run(() -> trial.deliver(day));
    }
    if (matching) {
      return new MatchingBench(terminal, trial, runs)
          .run(trial.project().resolveSibling("people"), (int) (scale * 1_000_000));
    }
    if (wide != null) {
      return new WideBench(terminal, trial, runs).run(new Shapes(scale).named(wide));
    }
    if (growth) {
      return new GrowthBench(terminal, trial, runs).run(workload);
    }
    if (aggregates) {
      return new AggregateBench(terminal, trial, runs).run(workload);
    }
    if (quality) {
      return new QualityBench(terminal, trial, runs).run(day);
    }
    return lateChanges ? timeLateChanges(trial, workload) : timeDays(trial, workload);
  }

  private String timeDays(Trial trial, Path workload) throws IOException, InterruptedException {
    Track track = trial.track();
    List<Answers> expected = Answers.expected(workload);

    List<List<Measurement>> ours = List.of(new ArrayList<>(), new ArrayList<>());
    List<List<Measurement>> theirs = List.of(new ArrayList<>(), new ArrayList<>());
    for (int run = 1 - track.rehearsals(); run <= runs; run++) {
      try (BenchServer server = serve == null ? null : new BenchServer(trial.project())) {
        for (int day = 0; day < 2; day++) {
          Path files = workload.resolve("day" + (day + 1));
          trial.deliver(files);
          Measurement base = track.baseline(files);
          String asOf = "2026-01-0" + (day + 2);
          Measurement own =
              server != null && serve == BenchServer.Way.API
                  ? new Measurement(
                      server.millisOf("/api/loads?wait=600", "{\"as_of\": \"" + asOf + "\"}")
                          / 1000,
                      0)
                  : trial.starwright("run", "--as-of", asOf);
          if (run > 0) {
            theirs.get(day).add(base);
            ours.get(day).add(own);
          }
          track.rest();
          check(
              "The baseline",
              Answers.of(track::baselineWarehouse, Answers.query("sk", "customer_sk")),
              expected.get(day));
          check(
              "Starwright",
              Answers.of(track::ownWarehouse, Answers.query("customer_key", "customer_key")),
              expected.get(day));
          terminal.tell(
              String.format(
                  Locale.ROOT,
                  "%s, day %d: baseline %.2f s, Starwright %.2f s",
                  run > 0 ? "Run " + run : "Rehearsal",
                  day + 1,
                  base.seconds(),
                  own.seconds()));
        }
      }
      trial.start("");
    }
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (int day = 0; day < 2; day++) {
      double base = Measurement.medianSeconds(theirs.get(day));
      double own = Measurement.medianSeconds(ours.get(day));
      Answers answers = expected.get(day);
      rows.add(
          Arrays.asList(
              String.valueOf(day + 1),
              Trial.figure(base),
              Trial.figure(own),
              Trial.figure(own / base),
              serve == null ? peak(ours.get(day)) : "",
              String.valueOf(answers.versions()),
              String.valueOf(answers.facts()),
              answers.amount().toPlainString(),
              answers.marriedAmount().toPlainString()));
    }
    return TextTable.of(
            new Listing(
                List.of(
                    "day",
                    "baseline s",
                    "starwright s",
                    "ratio",
                    "peak MiB",
                    "versions",
                    "facts",
                    "amount",
                    "of the married"),
                rows))
        + "\n\nMedians of "
        + Words.counted(runs, "run")
        + ". Both programs gave the right answers each time."
        + track.remarks();
  }

  /**
   * Each round moves 100 other customers at noon of day 1, so that about half of their sales must
   * follow.
   */
  private String timeLateChanges(Trial trial, Path workload)
      throws IOException, InterruptedException {
    trial.deliver(workload.resolve("day1"));
    trial.starwright("run", "--as-of", "2026-01-02");
    List<Measurement> idle = new ArrayList<>();
    List<Measurement> late = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      idle.add(trial.starwright("run", "--as-of", "2026-01-02"));
      try (Stream<String> lines = Files.lines(workload.resolve("day1/customers.csv"))) {
        Path file = trial.project().resolve("data/customers.csv");
        Disk.write(
            file,
            lines
                .skip(1 + (long) run * LATE_CHANGES)
                .limit(LATE_CHANGES)
                .map(line ->
                    line.replaceFirst(",City\\d+,(.),.*", ",Elsewhere,$1,2026-01-01 12:00:00"))
                .collect(joining("\n", "code,name,email,city,marital_status,updated_at\n", "\n")));
        Disk.backdate(file, Duration.ofMinutes(1));
      }
      late.add(trial.starwright("run", "--as-of", "2026-01-02"));
    }
    Answers moved =
        Answers.of(
            trial.track()::ownWarehouse,
            """
            select count(distinct customer_key), count(*) filter (where (city = 'Elsewhere') <> (ts >= '2026-01-01 12:00:00')), count(*) filter (where city = 'Elsewhere'), 0.0, 0.0
            from fact_sales join dim_customer using (customer_key) where code in (select code from dim_customer where city = 'Elsewhere')
            """);
    if (moved.inferred() != 0 || moved.facts() == 0) {
      throw new LoadFailure(
          "After the late changes, "
              + moved.inferred()
              + " sales are with the wrong version, and "
              + moved.facts()
              + " have moved.");
    }
    double extra = Measurement.medianSeconds(late) - Measurement.medianSeconds(idle);
    return "Nothing new: "
        + Trial.figure(Measurement.medianSeconds(idle))
        + " s. 100 late changes: "
        + Trial.figure(Measurement.medianSeconds(late))
        + " s, which is "
        + Trial.figure(extra)
        + " s more.\nMedians of "
        + Words.counted(runs, "run")
        + ". In all, "
        + moved.facts()
        + " sales moved, each to the right version.";
  }

  private static void check(String program, Answers actual, Answers expected) {
    if (!actual.equals(expected)) {
      throw new LoadFailure(
          program + " gave " + actual + ", and the right answers are " + expected + ".");
    }
  }

  private static String peak(List<Measurement> measurements) {
    long peak = measurements.stream().mapToLong(Measurement::peakMegabytes).max().orElse(0);
    return peak == 0 ? "" : String.valueOf(peak);
  }
}
