package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns of a query that DuckDB's planner knows to have one value, such as a load's id.
 * They need not travel with each row.
 */
final class Constants {

  private Constants() {}

  /** The SQL of each such column's value. */
  static Map<SqlColumn, String> of(DuckDbDatabase workArea, String query, List<SqlColumn> columns) {
    // What is known of a text is only how it starts. The first column always travels, so that a row
    // has something to send.
    List<SqlColumn> candidates =
        columns.stream()
            .skip(1)
            .filter(column -> column.type().matches("INTEGER|BIGINT|BOOLEAN|TIMESTAMP"))
            .toList();
    Map<SqlColumn, String> constants = new LinkedHashMap<>();
    if (candidates.isEmpty()) {
      return constants;
    }
    Listing values =
        Listing.of(
            workArea,
            "select "
                + each(
                    candidates,
                    column ->
                        sql("""
                        case when not cast(stats({c}).has_no_null as boolean) then 'null'
                          when not cast(stats({c}).has_null as boolean) and stats({c}).min = stats({c}).max then '''' || {c} || '''' end
                        """)
                            .with("c", quote(column.name()))
                            .text())
                + " from ("
                + query
                + "\n) q limit 1");
    for (List<@Nullable String> row : values.rows()) {
      for (int i = 0; i < candidates.size(); i++) {
        String value = row.get(i);
        // The two spell a year before the year 1 differently.
        if (value != null && !value.contains("BC")) {
          constants.put(candidates.get(i), value);
        }
      }
    }
    return constants;
  }
}
