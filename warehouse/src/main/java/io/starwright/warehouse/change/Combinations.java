package io.starwright.warehouse.change;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;

/** Keys the rows of a table that holds each combination of some values once. */
public final class Combinations {

  private Combinations() {}

  /**
   * Adds the combinations that the table lacks, and returns the work area's relation of all that it
   * will have.
   *
   * @param wanted a relation in the work area with all the table's columns but its key
   * @param firstKey the key of the first row that the table ever gets
   */
  public static String keyed(Database database, Draft draft, Object wanted, long firstKey) {
    String key = draft.table().identity().get(0);
    List<String> values =
        draft.table().values().stream().filter(name -> !name.equals(key)).toList();
    String known =
        database.fetch(
            "(select " + names(concat(List.of(key), values)) + " from " + draft.future() + " c)");
    Rows added =
        database.work(
            "combinations",
            sql("""
            select (select coalesce(max({key}), {first} - 1) from {known} k) + row_number() over (order by {values}) as {key}, *
            from (select distinct {values} from {wanted} w) w where not exists (select 1 from {known} k where {same})
            """)
                .with("key", key)
                .with("first", firstKey)
                .with("known", known)
                .with("values", names(values))
                .with("wanted", wanted)
                .with("same", same("k", "w", values))
                .text());
    draft.add(added);
    return unionAll(List.of("select * from " + known + " k", "select * from " + added));
  }
}
