package io.starwright.ops.bench;

import static java.util.stream.Collectors.joining;

import io.starwright.config.reading.InvalidProjectException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The inputs of the wide benchmark. Most are a shop with 100,000 customers, of whom one in twenty
 * moves on day 2, and a million sales a day, with one thing changed. The workbook has a fifth of
 * that.
 */
record Shapes(double scale) {
  private static final String SHOP =
      """
      name: wide
      sources:
        shop: { folder: data, tables: { customers: customers.csv } }
        till: %s
      dimensions:
        customer:
          from: shop.customers
          key: [code]
          changed_at: updated_at
          columns: { code: text, name: text, city: { type: text, scd: 2 } }
      facts:
        sales:
          from: till.sales
          key: [id]
          at: ts
          references: { customer: { by: [customer_code] } }
          columns: { id: integer, ts: timestamp, note: text, amount: "decimal(12,2)" }
      """;
  private static final String KEYED =
      "fact_sales join dim_customer using (customer_key) where not is_inferred";

  /** Those with some names; all of them for none. */
  List<Shape> named(List<String> names) {
    List<String> known = all().stream().map(Shape::name).toList();
    if (!known.containsAll(names)) {
      throw new InvalidProjectException("--wide takes any of: " + String.join(", ", known));
    }
    return all().stream().filter(shape -> names.isEmpty() || names.contains(shape.name())).toList();
  }

  private List<Shape> all() {
    return List.of(
        format("csv", "sales.csv", "read_csv('sales.csv')", (folder, day) -> {}),
        manyColumns(),
        manyTables(),
        manyFiles(),
        longKeys(),
        halfMissing(),
        manyVersions(),
        allQuarantined(),
        format(
            "quoted",
            "quoted.csv",
            "read_csv('quoted.csv')",
            (folder, day) ->
                folder.copy(
                    "select * replace (note || ', \"a\"' || chr(10) || 'b' as note) from ("
                        + sales(day)
                        + ")",
                    "quoted.csv",
                    "format csv, force_quote *")),
        format(
            "windows",
            "{ file: windows.csv, encoding: windows-1252 }",
            "read_csv('windows.csv', encoding = 'latin-1', decimal_separator = ',')",
            (folder, day) -> {
              folder.copy(
                  "select * replace (replace(cast(amount as varchar), '.', ',') as amount, 'Café '"
                      + " || note as note) from ("
                      + sales(day)
                      + ")",
                  "utf8.csv",
                  "format csv, delimiter ';', new_line '\\r\\n'");
              folder.transcode("utf8.csv", "windows.csv", Charset.forName("windows-1252"));
            }),
        format(
            "gzip",
            "sales.csv.gz",
            "read_csv('sales.csv.gz')",
            (folder, day) -> folder.csv(sales(day), "sales.csv.gz")),
        format(
            "json",
            "sales.jsonl",
            "read_json('sales.jsonl')",
            (folder, day) -> folder.copy(sales(day), "sales.jsonl", "format json")),
        format(
            "parquet",
            "sales.parquet",
            "read_parquet('sales.parquet')",
            (folder, day) -> folder.copy(sales(day), "sales.parquet", "format parquet")),
        format(
            "xml",
            "sales.xml",
            "read_csv('sales.csv')",
            (folder, day) ->
                folder.lines(
                    "select '<sales>' union all select"
                        + " format('<sale><id>{}</id><ts>{}</ts><customer_code>{}</customer_code><note>{}</note><amount>{}</amount></sale>',"
                        + " id, ts, customer_code, note, cast(amount as varchar)) from ("
                        + sales(day)
                        + ") union all select '</sales>'",
                    "sales.xml")),
        format(
            "fixed",
            "{ file: sales.txt, format: fixed, fields: { id: 1-10, ts: 11-29, customer_code: 30-39,"
                + " note: 40-49, amount: 50-59 } }",
            "read_csv('sales.csv')",
            (folder, day) ->
                folder.lines(
                    "select format('{:10}{}{:10}{:10}{:>10}', id, ts, customer_code, note,"
                        + " cast(amount as varchar)) from ("
                        + sales(day)
                        + ")",
                    "sales.txt")),
        new Shapes(scale / 5)
            .format(
                "excel",
                "sales.xlsx",
                "read_csv('sales.csv')",
                (folder, day) -> folder.workbook("sales.csv", "sales.xlsx")),
        shop(
            "jdbc",
            SHOP.formatted("{ url: 'jdbc:sqlite:data/till.db', tables: { sales: } }"),
            "read_csv('sales.csv')",
            (folder, day) -> folder.sqlite("sales.csv", "till.db", "sales")));
  }

