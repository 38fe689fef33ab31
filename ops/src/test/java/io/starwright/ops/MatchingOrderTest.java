package io.starwright.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Under exact rules, members that are merged and split load by load end as if all had come at once.
 */
@OnEveryWarehouse
class MatchingOrderTest {

  private static final String MODEL =
      """
      name: t
      sources:
        s: { folder: data, tables: { a: "a*.csv", b: "b*.csv", sales: "sales*.csv" } }
      dimensions:
        person:
          sources:
            a: { from: s.a, key: [id], changed_at: day }
            b: { from: s.b, key: [id], changed_at: day }
          match: [{ exact: [mail] }, { exact: [phone] }]
          survive: [{ columns: town, pick: latest }, { columns: [mail, phone], trust: b }]
          columns: { mail: text, phone: text, town: { type: text, scd: 2 } }
      facts:
        sales:
          from: s.sales
          key: [id]
          at: day
          references: { person: { by: [system, who] } }
          columns: { id: integer, day: date }
      """;

  /** A member is known by its lowest record, as its id and its own key depend on arrival. */
  private static final String MEMBERS =
      "(select member_id, min(source || source_id) as lowest from etl.xref_person group by"
          + " member_id) m";

  private static final List<String> QUERIES =
      List.of(
          "select source, source_id, lowest from etl.xref_person join "
              + MEMBERS
              + " using (member_id)",
          "select lowest, mail, phone, town, source_mask, valid_from, valid_to, is_inferred from"
              + " dim_person left join "
              + MEMBERS
              + " on member_id = person_durable_key",
          "select id, lowest, town, valid_from from fact_sales join dim_person using (person_key)"
              + " left join "
              + MEMBERS
              + " on member_id = person_durable_key");

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void endsAsOneLoadWould(int seed, @TempDir Path stepwise, @TempDir Path atOnce) {
    Random random = new Random(seed);
    Sandbox daily = new Sandbox(stepwise).model(MODEL);
    Sandbox whole = new Sandbox(atOnce).model(MODEL);
    for (int load = 1; load <= 5; load++) {
      int firstSale = load * 100;
      IntFunction<String> record =
          id ->
              id
                  + ","
                  + maybe(random, "m", 9)
                  + ","
                  + maybe(random, "p", 14)
                  + ","
                  + maybe(random, "T", 3)
                  + ","
                  + day(random);
      List<Map.Entry<String, String>> files =
          List.of(
              Map.entry("a", rows(random, "id,mail,phone,town,day", record)),
              Map.entry("b", rows(random, "id,mail,phone,town,day", record)),
              Map.entry(
                  "sales",
                  rows(
                      random,
                      "id,system,who,day",
                      id ->
                          (firstSale + id)
                              + (random.nextBoolean() ? ",a," : ",b,")
                              + id
                              + ","
                              + day(random))));
      for (Map.Entry<String, String> file : files) {
        daily.file("data/" + file.getKey() + load + ".csv", file.getValue());
        whole.file("data/" + file.getKey() + load + ".csv", file.getValue());
      }
      daily.run("2024-02-0" + load);
      if (load == 3) {
        daily.expect(0, "undo");
      }
    }
    whole.run("2024-02-05");

    for (String query : QUERIES) {
      assertThat(daily.query(query))
          .as(query)
          .containsExactlyInAnyOrderElementsOf(whole.query(query));
    }
    assertThat(
            daily.query(
                "select count(distinct member_id) between 2 and count(*) - 1 from etl.xref_person"))
        .containsExactly("true");
  }

  private static String maybe(Random random, String prefix, int kinds) {
    return random.nextInt(3) == 0 ? "" : prefix + random.nextInt(kinds);
  }

  private static String day(Random random) {
    return "2024-01-" + (10 + random.nextInt(20));
  }

  private static String rows(Random random, String header, IntFunction<String> row) {
    return random
        .ints(0, 8)
        .distinct()
        .limit(4)
        .mapToObj(row)
        .collect(joining("\n", header + "\n", "\n"));
  }
}
