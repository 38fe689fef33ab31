package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Records match if each of their values is alike. The score is that of the least alike. */
record FuzzyRule(Database work, int number, List<Attribute> attributes, Thresholds thresholds)
    implements Rule {

  static final Thresholds DEFAULTS = new Thresholds(0.85, 0.75);

  /**
   * The alphabet in four groups of about equal use. A key leaves two groups out, so whichever one
   * edit is made, one of the six keys stays the same.
   */
  private static final List<String> LETTERS = List.of("eiyjhq", "aouwx", "tdnmpbf", "srlckgzv");

  /** Among many records, a value with more lookalikes would only chain strangers together. */
  private static final int MOST_LOOKALIKES = 12;

  @Override
  public List<Prepared> prepared() {
    return concat(attributes.stream().flatMap(each -> each.prepared().stream()).toList(), keys());
  }

  private List<Prepared> keys() {
    List<String> texts = new ArrayList<>();
    String all = asText(attributes.stream().map(Attribute::text).toList());
    for (int first = 0; first < LETTERS.size(); first++) {
      for (int second = first + 1; second < LETTERS.size(); second++) {
        String dropped = LETTERS.get(first) + LETTERS.get(second);
        texts.add(
            "regexp_replace(%s, '[ %s%s]+', '', 'g')"
                .formatted(all, dropped, dropped.toUpperCase(Locale.ROOT)));
      }
    }
    texts.add(
        asText(attributes.stream().map(each -> Similarity.sortedWords(each.text())).toList()));
    List<Prepared> keys = new ArrayList<>();
    for (String text : texts) {
      keys.add(Prepared.key("_m_fuzzy" + number + "_" + keys.size(), text));
    }
    return keys;
  }

  @Override
  public List<String> blockingKeys(String learned) {
    return keys().stream().map(key -> "r." + key.column().name()).toList();
  }

  /** These also find most values that have several edits, but among many records too much else. */
  List<String> widerKeys() {
    List<String> keys = new ArrayList<>(blockingKeys(""));
    for (Attribute.Part end : List.of(Attribute.Part.HEAD, Attribute.Part.TAIL)) {
      keys.add(Scoring.sum(attributes.size(), i -> attributes.get(i).part("r", end)));
    }
    return keys;
  }

  @Override
  public Rows pairs(Pool pool, String learned) {
    Blocking blocking = new Blocking(work, pool);
    if (pool.isSmall()) {
      blocking.byKeys(widerKeys()).byWordsIfSmall(attributes);
    } else {
      // The last key is that of all the words, which equal records share.
      List<String> keys = blockingKeys(learned);
      blocking
          .byKeys(keys.subList(0, keys.size() - 1), MOST_LOOKALIKES)
          .byKeys(keys.subList(keys.size() - 1, keys.size()));
    }
    Rows candidates = blocking.candidates();
    Rows pairs = score(Blocking.sides(candidates, pool.records()));
    work.discard(candidates);
    return pairs;
  }

  /** Scores the records {@code a} and {@code b} of some joined tables. */
  Rows score(String sides) {
    Map<String, String> why = new LinkedHashMap<>();
    for (Attribute attribute : attributes) {
      why.put(
          attribute.name(),
          sql("case when {alike} = 1 then 'equal' else printf('%d%% alike', cast(floor({alike} *"
                  + " 100) as integer)) end")
              .with("alike", "_alike" + attribute.number())
              .text());
    }
    return work.work(
        "alike",
        sql("""
        select _left, _right, round(least({scores}), 6) as _score, _score >= {match} as _is_match,
               case when not _is_match then {why} end as _why
        from (select a._key_id as _left, b._key_id as _right, {similarities} from {sides} where {possible} offset 0) s
        where _score >= {review}
        """)
            .with("scores", each(attributes, attribute -> "_alike" + attribute.number()))
            .with("similarities", each(attributes, FuzzyRule::similarity))
            .with("possible", allOf(attributes, this::mayBeAlike))
            .with("sides", sides)
            .with("why", DuckDb.json(why))
            .with("match", thresholds.match())
            .with("review", thresholds.review())
            .text());
  }

  /**
   * A quick test that spares most strangers the slow one. It allows for two exchanged neighbours.
   */
  private String mayBeAlike(Attribute attribute) {
    return sql("""
    case when {equal} then true
         when least(strlen({a}), strlen({b})) < {review} * greatest(strlen({a}), strlen({b})) - 0.001 then false
         when contains(a.{text}, ' ') and contains(b.{text}, ' ') and jaccard({a}, {b}) >= {review} then true
         else levenshtein({a}, {b}) <= 1.001 + (1 - {review}) * greatest(strlen({a}), strlen({b})) end
    """)
        .with("equal", attribute.isEqual())
        .with("text", attribute.text())
        .with("a", Standardizer.withoutSpaces("a." + attribute.text()))
        .with("b", Standardizer.withoutSpaces("b." + attribute.text()))
        .with("review", thresholds.review())
        .text();
  }

  private static String similarity(Attribute attribute) {
    return sql("case when {equal} then cast(1 as double) else {score} end as _alike{number}")
        .with("equal", attribute.isEqual())
        .with("score", Similarity.ofUnequal("a." + attribute.text(), "b." + attribute.text()))
        .with("number", attribute.number())
        .text();
  }
}
