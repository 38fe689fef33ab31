package io.starwright.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** In whatever order events and costs arrive, an order ends as if its events had come in time. */
@OnEveryWarehouse
class AccumulationOrderTest {

  private static final String MODEL =
      """
      name: shop
      sources:
        s: { folder: data, tables: { costs: "costs*.csv", events: "events*.csv" } }
      dimensions:
        product:
          from: s.costs
          key: [sku]
          changed_at: since
          columns: { sku: text, cost: { type: integer, scd: 2 } }
      facts:
        orders:
          from: s.events
          key: [id]
          changed_at: sent
          at: ordered
          milestones: [ordered, shipped]
          delete_when: state = 'void'
          references: { product: { by: [sku] } }
          junk: { progress: [state] }
          columns:
            id: integer
            state: text
            ordered: date
            shipped: date
            lag: { type: integer, sql: shipped - ordered }
            charge: { type: integer, sql: product.cost * lag }
      aggregates:
        states: { fact: orders, by: [progress.state], measures: { charge: sum(charge) } }
      """;

  private static final LocalDate START = LocalDate.of(2024, 1, 1);
  private static final int LOADS = 4;
  private static final int ORDERS = 12;

  /** Days count from the start. Each value but the first two may be null. */
  private record Event(
      int id, int sent, String state, String sku, Integer ordered, Integer shipped) {
    Event after(Event earlier) {
      return new Event(
          id,
          sent,
          or(state, earlier.state),
          or(sku, earlier.sku),
          or(ordered, earlier.ordered),
          or(shipped, earlier.shipped));
    }
  }

  private record Cost(String sku, int since, int cost) {}

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void doesNotMatter(int seed, @TempDir Path folder) {
    Random random = new Random(seed);
    List<Event> events = new ArrayList<>();
    List<Cost> costs = new ArrayList<>();
    for (int day = 0; day < 8; day++) {
      for (int id = 0; id < ORDERS; id++) {
        events.add(
            new Event(
                id,
                day,
                random.nextInt(9) == 0 ? "void" : maybe(random, "S" + random.nextInt(3)),
                maybe(random, "P" + random.nextInt(3)),
                maybe(random, random.nextInt(9)),
                maybe(random, 10 + random.nextInt(9))));
      }
      costs.add(new Cost("P" + random.nextInt(3), day, random.nextInt(4)));
    }
    Collections.shuffle(events, random);
    Collections.shuffle(costs, random);
    Sandbox project = new Sandbox(folder).model(MODEL);
    int standing = 0;
    for (int load = 1; load <= LOADS; load++) {
      project
          .file(
              "data/events" + load + ".csv",
              share(events, load - 1, load).stream()
                  .map(one ->
                      row(
                          one.id(),
                          date(one.sent()),
                          one.state(),
                          one.sku(),
                          date(one.ordered()),
                          date(one.shipped())))
                  .collect(joining("\n", "id,sent,state,sku,ordered,shipped\n", "\n")))
          .file(
              "data/costs" + load + ".csv",
              share(costs, load - 1, load).stream()
                  .map(one -> row(one.sku(), date(one.since()), one.cost()))
                  .collect(joining("\n", "sku,since,cost\n", "\n")))
          .run("2024-02-0" + load);
      if (load > 1 && random.nextInt(3) == 0) {
        project.expect(0, "undo");
      } else {
        standing = load;
      }
      assertThat(
              project.query(
                  """
                  select id, case when progress_key > 0 then state end, sku, ordered, lag, charge
                  from fact_orders join dim_product using (product_key) join dim_progress using (progress_key)
                  """))
          .containsExactlyInAnyOrderElementsOf(
              expected(share(events, 0, standing), share(costs, 0, standing)));
      assertThat(project.query("select progress_state, charge from agg_states"))
          .containsExactlyInAnyOrderElementsOf(
              project.query(
                  "select state, sum(charge + 0) from fact_orders join dim_progress using"
                      + " (progress_key) group by 1"));
    }
  }

  private static List<String> expected(List<Event> events, List<Cost> costs) {
    Map<Integer, Event> orders = new HashMap<>();
    for (Event event : events.stream().sorted(Comparator.comparingInt(Event::sent)).toList()) {
      if ("void".equals(event.state())) {
        orders.remove(event.id());
      } else {
        orders.merge(event.id(), event, (earlier, later) -> later.after(earlier));
      }
    }
    List<String> rows = new ArrayList<>();
    for (Event order : orders.values()) {
      Integer lag =
          order.ordered() == null || order.shipped() == null
              ? null
              : order.shipped() - order.ordered();
      Optional<Integer> charge =
          costs.stream()
              .filter(cost -> lag != null && cost.sku().equals(order.sku()))
              .sorted(Comparator.comparingInt(Cost::since))
              .reduce((earlier, later) -> later.since() <= order.ordered() ? later : earlier)
              .map(cost -> cost.cost() * lag);
      rows.add(
          row(
              order.id(),
              order.state(),
              order.sku(),
              date(order.ordered()),
              lag,
              charge.orElse(null)));
    }
    return rows;
  }

  /** What the loads after one bring, up to another. */
  private static <T> List<T> share(List<T> all, int after, int last) {
    return all.subList(all.size() * after / LOADS, all.size() * last / LOADS);
  }

  private static <T> T maybe(Random random, T value) {
    return random.nextInt(5) < 2 ? value : null;
  }

  private static <T> T or(T value, T otherwise) {
    return value != null ? value : otherwise;
  }

  private static LocalDate date(Integer day) {
    return day == null ? null : START.plusDays(day);
  }

  private static String row(Object... values) {
    return Stream.of(values).map(value -> Objects.toString(value, "")).collect(joining(","));
  }
}