  private long scaled(long count) {
    return Math.max(2, Math.round(count * scale));
  }

  private long salesADay() {
    return scaled(1_000_000);
  }

  private static String customers(int day, long count) {
    return """
    select printf('C%%07d', i) as code, 'Name ' || hash(i) %% 50000 as name, 'City ' || (hash(i, 1) %% 500 + moved) as city,
      timestamp '2026-01-01' + to_days(moved) as updated_at
    from (select i, cast(%d > 1 and i %% 20 = 0 as integer) as moved from range(%d) r(i))
    """
        .formatted(day, count);
  }

  private static String sales(int day, long count, long customers) {
    return """
    select %1$d * %2$d + i as id, timestamp '2025-12-31' + to_seconds(%1$d * 86400 + i * 86400 // %2$d) as ts,
      printf('C%%07d', hash(i, %1$d) %% %3$d) as customer_code, 'Note ' || hash(i) %% 1000 as note,
      cast(hash(i, 2) %% 100000 / 100 as decimal(12,2)) as amount
    from range(%2$d) r(i)
    """
        .formatted(day, count, customers);
  }

  private String sales(int day) {
    return sales(day, salesADay(), scaled(100_000));
  }

  private static String modelOf(String salesFile) {
    return SHOP.formatted("{ folder: data, tables: { sales: " + salesFile + " } }");
  }

  private static String plain(String sales, String match) {
    return "create table customers as from read_csv('customers.csv'); create table sales as select s.*, c.rowid as customer_key from %s s left join customers c on %s;"
        .formatted(sales, match);
  }

  private static String plain(String sales) {
    return plain(sales, "c.code = s.customer_code");
  }

  private Shape format(String name, String table, String reader, Shape.Days convert) {
    return shop(name, modelOf(table), reader, convert);
  }

  /** Takes what is done after the usual files have been written. */
  private Shape shop(String name, String model, String reader, Shape.Days change) {
    return new Shape(
        name,
        model,
        (folder, day) -> {
          folder.csv(customers(day, scaled(100_000)), "customers.csv");
          folder.csv(sales(day), "sales.csv");
          change.write(folder, day);
        },
        plain(reader),
        KEYED,
        2 * salesADay());
  }

  private static String each(int count, String template, String separator) {
    return IntStream.range(0, count)
        .mapToObj(i -> template.replace("#", String.valueOf(i)))
        .collect(joining(separator));
  }

  /** 200 more columns in both tables. */
  private Shape manyColumns() {
    long customers = scaled(20_000);
    long sales = scaled(100_000);
    return new Shape(
        "columns",
        modelOf("sales.csv")
            .replace(
                "name: text,",
                "name: text, " + each(100, "a#: text, b#: { type: text, scd: 2 },", " "))
            .replace(
                "note: text,", "note: text, " + each(100, "a#: integer, b#: 'decimal(9,2)',", " ")),
        (folder, day) -> {
          folder.csv(
              "select *, %s from (%s)"
                  .formatted(
                      each(
                          100,
                          "'A' || hash(code, #) % 1000 as a#, 'B' || hash(#, code) % 20 as b#",
                          ", "),
                      customers(day, customers)),
              "customers.csv");
          folder.csv(
              "select *, %s from (%s)"
                  .formatted(
                      each(100, "hash(id, #) % 1000 as a#, amount + # as b#", ", "),
                      sales(day, sales, customers)),
              "sales.csv");
        },
        plain("read_csv('sales.csv')"),
        KEYED,
        2 * sales);
  }

