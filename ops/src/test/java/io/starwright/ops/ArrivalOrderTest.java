package io.starwright.ops;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Deals random histories, deletions and facts into loads in random order. The warehouse must end as
 * a few lines of Java say, which see all the events at once.
 */
@OnEveryWarehouse
class ArrivalOrderTest {

  private static final String MODEL =
      """
      name: t
      sources:
        s:
          folder: data
          tables:
            changes: { file: "changes*.csv", optional: true }
            lists: { file: "list*.csv", optional: true, file_time: yyyy-MM-dd }
            sales: { file: "sales*.csv", optional: true }
      dimensions:
        person:
          from: s.changes
          key: [id]
          changed_at: day
          columns: &columns
            id: integer
            city: { type: text, scd: 2 }
            mail: text
            tier: { type: text, scd: 3 }
            origin: { type: text, scd: 0 }
        shop: { from: s.lists, key: [id], deletes: track, columns: *columns }
      facts:
        sales:
          from: s.sales
          key: [id]
          changed_at: edited
          at: day
          delete_when: amount = 0
          references: { person: { by: [person] }, shop: { by: [shop], missing: %s } }
          columns: { id: integer, day: date, amount: integer }
      aggregates:
        cities: { fact: sales, by: [person.city], measures: { amount: sum(amount) } }
      """;

  private static final int MEMBERS = 8;
  private static final int LOADS = 4;
  private static final LocalDate START = LocalDate.of(2024, 1, 1);
  private static final LocalDate FIRST = LocalDate.of(1900, 1, 1);

  /** What was said of a member on a day. Empty text stands for null. */
  private record Seen(
      int id,
      LocalDate day,
      String city,
      String mail,
      String tier,
      String origin,
      boolean deleted) {
    String values() {
      return String.join(",", String.valueOf(id), city, mail, tier, origin);
    }
  }

  private record Sale(int id, LocalDate day, int person, int shop, int amount, LocalDate edited) {}

  private record Version(LocalDate from, String city, boolean deleted, String rest) {}

