package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.trino.BoundExpression;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's SQL must give on Trino what it gives in DuckDB, or not run there. */
@OnlyOnTrino
class ExpressionsOnTrinoTest {

  private static final List<SqlColumn> COLUMNS =
      SqlColumn.parse(
          "i bigint, p decimal(12,2), x double precision, t varchar, d date, s timestamp");

  private static final List<String> ROWS =
      List.of(
          "7 | 2.50 | 2.5 | Straße ǆ İ | 2024-02-29 | 2024-02-29 23:59:59.5",
          "-7 | -0.05 | -3.5 | \u00a0a_b\\c\t | 1899-12-31 | 1969-12-31 00:00:00",
          "0 | 0.00 | 0 | AB-12 | 2024-03-01 | 2024-03-01 00:00:00",
          "9223372036854775807 | 9999999999.99 | 1e300 | ab\n"
              + " | 9999-12-01 | 2024-01-01 10:00:00.000001",
          "3 | 1.01 | 1.005 | é٣😀 | 2000-01-01 | 2000-01-01 00:00:00",
          "2 | 33.35 | 0.00005 | ab-1 | 2000-01-01 | 2000-01-01 00:00:00",
          "null | null | null | null | null | null");

  private static final String SAME =
      """
      i * p
      i + 1 - 2 * -i
      p * 1.275 + 0.5
      i / 2
      p / i
      i * p / 3
      i // 2
      i % 3
      p % 2
      100 % i
      x * p - i
      x / i > 1
      x / i = x / i
      x / i in (1.25, 0.5)
      cast(x as bigint)
      p::integer
      try_cast(i as integer)
      cast(p as decimal(10,1))
      cast(cast(x as varchar) as decimal(12,2))
      cast(cast(x as varchar) as decimal(12,4))
      round(p, 1)
      round(p)
      round(x)
      round(x, 2)
      round(p / 3, 2)
      abs(p) + floor(p) + ceil(x)
      greatest(i, 2, null)
      least(p, 1)
      coalesce(i, p, 0)
      nullif(i, 0)
      case when i > 2 then 'many' when i = 0 then null else t end
      case i when 7 then 1.5 else 2 end
      i between 0 and 3 or not p >= 1
      p between '0.5' and 3
      i not in (7, null)
      t in ('AB-12', 'ab')
      t is distinct from 'AB-12' and x is not null
      t < 'b'
      upper(t)
      lower(t)
      trim(t)
      rtrim(t, '12')
      length(t) + strpos(t, 'b')
      t || '-' || i || p || d || s || (i > 0)
      concat(t, i)
      replace(t, 'a', '')
      left(t, 2) || right(t, 2) || substr(t, 2, 3)
      t like '%_b\\%' or t not like 'A%'
      t ilike 'ab%'
      starts_with(t, 'a') or contains(t, '-')
      regexp_full_match(t, '[A-Za-z]{2}-\\d+')
      regexp_full_match(t, '^(ab|é).*$')
      regexp_full_match(t, '\\w[\\d\\s].')
      year(d) + month(s) + extract(day from s) + hour(s)
      d + 1 > date '2024-02-29'
      s > '2024-02-29 12:00' and s >= d
      d - cast(s as date)
      """;

  private static final String ONLY_IN_DUCKDB =
      """
      cast(x as varchar)
      cast(t as integer)
      cast(x as decimal(12,2))
      md5(t)
      substr(t, -1)
      regexp_full_match(t, '(?i)\\bab')
      t collate nocase = 'ab-12'
      (select max(i))
      """;

  @TempDir Path folder;

  @Test
  void everydayExpressionsGiveDuckDbsResults() throws SQLException {
    try (Database duckDb = DuckDb.inMemory();
        Connection connection =
            DriverManager.getConnection(TestTrino.warehouseFor(folder).driverUrl("main"));
        Statement trino = connection.createStatement()) {
      assertThat(ONLY_IN_DUCKDB.lines())
          .allSatisfy(sql -> assertThat(BoundExpression.forTrino(duckDb, sql, COLUMNS)).isEmpty());
      List<String> expressions = SAME.lines().toList();
      assertThat(expressions)
          .allSatisfy(
              sql -> assertThat(BoundExpression.forTrino(duckDb, sql, COLUMNS)).isPresent());
      String expected =
          "select "
              + Sql.each(expressions, sql -> "try(" + sql + ")")
              + " from "
              + rows("TIMESTAMP");
      String translated =
          "select "
              + Sql.each(
                  expressions,
                  sql ->
                      "try(" + BoundExpression.forTrino(duckDb, sql, COLUMNS).orElseThrow() + ")")
              + " from "
              + rows("TIMESTAMP(6)");
      List<String> onTrino = results(trino.executeQuery(translated), expressions);
      List<String> inDuckDb = duckDb.query(expected, result -> results(result, expressions));
      assertThat(inDuckDb).hasSize(ROWS.size() * expressions.size());
      assertThat(onTrino.stream().filter(result -> !inDuckDb.contains(result)))
          .as(
              "DuckDB has %s",
              inDuckDb.stream().filter(result -> !onTrino.contains(result)).toList())
          .isEmpty();
      assertThat(onTrino).hasSameSizeAs(inDuckDb);
    }
  }

  private static String rows(String timestamp) {
    return "(select "
        + Sql.each(COLUMNS, column -> column.holding(column.name()).replace("TIMESTAMP", timestamp))
        + " from (values "
        + Sql.each(
            ROWS,
            row ->
                "("
                    + Sql.each(
                        List.of(row.split(" \\| ")),
                        value -> value.equals("null") ? value : Sql.literal(value))
                    + ")")
        + ") v (i, p, x, t, d, s)) r";
  }

  private static List<String> results(ResultSet result, List<String> expressions)
      throws SQLException {
    List<String> results = new ArrayList<>();
    for (int row = 0; result.next(); row++) {
      for (int i = 0; i < expressions.size(); i++) {
        results.add(expressions.get(i) + " of row " + row + " is " + result.getObject(i + 1));
      }
    }
    return results;
  }
}
