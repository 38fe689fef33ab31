package io.starwright.peer;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Writes customers: name and email are overwritten, and a city or marital status opens a version.
 */
final class Customers {
  private static final LocalDateTime ALWAYS = LocalDateTime.of(1900, 1, 1, 0, 0);

  private record Current(long key, String name, String email, String city, String status) {}

  private final JdbcTemplate sql;
  private final Map<String, Current> known = new HashMap<>();

  Customers(JdbcTemplate sql) {
    this.sql = sql;
    sql.query(
        "select code, sk, name, email, city, marital_status from dim_customer where valid_to >"
            + " '2199-01-01'",
        row -> {
          known.put(
              row.getString(1),
              new Current(
                  row.getLong(2),
                  row.getString(3),
                  row.getString(4),
                  row.getString(5),
                  row.getString(6)));
        });
  }

  static LocalDateTime time(String text) {
    return LocalDateTime.parse(text.replace(' ', 'T'));
  }

  void write(List<? extends String[]> rows) {
    List<Object[]> overwritten = new ArrayList<>();
    List<Object[]> closed = new ArrayList<>();
    List<Object[]> opened = new ArrayList<>();
    for (String[] row : rows) {
      Current before = known.get(row[0]);
      if (before == null) {
        opened.add(new Object[] {row[0], row[1], row[2], row[3], row[4], ALWAYS});
        continue;
      }
      if (!row[1].equals(before.name()) || !row[2].equals(before.email())) {
        overwritten.add(new Object[] {row[1], row[2], row[0]});
      }
      if (!row[3].equals(before.city()) || !row[4].equals(before.status())) {
        closed.add(new Object[] {time(row[5]), before.key()});
        opened.add(new Object[] {row[0], row[1], row[2], row[3], row[4], time(row[5])});
      }
    }
    sql.batchUpdate("update dim_customer set name = ?, email = ? where code = ?", overwritten);
    sql.batchUpdate("update dim_customer set valid_to = ? where sk = ?", closed);
    sql.batchUpdate(
        "insert into dim_customer (code, name, email, city, marital_status, valid_from) values (?,"
            + " ?, ?, ?, ?, ?)",
        opened);
  }
}
