package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Joins matching records into clusters. Verdicts come first, from the latest back, and then the
 * matches from the best down. One that would contradict what came before it is passed over, so a
 * "different" cuts a chain at its weakest link.
 */
public final class Clusters {
  /** Records are known by their rank among the key ids. A root is the lowest of its cluster. */
  private final int[] parents;

  /** By root, the roots that it must stay apart from. */
  private final Map<Integer, Set<Integer>> apart = new HashMap<>();

  private Clusters(int records) {
    parents = new int[records];
    Arrays.setAll(parents, record -> record);
  }

  /**
   * Gives each record's {@code _key_id} its {@code _cluster}, which is the lowest key id in it. All
   * three are work relations, and a link to a record that is not among them is ignored.
   *
   * @param records with {@code _key_id}
   * @param edges matches, with {@code _left}, {@code _right}, {@code _rule} and {@code _score}
   * @param verdicts with {@code _left}, {@code _right}, {@code _is_same} and {@code _order}
   */
  public static Rows of(Database database, Object records, Object edges, Object verdicts) {
    DuckDbDatabase work = database.workArea();
    Rows ranked =
        work.work(
            "ranked",
            "select _key_id, cast(row_number() over (order by _key_id) - 1 as integer) as _rank"
                + " from "
                + database.fetch(records)
                + " r");
    Clusters clusters = new Clusters(Math.toIntExact(ranked.count()));
    work.stream(
        sql("""
        select a._rank, b._rank, _is_same
        from (select _left, _right, _is_same, 0 as _stage, -_order as _turn, 0 as _score from {verdicts} v
              union all
              select _left, _right, true, 1, _rule, _score from {edges} e) l
        join {ranked} a on a._key_id = _left join {ranked} b on b._key_id = _right
        order by _stage, _turn, _score desc, _left, _right, _is_same
        """)
            .with("verdicts", database.fetch(verdicts))
            .with("edges", database.fetch(edges))
            .with("ranked", ranked)
            .text(),
        chunk -> {
          var left = chunk.vector(0);
          var right = chunk.vector(1);
          var isSame = chunk.vector(2);
          for (long row = 0, rows = chunk.rowCount(); row < rows; row++) {
            int one = clusters.root(left.getInt(row));
            int other = clusters.root(right.getInt(row));
            if (one != other && isSame.getBoolean(row)) {
              clusters.join(Math.min(one, other), Math.max(one, other));
            } else if (one != other) {
              clusters.keepApart(one, other);
            }
          }
        });
    Rows joined =
        work.upload(
            "joined", SqlColumn.parse("_rank integer, _root integer"), clusters.followers());
    Rows result =
        work.work(
            "clusters",
            sql("""
            select r._key_id, coalesce(lowest._key_id, r._key_id) as _cluster
            from {ranked} r left join {joined} j using (_rank) left join {ranked} lowest on lowest._rank = j._root
            """)
                .with("ranked", ranked)
                .with("joined", joined)
                .text());
    work.discard(joined);
    work.discard(ranked);
    return result;
  }

  private int root(int record) {
    int at = record;
    while (parents[at] != at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  private void join(int lower, int higher) {
    Set<Integer> shunned = apart.getOrDefault(higher, Set.of());
    if (shunned.contains(lower)) {
      return;
    }
    parents[higher] = lower;
    for (int other : shunned) {
      keepApart(lower, other);
    }
  }

  private void keepApart(int one, int other) {
    apart.computeIfAbsent(one, root -> new HashSet<>()).add(other);
    apart.computeIfAbsent(other, root -> new HashSet<>()).add(one);
  }

  /** Each record that is not a root, with its root. */
  private List<List<Integer>> followers() {
    return IntStream.range(0, parents.length)
        .filter(record -> parents[record] != record)
        .mapToObj(record -> List.of(record, root(record)))
        .toList();
  }
}
