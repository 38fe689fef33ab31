package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Equivalences;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the entries of a reference list that are most like some values, as a fuzzy rule would. */
public final class Nearest {
  /** More entries under one key are not tried. A list that is no longer is tried whole. */
  private static final int LARGEST_BLOCK = 300;

  private final Database work;
  private final List<Attribute> attributes;
  private final FuzzyRule fuzzy;
  private final ExactRule exact;
  private final Standardizer standardizer;
  private final Rows entries;

  /**
   * Prepares a list for any number of questions.
   *
   * @param list a work relation with a {@code _key_id} and these columns of text
   * @param threshold the least score of an entry that is found
   */
  public Nearest(
      Database database,
      Object list,
      List<String> columns,
      double threshold,
      Equivalences equivalences) {
    this.work = database.workArea();
    this.attributes =
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Attribute(columns.get(i), ColumnType.TEXT, i))
            .toList();
    this.fuzzy = new FuzzyRule(work, 0, attributes, new Thresholds(threshold, threshold));
    this.exact = new ExactRule(work, 0, attributes);
    this.standardizer = new Standardizer(work, equivalences);
    this.entries = prepare(list);
  }

  private Rows prepare(Object rows) {
    return work.work(
        "prepared",
        standardizer.prepare(
            "(select *, null as _source from " + rows + " r)",
            attributes,
            concat(fuzzy.prepared(), exact.prepared())));
  }

  /**
   * For each row {@code _left} of a relation that is laid out like the list, the best entries
   * {@code _right} and their {@code _score}. Of those that score the same, one with the row's very
   * accents is better.
   */
  public Rows to(Object values) {
    Rows asked = prepare(values);
    Rows scored =
        fuzzy.score(
            sql("""
            (select distinct q._key_id as _left, e._key_id as _right
             from {asked} q join (select * from {entries} k qualify count(*) over (partition by _block) <= {largest}) e using (_block)) p
            join {askedRows} a on a._key_id = p._left join {entryRows} b on b._key_id = p._right
            """)
                .with("asked", blocks(asked))
                .with("entries", blocks(entries))
                .with("largest", LARGEST_BLOCK)
                .with("askedRows", asked)
                .with("entryRows", entries)
                .text());
    Rows best =
        work.work(
            "nearest",
            sql("""
            select _left, _right, _score from {scored} p
            join {asked} a on a._key_id = _left join {entries} b on b._key_id = _right
            qualify rank() over (partition by _left order by _score desc, a.{exact} = b.{exact} desc) = 1
            """)
                .with("scored", scored)
                .with("asked", asked)
                .with("entries", entries)
                .with("exact", exact.key())
                .text());
    work.discard(scored);
    work.discard(asked);
    return best;
  }

  /** Each row under each of its keys, and under one that all share. */
  private String blocks(Rows prepared) {
    return sql("(select distinct * from (select _key_id, unnest([0, {keys}]) as _block from"
            + " {prepared} r) u)")
        .with("keys", String.join(", ", fuzzy.widerKeys()))
        .with("prepared", prepared)
        .text();
  }
}
