package io.starwright.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Deals a snowflake, a hierarchy and a bridge into loads in random order, and undoes some. After
 * each load, every fact must lead where a few lines of Java say, which see all the rows so far.
 */
@OnEveryWarehouse
class RelationsOrderTest {

  private static final String MODEL =
      """
      name: t
      sources:
        s:
          folder: data
          tables:
            people: { file: "people*.csv", optional: true }
            teams: { file: "teams*.csv", optional: true }
            sites: { file: "sites*.csv", optional: true }
            aliases: { file: "aliases*.csv", optional: true }
            duties: { file: "duties*.csv", optional: true }
            sales: { file: "sales*.csv", optional: true }
      dimensions:
        person:
          from: s.people
          key: [id]
          changed_at: day
          references: { team: { by: [a], scd: 2, missing: %missing } }
          hierarchies: { org: { parent: [b], cycles: warn, missing: %missing } }
          alias_table: { from: s.aliases, key: [id], member: [a] }
          columns: { id: integer, b: { type: integer, scd: %scd } }
        team:
          from: s.teams
          key: [id]
          changed_at: day
          references: { site: { by: [a], missing: %missing }, home: { dimension: site, by: [b], version: current, missing: %missing } }
          columns: { id: integer }
        site: { from: s.sites, key: [id], changed_at: day, columns: { id: integer, a: { type: integer, scd: 2 } } }
      facts:
        sales:
          from: s.sales
          key: [id]
          at: day
          references: { person: { by: [a], missing: %missing } }
          columns: { id: integer, day: date }
      bridges:
        duties:
          from: s.duties
          mode: upsert
          references: { person: { by: [id], missing: %missing }, team: { by: [a], missing: %missing } }
          per: person
          weight: b
          since: day
      aggregates:
        sites: { fact: sales, by: [person.team.site.a], measures: { sales: count(*) } }
      """;

  private static final int PEOPLE = 7;
  private static final int TEAMS = 4;
  private static final int SITES = 3;
  private static final int LOADS = 4;
  private static final int DAYS = 12;
  private static final int UNKNOWN = -1;
  private static final int NONE = -2;
  private static final LocalDate START = LocalDate.of(2024, 1, 1);

  /** A row of any source table. Zero stands for an empty value. */
  private record Row(String table, int load, int id, int day, int a, int b) {
    String line() {
      return id + "," + START.plusDays(day) + "," + (a == 0 ? "" : a) + "," + (b == 0 ? "" : b);
    }
  }