  private final Map<Integer, Map<String, List<String>>> deliveries = new TreeMap<>();

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 4));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void endsTheSameWhateverTheOrder(long seed, @TempDir Path folder) {
    Random random = new Random(seed);
    List<Seen> people = dealPeople(random);
    List<Seen> shops = dealShops(random);
    Collection<Sale> sales = dealSales(random);
    boolean rejects = seed % 2 == 0;
    Sandbox project =
        new Sandbox(folder).model(MODEL.replace("%s", rejects ? "reject" : "unknown"));
    deliveries.forEach((load, files) -> {
      files.forEach((name, lines) -> project.file("data/" + name, String.join("\n", lines)));
      project.run("2025-01-01");
    });

    List<Sale> loaded =
        sales.stream()
            .filter(
                sale -> sale.amount() > 0 && (!rejects || !history(shops, sale.shop()).isEmpty()))
            .toList();
    assertThat(project.query(versionsOf("person")))
        .containsExactlyInAnyOrderElementsOf(expectedVersions(people));
    assertThat(project.query(versionsOf("shop")))
        .containsExactlyInAnyOrderElementsOf(expectedVersions(shops));
    assertThat(
            project.query(
                "select f.id, amount, p.id, p.valid_from::date, s.id, s.valid_from::date from"
                    + " fact_sales f join dim_person p using (person_key) join dim_shop s using"
                    + " (shop_key)"))
        .containsExactlyInAnyOrderElementsOf(
            loaded.stream()
                .map(sale ->
                    sale.id()
                        + ","
                        + sale.amount()
                        + ","
                        + sale.person()
                        + ","
                        + at(people, sale.person(), sale.day()).map(Version::from).orElse(FIRST)
                        + ","
                        + at(shops, sale.shop(), sale.day())
                            .map(version -> sale.shop() + "," + version.from())
                            .orElse("," + FIRST))
                .toList());
    assertThat(project.query("select id from dim_person where is_inferred"))
        .containsExactlyInAnyOrderElementsOf(
            loaded.stream()
                .map(Sale::person)
                .filter(id -> history(people, id).isEmpty())
                .map(String::valueOf)
                .collect(toSet()));
    Map<String, Integer> cities =
        loaded.stream()
            .collect(
                groupingBy(
                    sale -> at(people, sale.person(), sale.day()).map(Version::city).orElse("N/A"),
                    Collectors.summingInt(Sale::amount)));
    assertThat(project.query("select * from agg_cities"))
        .containsExactlyInAnyOrderElementsOf(
            cities.entrySet().stream().map(city -> city.getKey() + "," + city.getValue()).toList());
  }

  private static String versionsOf(String dimension) {
    return "select id, valid_from::date, valid_to::date, is_current, city, is_deleted, mail, tier,"
        + " previous_tier, origin from dim_"
        + dimension
        + " where id > 0 and not is_inferred";
  }

  private static Seen observe(Random random, int id, LocalDate day) {
    Supplier<String> value = () -> List.of("a", "a", "b", "").get(random.nextInt(4));
    return new Seen(id, day, value.get(), value.get(), value.get(), value.get(), false);
  }

  private void deal(int load, String file, String header, String line) {
    deliveries
        .computeIfAbsent(load, key -> new TreeMap<>())
        .computeIfAbsent(file, key -> new ArrayList<>(List.of(header)))
        .add(line);
  }

  /** Some observations come first with wrong values, and are corrected by a later load. */
  private List<Seen> dealPeople(Random random) {
    List<Seen> truth = new ArrayList<>();
    for (int id = 1; id <= MEMBERS; id++) {
      for (int day : random.ints(0, 20).distinct().limit(random.nextInt(7)).toArray()) {
        int[] loads =
            random.ints(0, LOADS).distinct().limit(1 + random.nextInt(2)).sorted().toArray();
        for (int load : loads) {
          Seen seen = observe(random, id, START.plusDays(day));
          deal(
              load,
              "changes" + load + ".csv",
              "id,city,mail,tier,origin,day",
              seen.values() + "," + seen.day());
          if (load == loads[loads.length - 1]) {
            truth.add(seen);
          }
        }
      }
    }
    return truth;
  }

  private List<Seen> dealShops(Random random) {
    List<Seen> truth = new ArrayList<>();
    Map<Integer, Seen> last = new HashMap<>();
    for (int day = 0; day < 20; day += 1 + random.nextInt(5)) {
      int load = random.nextInt(LOADS);
      LocalDate date = START.plusDays(day);
      for (int id = 1; id <= MEMBERS; id++) {
        Seen before = last.get(id);
        if (id == 1 || random.nextInt(3) > 0) {
          last.put(id, observe(random, id, date));
          deal(load, "list-" + date + ".csv", "id,city,mail,tier,origin", last.get(id).values());
        } else if (before != null) {
          last.put(
              id,
              new Seen(
                  id, date, before.city(), before.mail(), before.tier(), before.origin(), true));
        }
        Optional.ofNullable(last.get(id)).ifPresent(truth::add);
      }
    }
    return truth;
  }

  /**
   * Each sale comes in up to three editions, of which the last edited counts. An amount of zero
   * voids it.
   */
  private Collection<Sale> dealSales(Random random) {
    List<Sale> latest = new ArrayList<>();
    for (int id = 1; id <= 60; id++) {
      int shop = 1 + random.nextInt(MEMBERS + 1);
      int editions = 1 + random.nextInt(3);
      for (int edition = 1; edition <= editions; edition++) {
        Sale sale =
            new Sale(
                id,
                START.plusDays(random.nextInt(24) - 2),
                1 + random.nextInt(MEMBERS + 2),
                shop,
                random.nextInt(6),
                START.plusDays(edition));
        int load = random.nextInt(LOADS);
        deal(
            load,
            "sales" + load + ".csv",
            "id,day,person,shop,amount,edited",
            Stream.of(id, sale.day(), sale.person(), shop, sale.amount(), sale.edited())
                .map(String::valueOf)
                .collect(joining(",")));
        if (edition == editions) {
          latest.add(sale);
        }
      }
    }
    return latest;
  }

  private static List<Version> history(List<Seen> all, int id) {
    List<Seen> seen =
        all.stream().filter(one -> one.id() == id).sorted(Comparator.comparing(Seen::day)).toList();
    List<Version> versions = new ArrayList<>();
    for (int i = 0; i < seen.size(); i++) {
      Seen now = seen.get(i);
      Seen latest = seen.get(seen.size() - 1);
      String previousTier =
          seen.stream()
              .map(Seen::tier)
              .filter(tier -> !tier.equals(latest.tier()))
              .reduce((first, second) -> second)
              .orElse("");
      if (i == 0
          || !now.city().equals(seen.get(i - 1).city())
          || now.deleted() != seen.get(i - 1).deleted()) {
        versions.add(
            new Version(
                i == 0 ? FIRST : now.day(),
                now.city(),
                now.deleted(),
                String.join(
                    ",", latest.mail(), latest.tier(), previousTier, seen.get(0).origin())));
      }
    }
    return versions;
  }

  private static Optional<Version> at(List<Seen> all, int id, LocalDate day) {
    return history(all, id).stream()
        .filter(version -> !version.from().isAfter(day))
        .reduce((first, second) -> second);
  }

  private static List<String> expectedVersions(List<Seen> all) {
    List<String> rows = new ArrayList<>();
    for (int id = 1; id <= MEMBERS; id++) {
      List<Version> versions = history(all, id);
      for (int i = 0; i < versions.size(); i++) {
        Version version = versions.get(i);
        boolean current = i == versions.size() - 1;
        rows.add(
            Stream.of(
                    id,
                    version.from(),
                    current ? "9999-12-31" : versions.get(i + 1).from(),
                    current,
                    version.city(),
                    version.deleted(),
                    version.rest())
                .map(String::valueOf)
                .collect(joining(",")));
      }
    }
    return rows;
  }
}
