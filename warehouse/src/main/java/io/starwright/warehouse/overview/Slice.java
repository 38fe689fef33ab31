package io.starwright.warehouse.overview;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import java.util.List;
import java.util.Map;

/**
 * The part of a long list that somebody wants to see.
 *
 * @param search text that each item must hold, in any letter case
 * @param sort the name of a column; one that the list does not know gives its usual order
 */
public record Slice(String search, String sort, boolean descending, long offset, int limit) {

  public static Slice first(int limit, String search) {
    return new Slice(search, "", false, 0, limit);
  }

  public static Slice all(String search) {
    return first(Integer.MAX_VALUE, search);
  }

  /** Some items, and how many the whole list has. */
  public record Of<T>(List<T> items, long total) {}

  /**
   * Reads this part of a relation.
   *
   * @param searched the text that the search looks in
   * @param sorts the expression behind each column's name
   * @param usual an order that leaves no ties
   */
  <T> Of<T> read(
      Database database,
      String rows,
      String searched,
      Map<String, String> sorts,
      String usual,
      Database.RowReader<T> reader) {
    // Whoever types on a keyboard without them should still find a name with accents.
    String found =
        search.isBlank()
            ? rows
            : sql("(select * from {rows} r where contains({text}, {search}))")
                .with("rows", rows)
                .with("text", DuckDb.folded(searched))
                .with("search", DuckDb.folded(literal(search.strip())))
                .text();
    String order =
        sorts.containsKey(sort)
            ? sorts.get(sort) + (descending ? " desc" : "") + " nulls last, "
            : "";
    List<T> items =
        database.list(
            "select * from "
                + found
                + " f order by "
                + order
                + usual
                + " limit "
                + limit
                + " offset "
                + offset,
            reader);
    return new Of<>(
        items, offset == 0 && items.size() < limit ? items.size() : database.count(found));
  }
}
