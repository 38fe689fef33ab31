package io.starwright.ops.bench;

import static java.util.stream.Collectors.joining;

import io.starwright.ops.cli.Terminal;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Times day 1 with and without ten row screens, and the profile of its sales beside the baseline.
 */
record QualityBench(Terminal terminal, Trial trial, int runs) {

  /** The first two fail a few sales in a thousand, so that events and audits are timed too. */
  private static final List<String> CHECKS =
      List.of(
          "amount < 1700",
          "qty < 9 or amount > 20",
          "qty > 0",
          "amount >= 0",
          "amount / qty < 100000",
          "ts >= timestamp '2000-01-01'",
          "extract(year from ts) < 2100",
          "id > 0 or qty = 0",
          "qty * amount < 1000000",
          "extract(hour from ts) between 0 and 23");

  String run(Path day) throws IOException, InterruptedException {
    String screens =
        CHECKS.stream()
            .map(check ->
                "      - { name: rule" + CHECKS.indexOf(check) + ", check: \"" + check + "\" }\n")
            .collect(joining("", "    screens:\n", ""));
    List<Measurement> baseline = new ArrayList<>();
    List<Measurement> profile = new ArrayList<>();
    List<Measurement> plain = new ArrayList<>();
    List<Measurement> screened = new ArrayList<>();
    for (int run = 1; run <= runs; run++) {
      terminal.tell("Run " + run + ".");
      plain.add(load(day, ""));
      baseline.add(trial.track().baseline(day));
      profile.add(trial.starwright("profile", "data/sales.csv"));
      screened.add(load(day, screens));
    }
    double with = Measurement.medianSeconds(screened);
    double without = Measurement.medianSeconds(plain);
    return String.format(
        Locale.ROOT,
        """
        Day 1: %.2f s. With %d row screens: %.2f s, which is %.0f%% more, and %,d error events.
        The baseline: %.2f s. The profile of the sales: %.2f s, which is %.2f times as long.
        Medians of %s.\
        """,
        without,
        CHECKS.size(),
        with,
        100 * (with / without - 1),
        checkedEvents(),
        Measurement.medianSeconds(baseline),
        Measurement.medianSeconds(profile),
        Measurement.medianSeconds(profile) / Measurement.medianSeconds(baseline),
        Words.counted(runs, "run"));
  }

  private Measurement load(Path day, String moreSettings) throws IOException, InterruptedException {
    trial.start(moreSettings);
    trial.deliver(day);
    Measurement load = trial.starwright("run", "--as-of", "2026-01-02");
    trial.track().rest();
    return load;
  }

  /** The number of events, which must be that of the failures among the loaded sales. */
  private long checkedEvents() {
    return trial.ask(
        "select (select count(*) from etl.error_events), sum(failed_count), "
            + CHECKS.stream()
                .map(check -> "count(*) filter (where not (" + check + "))")
                .collect(joining(" + "))
            + " from fact_sales join dim_audit using (audit_key)",
        counts -> {
          long failures = counts.getLong(3);
          if (counts.getLong(1) != failures || counts.getLong(2) != failures) {
            throw new LoadFailure(
                "The events or the audits do not tell of the sales' " + failures + " failures.");
          }
          return failures;
        });
  }
}
