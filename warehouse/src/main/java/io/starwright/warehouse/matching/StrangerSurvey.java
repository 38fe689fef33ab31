package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures how {@link Strangers} compare, and which of their columns go together. */
record StrangerSurvey(Database work, List<Attribute> attributes, Rows prepared) {
  private static final int RANDOM_RECORDS = 2500;
  private static final int STRANGERS_OF_A_RECORD = 12;

  /** The usual rates count as much as so many pairs. */
  private static final double PRIOR_STRANGERS = 200;

  /** A column goes with another if being equal in that makes it this much of the way to certain. */
  private static final double LEAST_TIE = 0.5;

  /** It must also be so many standard deviations from chance, in so many pairs. */
  private static final double LEAST_DEVIATIONS = 3.5;

  private static final int LEAST_PAIRS = 8;

  private static final double LEAST_BY_CHANCE = 0.0625;

  /** Among fewer, a member's own records would pass for strangers that are tied. */
  private static final int LEAST_RECORDS = 200;

  /** Standardized, with the year first or last. */
  private static final String DATE =
      "YEAR ?[01]?\\d ?[0-3]?\\d|[0-3]?\\d ?[0-3]?\\d ?YEAR".replace("YEAR", "(1[6-9]|20)\\d\\d");

  /** Random pairs. They count as found by every key, since no key has picked them. */
  String randomPairs() {
    return sql("""
    with shuffled as (
      select _key_id, row_number() over (order by md5(cast(_key_id as varchar))) as _place
      from {prepared} where {sampled})
    select a._key_id as _left, b._key_id as _right, -1 as _keys
    from shuffled a cross join range(1, {each} + 1) s(_step) join shuffled b on b._place = a._place + _step
    """)
        .with("prepared", prepared)
        .with("sampled", Pool.sample(RANDOM_RECORDS, prepared.count()))
        .with("each", STRANGERS_OF_A_RECORD)
        .text();
  }

  /** Takes the compared pairs, both random and found by these keys. */
  List<Strangers> measure(Rows compared, List<BlockingKey> keys, List<Double> rareShares) {
    List<Strangers> untied =
        places()
            .map(i ->
                new Strangers(
                    rates(attributes.get(i), compared),
                    rareShares.get(i),
                    List.of(),
                    isDate(attributes.get(i))))
            .toList();
    if (prepared.count() < LEAST_RECORDS) {
      return untied;
    }
    Rows judged = judged(compared, untied);
    List<Set<Integer>> ties = places().<Set<Integer>>map(i -> new TreeSet<>()).toList();
    List<Double> byChance = new ArrayList<>();
    for (int i = 0; i < attributes.size(); i++) {
      String equal = equalIn(i, judged, keys);
      byChance.add(rareByChance(attributes.get(i), equal));
      for (int follower : followers(i, equal, untied)) {
        ties.get(i).add(follower);
        ties.get(follower).add(i);
      }
    }
    work.discard(judged);
    return places()
        .map(i ->
            new Strangers(
                untied.get(i).rates(),
                rareShares.get(i) * byChance.get(i),
                List.copyOf(ties.get(i)),
                untied.get(i).isDate()))
        .toList();
  }

  /**
   * The pairs that are equal in a column. Only those that its own key has found can tell about the
   * rest, as another key picks pairs for being equal in more.
   */
  private String equalIn(int place, Rows judged, List<BlockingKey> keys) {
    int key = keys.indexOf(BlockingKey.of(place));
    return sql("(select * from {judged} where {level} = {equal} and {unpicked})")
        .with("judged", judged)
        .with("level", attributes.get(place).level())
        .with("equal", Agreement.EQUAL.sql())
        .with("unpicked", key < 0 ? "_keys = -1" : "_keys & " + (1L << key) + " <> 0")
        .text();
  }

  /**
   * How often two records with the same rare value are strangers. Where they seldom are, the value
   * is rarer among members than its count says.
   */
  private double rareByChance(Attribute attribute, String equal) {
    return work.list(
            sql("select greatest({least}, (count(*) filter (_is_unlikely) + 2) / (count(*) + 2))"
                    + " from {equal} e where {share} is null")
                .with("least", LEAST_BY_CHANCE)
                .with("equal", equal)
                .with("share", attribute.share())
                .text(),
            row -> row.getDouble(1))
        .get(0);
  }

  private Stream<Integer> places() {
    return IntStream.range(0, attributes.size()).boxed();
  }

  /** Sources often keep dates as text. */
  private boolean isDate(Attribute attribute) {
    return attribute.type().isTime()
        || work.number(
                sql("select (avg(regexp_full_match({text}, {date})::integer) > 0.8)::integer from"
                        + " {prepared} where {sampled}")
                    .with("text", attribute.text())
                    .with("date", Sql.literal(DATE))
                    .with("prepared", prepared)
                    .with("sampled", Pool.sample(RANDOM_RECORDS, prepared.count()))
                    .text())
            == 1;
  }

  private List<Double> rates(Attribute attribute, Rows compared) {
    return work.list(
        sql("""
        select (count(c._left) + {prior} * _usual) / (sum(count(c._left)) over () + {prior})
        from (values {levels}) l(_level, _usual) left join (select * from {compared} where _keys = -1) c on c.{level} = l._level
        group by _level, _usual order by _level
        """)
            .with("prior", PRIOR_STRANGERS)
            .with(
                "levels",
                each(
                    List.of(Agreement.values()),
                    level -> "(" + level.sql() + ", " + level.usualInStrangers + ")"))
            .with("compared", compared)
            .with("level", attribute.level())
            .text(),
        row -> row.getDouble(1));
  }

  /** The pairs, and whether each is no match by the usual weights. */
  private Rows judged(Rows compared, List<Strangers> untied) {
    return work.work(
        "judged",
        sql("select _keys, {levels}, {odds} + {evidence} < 0 as _is_unlikely from {surprises} s")
            .with("levels", each(attributes, one -> one.level() + ", " + one.share()))
            .with("surprises", Strangers.surprises(compared.relation(), attributes, untied))
            .with("odds", Scoring.number(Estimation.usualOdds(prepared.count())))
            .with(
                "evidence",
                Scoring.sum(
                    attributes.size(),
                    i ->
                        "coalesce(_surprise%s + %s, 0)"
                            .formatted(i, Agreement.usualBits(attributes.get(i)))))
            .text());
  }

  /** The columns that are mostly close where strangers are equal in this one. */
  private List<Integer> followers(int place, String equal, List<Strangers> untied) {
    return work.query(
        sql("select {counts} from {equal} e where _is_unlikely")
            .with(
                "counts",
                each(
                    attributes,
                    other ->
                        "count(%s), count(*) filter (%s < %s)"
                            .formatted(other.level(), other.level(), Agreement.DIFFERS.sql())))
            .with("equal", equal)
            .text(),
        result -> {
          result.next();
          List<Integer> followers = new ArrayList<>();
          for (int other = 0; other < attributes.size(); other++) {
            double byChance = 1 - untied.get(other).rates().get(Agreement.DIFFERS.rank());
            if (other != place
                && isTie(result.getLong(2 * other + 1), result.getLong(2 * other + 2), byChance)) {
              followers.add(other);
            }
          }
          return followers;
        });
  }

  private static boolean isTie(long pairs, long close, double byChance) {
    double excess = close - pairs * byChance;
    return pairs >= LEAST_PAIRS
        && excess >= LEAST_TIE * pairs * (1 - byChance)
        && excess >= LEAST_DEVIATIONS * Math.sqrt(pairs * byChance * (1 - byChance));
  }
}
