package io.starwright.warehouse.profile;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Some thousand random rows in memory, with a number in place of each value. Most guesses at a key
 * or a dependency fail within a few of them, and so never cost a pass over the table.
 */
final class Probe {
  private static final int CELLS = 500_000;
  private static final int FEWEST_ROWS = 5_000;
  private static final int MOST_ROWS = 30_000;
  private static final int EMPTY = 0;

  private final Database database;
  private final ProfiledRows table;
  private final List<Map<Long, Integer>> codes = new ArrayList<>();
  private final List<int[]> rows = new ArrayList<>();
  private final Set<Long> taken = new HashSet<>();

  Probe(Database database, ProfiledRows table) {
    this.database = database;
    this.table = table;
    table.columns().forEach(column -> codes.add(new HashMap<>()));
    int size = Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, CELLS / table.columns().size()));
    rows.addAll(read(ProfiledRows.atRandom(table.measured(), size)));
  }

  private List<int[]> read(String query) {
    List<int[]> read = new ArrayList<>();
    database.query(
        sql("select _row, {hashes} from ({rows}) r order by hash(_row)")
            .with(
                "hashes",
                each(
                    numbered("_t", codes.size()),
                    text ->
                        "case when "
                            + text
                            + " is not null then cast(hash("
                            + text
                            + ") >> 1 as bigint) else -1 end"))
            .with("rows", query)
            .text(),
        result -> {
          while (result.next()) {
            if (taken.add(result.getLong(1))) {
              read.add(encode(result));
            }
          }
          return read;
        });
    return read;
  }

  private int[] encode(ResultSet result) throws SQLException {
    int[] row = new int[codes.size()];
    for (int i = 0; i < row.length; i++) {
      long hash = result.getLong(i + 2);
      Map<Long, Integer> known = codes.get(i);
      int next = known.size() + 1;
      row[i] = hash < 0 ? EMPTY : known.computeIfAbsent(hash, unseen -> next);
    }
    return row;
  }

  /** Takes in rows that have refuted one guess, since they are likely to refute its like. */
  void learn(List<Long> rowIds) {
    rows.addAll(
        0,
        read(
            "select * from "
                + table.whole()
                + " r where _row in ("
                + each(rowIds, String::valueOf)
                + ")"));
  }

  boolean isUnique(List<String> columns) {
    int[] positions = columns.stream().mapToInt(table.columns()::indexOf).toArray();
    Set<Long> seen = new HashSet<>();
    for (int[] row : rows) {
      long combined = 0;
      for (int position : positions) {
        // No code reaches 16 bits, so four of them fit without loss.
        combined = combined * 65_521 + row[position];
      }
      if (!seen.add(combined)) {
        return false;
      }
    }
    return true;
  }

  /**
   * The columns in which rows with the same determinant seldom differ.
   *
   * @param tolerance for a column, the share of such rows that may
   */
  List<String> dependentsOf(
      String determinant, List<String> columns, ToDoubleFunction<String> tolerance) {
    int position = table.columns().indexOf(determinant);
    int[][] previous = new int[codes.get(position).size() + 1][];
    List<int[][]> pairs = new ArrayList<>();
    for (int[] row : rows) {
      if (row[position] != EMPTY && previous[row[position]] != null) {
        pairs.add(new int[][] {previous[row[position]], row});
      }
      previous[row[position]] = row;
    }
    return columns.stream()
        .filter(column ->
            // One odd row differs from the row before it and from the one after.
            differSeldom(
                pairs,
                table.columns().indexOf(column),
                2 + 2.5 * tolerance.applyAsDouble(column) * pairs.size()))
        .toList();
  }

  private static boolean differSeldom(List<int[][]> pairs, int position, double most) {
    int differences = 0;
    for (int[][] pair : pairs) {
      if (pair[0][position] != pair[1][position] && ++differences > most) {
        return false;
      }
    }
    return true;
  }
}