  private final List<Row> loaded = new ArrayList<>();
  private boolean infers;
  private boolean bossHasHistory;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 1));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void leadsEachFactToTheSamePlaceWhateverTheOrder(long seed, @TempDir Path folder) {
    Random random = new Random(seed);
    infers = seed % 2 == 0;
    bossHasHistory = seed % 3 < 2;
    List<Row> rows = deal(random);
    Sandbox project =
        new Sandbox(folder)
            .model(
                MODEL
                    .replace("%missing", infers ? "infer" : "unknown")
                    .replace("%scd", bossHasHistory ? "2" : "1"));
    int undone = 1 + random.nextInt(LOADS - 1);
    for (int load : IntStream.range(0, LOADS).toArray()) {
      List<Row> arriving = rows.stream().filter(row -> row.load() == load).toList();
      arriving.stream()
          .collect(Collectors.groupingBy(Row::table, Collectors.mapping(Row::line, joining("\n"))))
          .forEach((table, lines) ->
              project.file("data/" + table + load + ".csv", "id,day,a,b\n" + lines));
      if (load == undone) {
        Map<String, List<String>> before = project.snapshot();
        project.run("2025-01-01");
        project.expect(0, "undo");
        assertThat(project.snapshot()).isEqualTo(before);
      }
      project.run("2025-01-01");
      loaded.addAll(arriving);
      compare(project);
    }
    List<List<String>> derived = derivedTables(project);
    project.expect(0, "rebuild");
    assertThat(derivedTables(project)).isEqualTo(derived);
  }

  private static List<List<String>> derivedTables(Sandbox project) {
    return Stream.of("dim_person", "dim_team", "bridge_org", "bridge_duties")
        .map(table -> project.query("select * from " + table).stream().sorted().toList())
        .toList();
  }

  /** Each table names one member more than ever comes, and one person's number is an alias. */
  private static List<Row> deal(Random random) {
    List<Row> rows = new ArrayList<>();
    dealHistories(
        random,
        rows,
        "people",
        PEOPLE,
        () -> random.nextInt(TEAMS + 2),
        () -> random.nextInt(PEOPLE + 3));
    dealHistories(
        random,
        rows,
        "teams",
        TEAMS,
        () -> random.nextInt(SITES + 2),
        () -> random.nextInt(SITES + 2));
    dealHistories(random, rows, "sites", SITES, () -> 1 + random.nextInt(3), () -> 0);
    dealHistories(
        random,
        rows,
        "duties",
        PEOPLE + 1,
        () -> 1 + random.nextInt(TEAMS + 1),
        () -> 1 + random.nextInt(3));
    rows.add(
        new Row("aliases", random.nextInt(LOADS), PEOPLE + 2, 0, 1 + random.nextInt(PEOPLE), 0));
    for (int id = 1; id <= 60; id++) {
      rows.add(
          new Row(
              "sales",
              random.nextInt(LOADS),
              id,
              random.nextInt(DAYS + 2) - 1,
              random.nextInt(PEOPLE + 3),
              0));
    }
    return rows;
  }

  private static void dealHistories(
      Random random, List<Row> rows, String table, int members, IntSupplier a, IntSupplier b) {
    for (int id = 1; id <= members; id++) {
      for (int day : random.ints(0, DAYS).distinct().limit(1 + random.nextInt(4)).toArray()) {
        rows.add(new Row(table, random.nextInt(LOADS), id, day, a.getAsInt(), b.getAsInt()));
      }
    }
  }

  private void compare(Sandbox project) {
    List<String> snowflake = new ArrayList<>();
    List<String> ancestors = new ArrayList<>();
    List<String> shares = new ArrayList<>();
    Map<String, Integer> sites = new HashMap<>();
    for (Row sale : rowsOf("sales").toList()) {
      int day = sale.day();
      int person = member("people", sale.a());
      int team = follow("people", person, day, Row::a, "teams");
      int site = follow("teams", team, DAYS, Row::a, "sites");
      int home = follow("teams", team, DAYS, Row::b, "sites");
      snowflake.add(text(sale.id(), team, site, valueOf(site, day), home, valueOf(home, DAYS)));
      sites.merge(valueOf(site, day), 1, Integer::sum);
      boolean isLeaf =
          IntStream.rangeClosed(1, PEOPLE).noneMatch(other -> parent(other, day) == person);
      for (int up = person, depth = 0; up != 0; up = parent(up, day), depth++) {
        ancestors.add(text(sale.id(), up, depth, parent(up, day) == 0, isLeaf));
      }
      Map<Integer, Integer> weights = weights(person, day);
      int total = weights.values().stream().mapToInt(Integer::intValue).sum();
      weights.forEach(
          (duty, weight) -> shares.add(text(sale.id(), duty, Math.round(1e6 * weight / total))));
    }
    String during = " and f.day >= b.valid_from and f.day < b.valid_to";
    assertThat(
            project.query(
                """
                select f.id, coalesce(t.id, t.team_key), coalesce(s.id, s.site_key), s.a, coalesce(h.id, h.site_key), h.a
                from fact_sales f join dim_person p using (person_key) join dim_team t using (team_key)
                join dim_site s using (site_key) join dim_site h on h.site_key = t.home_key
                """))
        .containsExactlyInAnyOrderElementsOf(snowflake);
    assertThat(project.query("select * from agg_sites"))
        .containsExactlyInAnyOrderElementsOf(
            sites.entrySet().stream().map(site -> text(site.getKey(), site.getValue())).toList());
    assertThat(
            project.query(
                "select f.id, coalesce(a.id, a.person_key), depth, is_top, is_leaf from fact_sales"
                    + " f join bridge_org b on b.descendant_key = f.person_key"
                    + (bossHasHistory ? during : "")
                    + " join dim_person a on a.person_key = b.ancestor_key and a.is_current"))
        .containsExactlyInAnyOrderElementsOf(ancestors);
    assertThat(
            project.query(
                "select f.id, coalesce(t.id, t.team_key), round(weight * 1000000)::bigint from"
                    + " fact_sales f join bridge_duties b on b.person_key = f.person_key"
                    + during
                    + " join dim_team t on t.team_key = b.team_key and t.is_current"))
        .containsExactlyInAnyOrderElementsOf(shares);
  }

  private static String text(Object... values) {
    return Stream.of(values).map(String::valueOf).collect(joining(","));
  }

  private Stream<Row> rowsOf(String table) {
    return loaded.stream().filter(row -> row.table().equals(table));
  }

  /** A member's first row also holds for the days before it. */
  private Optional<Row> at(String table, int id, int day) {
    List<Row> own =
        rowsOf(table)
            .filter(row -> row.id() == id)
            .sorted(Comparator.comparingInt(Row::day))
            .toList();
    return own.stream()
        .filter(row -> row.day() <= day)
        .reduce((earlier, later) -> later)
        .or(() -> own.stream().findFirst());
  }

  private int member(String table, int named) {
    int id =
        rowsOf("aliases")
            .filter(alias -> table.equals("people") && alias.id() == named)
            .map(Row::a)
            .findFirst()
            .orElse(named);
    return id == 0 ? NONE : infers || at(table, id, 0).isPresent() ? id : UNKNOWN;
  }

  private int follow(String table, int id, int day, ToIntFunction<Row> by, String target) {
    return id < 0
        ? id
        : at(table, id, day).map(row -> member(target, by.applyAsInt(row))).orElse(UNKNOWN);
  }

  private String valueOf(int site, int day) {
    return at("sites", site, day).map(row -> String.valueOf(row.a())).orElse("");
  }

  /** Zero at the top. */
  private int namedParent(int person, int day) {
    int boss =
        at("people", person, bossHasHistory ? day : DAYS)
            .map(row -> member("people", row.b()))
            .orElse(NONE);
    return boss == NONE || boss == person ? 0 : boss;
  }

  private int parent(int person, int day) {
    int boss = namedParent(person, day);
    return IntStream.iterate(boss, up -> namedParent(up, day))
            .limit(PEOPLE)
            .anyMatch(up -> up == person)
        ? UNKNOWN
        : boss;
  }

  private Map<Integer, Integer> weights(int person, int day) {
    Map<Integer, Integer> byTeam = new HashMap<>();
    rowsOf("duties")
        .filter(row -> row.id() == person && row.day() <= day)
        .sorted(Comparator.comparingInt(Row::day))
        .forEach(row -> byTeam.put(row.a(), row.b()));
    Map<Integer, Integer> weights = new HashMap<>();
    byTeam.forEach((team, weight) -> weights.merge(member("teams", team), weight, Integer::sum));
    return weights.isEmpty() ? Map.of(person == UNKNOWN ? UNKNOWN : NONE, 1) : weights;
  }
}
