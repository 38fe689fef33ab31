package io.starwright.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever comes, a table keeps the rules whose screens reject, and every row is accounted for. */
@OnEveryWarehouse
class RejectingScreensTest {

  private static final String MODEL =
      """
      name: office
      sources:
        hr: { folder: data, tables: { people: "people*.csv", claims: "claims*.csv" } }
      dimensions:
        person:
          from: hr.people
          key: [code]
          columns: { code: text, desk: integer, team: text, floor: integer }
          screens:
            - { unique: desk, action: reject }
            - { hierarchy: [team, floor], action: reject }
      facts:
        claims:
          from: hr.claims
          key: [id]
          references: { person: { by: [person], missing: unknown } }
          columns: { id: integer, receipt: integer, amount: integer, team: text }
          screens:
            - { unique: receipt, action: reject }
            - { name: budget, by: team, check: sum(amount) <= 20, action: reject }
            - { name: small, check: amount < 7 }
      """;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void leaveNoBrokenRuleInTheTable(int seed, @TempDir Path folder) {
    Random random = new Random(seed);
    Sandbox project = new Sandbox(folder).model(MODEL);
    for (int day = 1; day <= 5; day++) {
      project
          .file(
              "data/people" + day + ".csv",
              rows(
                  random,
                  "code,desk,team,floor",
                  key ->
                      key
                          + ","
                          + random.nextInt(16)
                          + ",T"
                          + random.nextInt(6)
                          + ","
                          + random.nextInt(2)))
          .file(
              "data/claims" + day + ".csv",
              rows(
                  random,
                  "id,person,receipt,amount,team",
                  key ->
                      key
                          + ","
                          + random.nextInt(12)
                          + ","
                          + random.nextInt(16)
                          + ","
                          + random.nextInt(10)
                          + ",T"
                          + random.nextInt(3)))
          .run("2024-01-0" + day);

      assertThat(
              project.query(
                  """
                  select 'desk' from dim_person where person_key > 0 group by desk having count(*) > 1
                  union all select 'floor' from dim_person where person_key > 0 group by team having count(distinct floor) > 1
                  union all select 'receipt' from fact_claims group by receipt having count(*) > 1
                  union all select 'budget' from fact_claims group by team having sum(amount) > 20
                  union all select 'audit' from fact_claims left join dim_audit using (audit_key) where is_clean is distinct from (amount < 7)
                  """))
          .isEmpty();
    }
    assertThat(project.query("select distinct target from etl.quarantine where kind = 'screen'"))
        .containsExactlyInAnyOrder("dim_person", "fact_claims");
    assertThat(project.query("select count(*) > 2 from fact_claims")).containsExactly("true");
  }

  private static String rows(Random random, String header, IntFunction<String> row) {
    return random
        .ints(0, 12)
        .distinct()
        .limit(7)
        .mapToObj(row)
        .collect(joining("\n", header + "\n", "\n"));
  }
}