  /** 50 dimensions, each with a fact. */
  private Shape manyTables() {
    int pairs = 50;
    long customers = scaled(1000);
    long sales = scaled(5000);
    String[] parts =
        modelOf("")
            .replaceAll("\\b(customers?|sales)\\b", "$1#")
            .replace("till.", "shop.")
            .split("(dimensions|facts):\n", -1);
    return new Shape(
        "tables",
        "name: wide\nsources:\n  shop: { folder: data, tables: { %s } }\ndimensions:\n%sfacts:\n%s"
            .formatted(
                each(pairs, "customers#: customers#.csv, sales#: sales#.csv", ", "),
                each(pairs, parts[1], ""),
                each(pairs, parts[2], "")),
        (folder, day) -> {
          for (int i = 0; i < pairs; i++) {
            folder.csv(customers(day, customers + i), "customers" + i + ".csv");
            folder.csv(sales(day, sales, customers + i), "sales" + i + ".csv");
          }
        },
        each(
            pairs,
            plain("read_csv('sales.csv')").replaceAll("\\b(customers|sales)\\b", "$1#"),
            "\n"),
        "("
            + each(pairs, "select id from fact_sales# where customer#_key > 0", " union all ")
            + ") f",
        2 * sales * pairs);
  }

  /** 5,000 files a day, which all stay. */
  private Shape manyFiles() {
    return format(
        "files",
        "sales-*.csv",
        "read_csv('sales-*.csv')",
        (folder, day) -> folder.split("sales.csv", "sales-" + day + "-", 200));
  }

  /** Keys of three texts, with 190 characters in all, in no order. */
  private Shape longKeys() {
    UnaryOperator<String> parts =
        code ->
            "'The region that is called ' || sha1(left(#, 6)) as region, 'The branch that is called ' || sha1(left(#, 7)) as branch, 'The account number ' || sha1(#) as account"
                .replace("#", code);
    return new Shape(
        "keys",
        modelOf("sales.csv")
            .replaceAll("\\[(customer_)?code]", "[region, branch, account]")
            .replace("code: text", "region: text, branch: text, account: text")
            .replace("key: [id]", "key: [note, id]")
            .replace("id: integer", "id: text"),
        (folder, day) -> {
          folder.csv(
              "select * exclude (code), %s from (%s)"
                  .formatted(parts.apply("code"), customers(day, scaled(100_000))),
              "customers.csv");
          folder.csv(
              "select * exclude (customer_code, id), sha256(cast(id as varchar)) as id, %s from (%s)"
                  .formatted(parts.apply("customer_code"), sales(day)),
              "sales.csv");
        },
        plain(
            "read_csv('sales.csv')",
            "c.region = s.region and c.branch = s.branch and c.account = s.account"),
        KEYED,
        2 * salesADay());
  }

  /** Half of the customers come a day late. */
  private Shape halfMissing() {
    return format(
        "missing",
        "sales.csv",
        "read_csv('sales.csv')",
        (folder, day) ->
            folder.csv(customers(day, scaled(100_000) / (day == 1 ? 2 : 1)), "customers.csv"));
  }

  /**
   * One customer has 100,000 versions and a tenth of the sales. Day 2 reports one in a hundred
   * late.
   */
  private Shape manyVersions() {
    Shape shape =
        format(
            "versions",
            "sales.csv",
            "read_csv('sales.csv')",
            (folder, day) -> {
              folder.csv(
                  """
                  %s union all select 'ONE', 'Restless', 'City ' || i, timestamp '2026-01-01' + to_milliseconds(i * 86400000 // %d)
                  from range(%2$d) r(i) where %d > 1 or i %% 100 <> 50
                  """
                      .formatted(customers(day, scaled(100_000)), scaled(100_000), day),
                  "customers.csv");
              folder.csv(
                  "select * replace (if(id % 10 = 0, 'ONE', customer_code) as customer_code) from ("
                      + sales(day)
                      + ")",
                  "sales.csv");
            });
    String byTime =
        plain("read_csv('sales.csv')", "c.code = s.customer_code and s.ts >= c.updated_at")
            .replace("left join", "asof left join");
    return new Shape(
        shape.name(), shape.model(), shape.days(), byTime, shape.outcome(), shape.rows());
  }

  private Shape allQuarantined() {
    Shape usual = format("quarantine", "sales.csv", "read_csv('sales.csv')", (folder, day) -> {});
    return new Shape(
        usual.name(),
        usual.model() + "    screens: [{ name: refund, check: amount < 0, action: reject }]\n",
        usual.days(),
        usual.plain(),
        "etl.quarantine where status = 'open'",
        usual.rows());
  }
}
