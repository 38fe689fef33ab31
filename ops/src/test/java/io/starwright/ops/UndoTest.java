package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever a run does, undo takes back: in every table of the star, and in all that it is derived
 * from.
 */
@OnEveryWarehouse
class UndoTest {

  private static final String MODEL =
      """
      name: t
      sources:
        s:
          folder: data
          staging: %staging
          tables: { people: people.csv, items: items.csv, sales: sales.csv, stock: stock.csv, clicks: clicks.csv }
      dimensions:
        person: { from: s.people, key: [id], deletes: track, columns: { id: integer, a: { type: text, scd: %scd }%more } }
        item: { from: s.items, key: [id], changed_at: day, columns: { id: integer, a: { type: text, scd: 2 }, n: { type: %type, scd: 3 } } }
      facts:
        sales:
          from: s.sales
          key: [id]
          at: day
          delete_when: n = 0
          references: { person: { by: [x] }, item: { by: [n], missing: %missing }, date: { by: [day] } }
          columns: { id: integer, day: date, n: %type }
          screens: [{ name: odd, check: n < 8 }, { name: bad, check: n <> 7, action: reject }]
        stock: { from: s.stock, mode: replace, at: as_of, references: { item: { by: [x] } }, columns: { n: integer } }
        clicks: { from: s.clicks, mode: append, resent: replace, columns: { n: integer } }
      aggregates:
        totals: { fact: sales, by: [person.a, date.year], measures: { n: sum(n), most: max(n) } }
      """;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 2));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void restoresEveryTable(long seed, @TempDir Path folder) {
    Random random = new Random(seed);
    Sandbox project = new Sandbox(folder);
    Deque<Map<String, List<String>>> states = new ArrayDeque<>(List.of(Map.of()));
    for (int day = 1; day <= 6; day++) {
      if (day == 1 || random.nextInt(3) == 0) {
        project.model(
            MODEL
                .replace("%staging", pick(random, "temporary", "persistent"))
                .replace("%scd", pick(random, "1", "2", "3"))
                .replace("%more", pick(random, "", ", n: { type: integer, scd: 2 }"))
                .replace("%type", pick(random, "integer", "double"))
                .replace("%missing", pick(random, "infer", "unknown", "reject")));
      }
      for (String table : List.of("people", "items", "sales", "stock", "clicks")) {
        if (day == 1 || random.nextInt(3) > 0) {
          project.file("data/" + table + ".csv", rows(random));
        }
      }
      project.expect(
          0, "run", "--as-of", "2025-01-0" + day, "--allow-data-loss", "--allow-deletes");
      states.push(project.snapshot());
      if (random.nextInt(3) == 0) {
        undo(project, states);
      }
    }
    while (states.size() > 1) {
      undo(project, states);
    }
    project.expect(1, "undo");
  }

  private static void undo(Sandbox project, Deque<Map<String, List<String>>> states) {
    assertThat(states.pop()).isNotEqualTo(states.peek());
    project.expect(0, "undo");
    assertThat(project.snapshot()).isEqualTo(states.peek());
  }

  /** Rows for any of the tables: some repeated, unreadable, ragged or from the future. */
  private static String rows(Random random) {
    StringBuilder text = new StringBuilder("id,a,n,x,day\n99,a,1,1,2024-01-01\n");
    for (int i = random.nextInt(10); i > 0; i--) {
      text.append(
              String.join(
                  ",",
                  String.valueOf(random.nextInt(9)),
                  pick(random, "a", "b", ""),
                  random.nextInt(12) == 0 ? "n/a" : String.valueOf(random.nextInt(10)),
                  pick(random, "1", "2", "5", "11", ""),
                  pick(random, "2023-05-05", "2024-01-01", "2024-06-01", "2025-01-05", "")))
          .append(random.nextInt(25) == 0 ? ",extra\n" : "\n");
    }
    return text.toString();
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
