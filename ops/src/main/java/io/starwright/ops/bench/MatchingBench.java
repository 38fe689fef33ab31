package io.starwright.ops.bench;

import static java.util.stream.Collectors.joining;

import io.starwright.ops.cli.Terminal;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.overview.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Times the matching of made-up people, and of a day's new ones, and scores it against the truth.
 */
record MatchingBench(Terminal terminal, Trial trial, int runs) {

  private static final String MODEL =
      """
      name: people
      sources:
        register: { folder: data, tables: { people: "day*.csv" } }
      dimensions:
        person:
          from: register.people
          key: [id]
          match: [{ probabilistic: [given_name, surname, born, street, town, postcode, phone] }]
          columns: { id: text, person: text, given_name: text, surname: text, born: date, street: text, town: text, postcode: text, phone: text }
      """;

  /** How many pairs of records are in one member, are one person, and are both. */
  private static final String PAIRS =
      Stream.of("member_id", "person", "member_id, person")
          .map(group ->
              "(select sum(n * (n - 1) / 2) from (select count(*) as n from etl.xref_person"
                  + " join etl.landing_person using (_key_id) group by "
                  + group
                  + ") g)")
          .collect(joining(", ", "select ", ", (select count(*) from etl.doubtful_pairs)"));

  String run(Path files, int records) throws IOException, InterruptedException {
    People.write(Disk.createFolder(files), records);
    List<Measurement> full = new ArrayList<>();
    List<Measurement> idle = new ArrayList<>();
    List<Measurement> daily = new ArrayList<>();
    for (int run = 1; run <= runs; run++) {
      terminal.tell("Run " + run + ".");
      trial.startWith(MODEL);
      trial.deliverFile(files.resolve("day1.csv"));
      full.add(trial.starwright("run"));
      trial.track().rest();
      idle.add(trial.starwright("run"));
      trial.deliverFile(files.resolve("day2.csv"));
      daily.add(trial.starwright("run"));
    }
    double start = Measurement.medianSeconds(idle);
    return String.format(
        Locale.ROOT,
        """
        %,d records: %.2f s. 1%% more: %.2f s. Nothing new: %.2f s.
        Beyond a run with nothing new, the 1%% take %.1f%% of the time.
        %s
        Medians of %s.\
        """,
        records,
        Measurement.medianSeconds(full),
        Measurement.medianSeconds(daily),
        start,
        100
            * (Measurement.medianSeconds(daily) - start)
            / (Measurement.medianSeconds(full) - start),
        trial.ask(PAIRS, MatchingBench::score),
        Words.counted(runs, "run"));
  }

  private static String score(ResultSet pairs) throws SQLException {
    double found = pairs.getDouble(1);
    double real = pairs.getDouble(2);
    double right = pairs.getDouble(3);
    return String.format(
        Locale.ROOT,
        "Pairwise precision %.4f, recall %.4f, F1 %.4f. Doubtful pairs: %,d.",
        right / found,
        right / real,
        2 * right / (found + real),
        pairs.getLong(4));
  }
}
