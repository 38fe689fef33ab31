package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.config.model.Project;
import io.starwright.config.reading.ProjectReader;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.query.Queries;
import io.starwright.warehouse.query.Route;
import io.starwright.warehouse.sql.Listing;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After any loads and undos, aggregates are what the facts give, and so is each navigated answer.
 */
@OnEveryWarehouse
class AggregateTest {

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 2));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void agreeWithTheFacts(long seed, @TempDir Path folder) {
    Random random = new Random(seed);
    Sandbox project = new Sandbox(folder);
    RandomShop shop = new RandomShop(project, random);
    Project model = new ProjectReader(Map.of(), (read, problems) -> {}).read(folder);
    int published = 0;
    int navigated = 0;
    for (int day = 10; day < 18; day++) {
      if (published > 1 && random.nextInt(3) == 0) {
        project.expect(0, "undo");
        published--;
      } else {
        project.expect(0, "run", "--as-of", "2025-01-" + day, "--allow-deletes");
        published++;
      }
      try (Warehouse warehouse =
          Warehouse.openToRead(model, folder.resolve("spill"), notice -> {})) {
        Queries queries = warehouse.queries();
        assertRecomputable(queries);
        for (int i = 0; i < 25; i++) {
          navigated += assertSameAnswer(queries, shop.question()) ? 1 : 0;
        }
      }
      shop.change(0.6);
    }
    assertThat(navigated).as("the queries that an aggregate answered").isGreaterThan(50);
  }

  private static void assertRecomputable(Queries queries) {
    for (RandomShop.Kept aggregate : RandomShop.AGGREGATES) {
      assertThat(
              rows(
                  asWritten(
                      queries,
                      "select "
                          + aggregate.columns().replace("f_", "")
                          + " from agg_"
                          + aggregate.name())))
          .as(aggregate.name())
          .isEqualTo(rows(asWritten(queries, aggregate.recomputed())));
    }
    assertThat(rows(asWritten(queries, "select * from agg_balances")))
        .isEqualTo(rows(asWritten(queries, RandomShop.BALANCES)));
  }

  private static Listing asWritten(Queries queries, String query) {
    Listing.Collector all = new Listing.Collector(Integer.MAX_VALUE);
    assertThat(queries.stream(query, Queries.Reading.AS_WRITTEN, all).route().sql())
        .isEqualTo(query);
    return all.listing();
  }

  /** Either of 0 and -0 can stand for the group of both. */
  private static List<String> rows(Listing result) {
    return result.rows().stream()
        .map(row -> row.toString().replaceAll("-0\\.0\\b", "0.0"))
        .sorted()
        .toList();
  }

  /** Returns whether an aggregate has answered. */
  private static boolean assertSameAnswer(Queries queries, String question) {
    Listing.Collector answer = new Listing.Collector(Integer.MAX_VALUE);
    Route route = queries.stream(question, Queries.Reading.NAVIGATED, answer).route();
    if (route.aggregates().isEmpty()) {
      assertThat(route.sql()).isEqualTo(question);
      return false;
    }
    Listing truth = asWritten(queries, question);
    assertThat(answer.listing().columns()).as(question).isEqualTo(truth.columns());
    assertThat(rows(answer.listing())).as("%s%n%s", question, route.sql()).isEqualTo(rows(truth));
    return true;
  }
}
