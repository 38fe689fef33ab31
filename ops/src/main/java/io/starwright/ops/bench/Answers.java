package io.starwright.ops.bench;

import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What a warehouse must hold after a day of the workload. */
record Answers(
    long versions, long inferred, long facts, BigDecimal amount, BigDecimal marriedAmount) {

  /**
   * The query for the answers, given the names of the customer's surrogate key in the dimension and
   * in the fact.
   */
  static String query(String dimensionKey, String factKey) {
    return "select (select count(*) from dim_customer where "
        + dimensionKey
        + " > 0),"
        + " (select count(*) from dim_customer where "
        + dimensionKey
        + " > 0 and code like 'X%'),"
        + " count(*), sum(amount), sum(amount) filter (where marital_status = 'M')"
        + " from fact_sales f join dim_customer c on c."
        + dimensionKey
        + " = f."
        + factKey;
  }

  /** A way into a warehouse. */
  interface Door {
    Connection open() throws SQLException;
  }

  static Answers of(Door warehouse, String query) {
    try (Connection connection = warehouse.open();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return new Answers(
          row.getLong(1),
          row.getLong(2),
          row.getLong(3),
          row.getBigDecimal(4),
          row.getBigDecimal(5));
    } catch (SQLException e) {
      throw new LoadFailure("A warehouse cannot be checked: " + e.getMessage(), e);
    }
  }

  /**
   * Works out each day's answers from the files, row by row, sharing nothing with the programs that
   * are timed.
   */
  static List<Answers> expected(Path workload) throws IOException {
    record Customer(String city, boolean isMarried, boolean wasMarried, String since) {}
    Map<String, Customer> customers = new HashMap<>();
    Set<String> strangers = new HashSet<>();
    List<Answers> days = new ArrayList<>();
    long versions = 0;
    long facts = 0;
    BigDecimal amount = BigDecimal.ZERO;
    BigDecimal married = BigDecimal.ZERO;
    for (String day : List.of("day1", "day2")) {
      try (Stream<String> lines = Files.lines(workload.resolve(day).resolve("customers.csv"))) {
        for (Iterator<String> rows = lines.skip(1).iterator(); rows.hasNext(); ) {
          String[] row = rows.next().split(",", -1);
          Customer before = customers.get(row[0]);
          boolean isMarried = row[4].equals("M");
          if (before == null || !before.city().equals(row[3]) || before.isMarried() != isMarried) {
            versions++;
            customers.put(
                row[0],
                new Customer(
                    row[3], isMarried, before == null ? isMarried : before.isMarried(), row[5]));
          }
        }
      }
      try (Stream<String> lines = Files.lines(workload.resolve(day).resolve("sales.csv"))) {
        for (Iterator<String> rows = lines.skip(1).iterator(); rows.hasNext(); facts++) {
          String[] row = rows.next().split(",", -1);
          Customer customer = customers.get(row[2]);
          amount = amount.add(new BigDecimal(row[5]));
          if (customer == null) {
            strangers.add(row[2]);
          } else if (row[1].compareTo(customer.since()) >= 0
              ? customer.isMarried()
              : customer.wasMarried()) {
            married = married.add(new BigDecimal(row[5]));
          }
        }
      }
      days.add(new Answers(versions + strangers.size(), strangers.size(), facts, amount, married));
    }
    return days;
  }
}
