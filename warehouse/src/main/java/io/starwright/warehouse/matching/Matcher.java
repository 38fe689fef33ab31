package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.config.model.Column;
import io.starwright.config.model.Equivalences;
import io.starwright.config.model.MatchRule;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Applies a dimension's match rules to records. It keeps nothing between calls. */
public final class Matcher {
  private static final List<SqlColumn> PAIR =
      SqlColumn.parse(
          "_left bigint, _right bigint, _rule integer, _score double precision, _is_match boolean,"
              + " _why varchar");

  /** A record keeps its matches with so many neighbours by key id, on either side. */
  private static final int MATCHES_KEPT = 4;

  private static final int DOUBTS_KEPT = 2;

  private final Database database;
  private final Database work;
  private final Equivalences equivalences;
  private final Map<String, Attribute> attributes = new LinkedHashMap<>();
  private final List<Rule> rules = new ArrayList<>();

  public Matcher(Database database, List<MatchRule> rules, Equivalences equivalences) {
    this.database = database;
    this.work = database.workArea();
    this.equivalences = equivalences;
    for (MatchRule rule : rules) {
      List<Attribute> compared = rule.columns().stream().map(this::attribute).distinct().toList();
      int number = this.rules.size();
      // One column has no other to be weighed against, so nothing could be learned of it.
      MatchRule.Kind kind =
          rule.kind() == MatchRule.Kind.PROBABILISTIC && compared.size() == 1
              ? MatchRule.Kind.FUZZY
              : rule.kind();
      this.rules.add(
          switch (kind) {
            case EXACT -> new ExactRule(work, number, compared);
            case FUZZY ->
                new FuzzyRule(work, number, compared, FuzzyRule.DEFAULTS.overriddenBy(rule));
            case PROBABILISTIC ->
                new ProbabilisticRule(
                    database, compared, ProbabilisticRule.DEFAULTS.overriddenBy(rule));
          });
    }
  }

  private Attribute attribute(Column column) {
    return attributes.computeIfAbsent(
        column.name(), name -> new Attribute(name, column.type(), attributes.size()));
  }

  private List<Prepared> prepared() {
    return rules.stream().flatMap(rule -> rule.prepared().stream()).distinct().toList();
  }

  /** The columns of a prepared record beyond {@code _key_id} and {@code _source}. */
  public List<SqlColumn> preparedColumns() {
    return prepared().stream().map(Prepared::column).toList();
  }

  /**
   * Standardizes records and gives them their blocking keys.
   *
   * @param records a work relation of {@code _key_id}, {@code _source} and the rules' columns
   */
  public Rows prepare(Object records) {
    return work.work(
        "prepared",
        new Standardizer(work, equivalences)
            .prepare(database.fetch(records), List.copyOf(attributes.values()), prepared()));
  }

  /** What {@link #pairs} needs to know of all the records. It holds none of their values. */
  public String learn(Rows prepared) {
    Rows near = new Rows(database.fetch(prepared), prepared.count());
    return String.join(
        "\n",
        concat(
            List.of(String.valueOf(near.count())),
            rules.stream().map(rule -> rule.learn(near)).toList()));
  }

  /**
   * Scores fresh records against each other and against stored ones. Each pair has {@code _left}
   * below {@code _right}, the index of the first {@code _rule} that matches or else doubts, its
   * {@code _score}, whether it {@code _is_match}, and if it is doubtful, {@code _why}.
   *
   * @param stored a relation of the other prepared records, which may be in the warehouse
   */
  public Rows pairs(Rows fresh, String stored, String learned) {
    if (fresh.isEmpty() || rules.isEmpty()) {
      return work.work("pairs", "select * from " + SqlColumn.noRows(PAIR));
    }
    List<String> lines = List.of(learned.split("\n", -1));
    long population = Math.max(fresh.count(), Long.parseLong(lines.get(0)));
    List<String> lessons = lines.subList(1, lines.size());
    List<Integer> numbers = IntStream.range(0, rules.size()).boxed().toList();
    String columns = "_key_id, _source, " + names(SqlColumn.namesOf(preparedColumns()));
    String others = "(select " + columns + " from " + stored + " s)";
    List<Rows> spent = new ArrayList<>();
    String near;
    if (Pool.wantsAll(fresh.count(), population)) {
      others = database.fetch(others);
      near = others;
    } else {
      List<String> keys =
          numbers.stream()
              .flatMap(i -> rules.get(i).blockingKeys(lessons.get(i)).stream())
              .distinct()
              .toList();
      spent.add(Pool.neighbours(database, fresh, others, keys));
      near = database.fetch(spent.get(0));
    }
    String incoming =
        "select " + columns + ", true as _is_fresh from " + database.fetch(fresh) + " f";
    String known = "select " + columns + ", false as _is_fresh from ";
    Pool pool =
        new Pool(
            unionAll(List.of(incoming, known + near + " s")),
            fresh.count(),
            unionAll(List.of(incoming, known + others + " s")),
            population);
    List<String> found = new ArrayList<>();
    for (int i : numbers) {
      Rows byRule = rules.get(i).pairs(pool, lessons.get(i));
      found.add("select *, " + i + " as _rule from " + byRule);
      spent.add(byRule);
    }
    Rows pairs = thinned(unionAll(found));
    spent.forEach(database::discard);
    return pairs;
  }

  /** Each pair once, and only as many as keep a group together when some of its records leave. */
  private Rows thinned(String found) {
    return work.work(
        "pairs",
        sql("""
        with decided as (select * from {found} f {firstRule})
        select {columns} from (
          (select * from decided where _is_match
           qualify row_number() over (partition by _left order by _right) <= {matches}
                or row_number() over (partition by _right order by _left desc) <= {matches})
          union all
          (select * from decided where not _is_match
           qualify row_number() over (partition by _left order by _score desc, _right) <= {doubts}
               and row_number() over (partition by _right order by _score desc, _left) <= {doubts})) kept
        """)
            .with("found", found)
            .with(
                "firstRule",
                rules.size() == 1
                    ? ""
                    : "qualify row_number() over (partition by _left, _right order by _is_match"
                        + " desc, _rule) = 1")
            .with("columns", each(PAIR, column -> column.holding(column.name())))
            .with("matches", MATCHES_KEPT)
            .with("doubts", DOUBTS_KEPT)
            .text());
  }
}
