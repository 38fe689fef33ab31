package io.starwright.peer;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.springframework.jdbc.core.JdbcTemplate;

/** Writes sales with the keys of their members. A customer who is missing gets a placeholder. */
final class Sales {
  private final JdbcTemplate sql;
  private final Map<String, Long> products = new HashMap<>();
  private final Map<String, NavigableMap<LocalDateTime, Long>> customers = new HashMap<>();
  private boolean hasMembers;

  Sales(JdbcTemplate sql) {
    this.sql = sql;
  }

  private void readMembers() {
    sql.query(
        "select code, sk from dim_product",
        row -> {
          products.put(row.getString(1), row.getLong(2));
        });
    sql.query(
        "select code, valid_from, sk from dim_customer",
        row -> {
          customers
              .computeIfAbsent(row.getString(1), _ -> new TreeMap<>())
              .put(row.getObject(2, LocalDateTime.class), row.getLong(3));
        });
    hasMembers = true;
  }

  void write(List<? extends String[]> rows) {
    if (!hasMembers) {
      readMembers();
    }
    sql.batchUpdate(
        "insert into fact_sales (id, ts, customer_sk, product_sk, qty, amount) values (?, ?, ?, ?,"
            + " ?, ?)",
        rows.stream().map(this::keyed).toList());
  }

  private Object[] keyed(String[] row) {
    LocalDateTime time = Customers.time(row[1]);
    return new Object[] {
      Long.valueOf(row[0]),
      time,
      customers.computeIfAbsent(row[2], this::placeholder).floorEntry(time).getValue(),
      products.getOrDefault(row[3], 0L),
      Integer.valueOf(row[4]),
      new BigDecimal(row[5])
    };
  }

  private NavigableMap<LocalDateTime, Long> placeholder(String code) {
    Long key =
        sql.queryForObject(
            "insert into dim_customer (code) values (?) returning sk", Long.class, code);
    return new TreeMap<>(Map.of(LocalDateTime.MIN, requireNonNull(key)));
  }
}
