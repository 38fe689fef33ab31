package io.starwright.warehouse.matching;

import static io.starwright.warehouse.matching.Standardizer.withoutSpaces;
import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Template;
import java.util.List;
import java.util.Locale;

/** The SQL that gives pairs an {@link Agreement} in each column. */
record Comparison(List<Attribute> attributes) {

  /**
   * The pairs, with each column's level and the share of the commoner value, and the {@code
   * _source} that both records are from, if there is one. An offset keeps DuckDB from copying an
   * expression to each place that reads it.
   */
  String of(Object pairs, Object records) {
    return sql("""
    (select _left, _right, _keys, _source, {levels}, {shares}
     from (select *, {measures}
           from (select p.*, case when a._source = b._source then a._source end as _source, {values}
                 from {sides}) v) m
     offset 0)
    """)
        .with("levels", each(attributes, Comparison::judged))
        .with("shares", each(attributes, one -> one.share() + ", " + one.wordShare()))
        .with("measures", each(attributes, Comparison::measures))
        .with("values", each(attributes, this::values))
        .with("sides", Blocking.sides(pairs, records))
        .text();
  }

  private String values(Attribute attribute) {
    return sql("""
    {equal} as _equal{n}, {swapped} as _swapped{n}, greatest(a.{share}, b.{share}) as {share},
    greatest(a.{wordShare}, b.{wordShare}) as {wordShare},
    a.{text} as _words_a{n}, b.{text} as _words_b{n},
    case when not _equal{n} then {a} end as _a{n}, case when not _equal{n} then {b} end as _b{n}
    """)
        .with("n", attribute.number())
        .with("equal", attribute.isEqual())
        .with(
            "swapped",
            anyOf(
                attributes.stream().filter(other -> !other.equals(attribute)).toList(),
                other ->
                    "(%s = %s and %s is distinct from %s)"
                        .formatted(
                            attribute.whole("a"),
                            other.whole("b"),
                            other.whole("a"),
                            other.whole("b"))))
        .with("share", attribute.share())
        .with("wordShare", attribute.wordShare())
        .with("text", attribute.text())
        .with("a", withoutSpaces("a." + attribute.text()))
        .with("b", withoutSpaces("b." + attribute.text()))
        .text();
  }

  /** Edits are counted only where a quicker measure finds the texts close, and not in long ones. */
  private static String measures(Attribute attribute) {
    return sql("""
    greatest(strlen(_a{n}), strlen(_b{n})) as _length{n},
    case when _length{n} <= 80 and jaro_similarity(_a{n}, _b{n}) >= 0.7 then {edits} end as _edits{n},
    case when not _equal{n} and (contains(_words_a{n}, ' ') or contains(_words_b{n}, ' '))
         then len(list_intersect(string_split(_words_a{n}, ' '), string_split(_words_b{n}, ' '))) end as _shared{n},
    strlen(_words_a{n}) - strlen(_a{n}) + 1 as _count_a{n}, strlen(_words_b{n}) - strlen(_b{n}) + 1 as _count_b{n}
    """)
        .with("edits", Similarity.edits("_a" + attribute.number(), "_b" + attribute.number()))
        .with("n", attribute.number())
        .text();
  }

  private static String judged(Attribute attribute) {
    Template level =
        sql("""
        cast(case
          when _equal{n} then {equal}
          when _edits{n} <= greatest(1, _length{n} // 10) or _shared{n} >= 0.85 * greatest(_count_a{n}, _count_b{n}) then {nearly}
          when _swapped{n} then {swapped}
          when _equal{n} is null then null
          when _edits{n} <= 0.22 * _length{n} or _shared{n} >= 0.85 * least(_count_a{n}, _count_b{n})
            or starts_with(_a{n}, _b{n}) or starts_with(_b{n}, _a{n}) then {alike}
          when _edits{n} <= 0.35 * _length{n} or _shared{n} > 0.5 * least(_count_a{n}, _count_b{n}) then {partly}
          when _edits{n} <= 0.5 * _length{n} or _shared{n} >= 0.3 * least(_count_a{n}, _count_b{n}) then {slightly}
          else {differs} end as tinyint) as {level}
        """)
            .with("n", attribute.number())
            .with("level", attribute.level());
    for (Agreement agreement : Agreement.values()) {
      level.with(agreement.name().toLowerCase(Locale.ROOT), agreement.sql());
    }
    return level.text();
  }
}
