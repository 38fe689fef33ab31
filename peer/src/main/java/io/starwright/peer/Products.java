package io.starwright.peer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;

/** Writes rows of code, name and category, each over the product with its code. */
final class Products {
  private final JdbcTemplate sql;
  private final Map<String, List<String>> known = new HashMap<>();

  Products(JdbcTemplate sql) {
    this.sql = sql;
    sql.query(
        "select code, name, category from dim_product",
        row -> {
          known.put(row.getString(1), List.of(row.getString(2), row.getString(3)));
        });
  }

  void write(List<? extends String[]> rows) {
    List<Object[]> added = new ArrayList<>();
    List<Object[]> changed = new ArrayList<>();
    for (String[] row : rows) {
      List<String> before = known.get(row[0]);
      if (!List.of(row[1], row[2]).equals(before)) {
        (before == null ? added : changed).add(new Object[] {row[1], row[2], row[0]});
      }
    }
    sql.batchUpdate("insert into dim_product (name, category, code) values (?, ?, ?)", added);
    sql.batchUpdate("update dim_product set name = ?, category = ? where code = ?", changed);
  }
}
