package io.starwright.ops;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A project with aggregates of every kind, whose files change at random. */
final class RandomShop {

  /** An aggregate, and the same in SQL on the star. */
  record Kept(String name, String by, Map<String, String> measures) {
    String yaml() {
      return "  %s: { fact: sales, by: [%s], measures: { %s } }\n"
          .formatted(
              name,
              by,
              measures.entrySet().stream()
                  .map(measure -> measure.getKey() + ": \"" + measure.getValue() + "\"")
                  .collect(joining(", ")));
    }

    String columns() {
      return (by.isEmpty() ? "" : by.replace('.', '_') + ", ")
          + String.join(", ", measures.keySet());
    }

    String recomputed() {
      return "select "
          + (by.isEmpty() ? "" : by + ", ")
          + String.join(", ", measures.values())
          + " from "
          + STAR
          + (by.isEmpty() ? "" : " group by " + by);
    }
  }

  private static final String STAR =
      """
      fact_sales f join dim_customer customer on customer.customer_key = f.customer_key join dim_item item on item.item_key = f.item_key
      join dim_date sold on sold.date_key = f.sold_key join dim_audit audit on audit.audit_key = f.audit_key
      """;

  static final List<Kept> AGGREGATES =
      List.of(
          new Kept(
              "whole",
              "",
              Map.of("revenue", "sum(amount)", "lines", "count(*)", "smallest", "min(amount)")),
          new Kept(
              "monthly",
              "sold.year, sold.month, customer.city",
              Map.of(
                  "revenue",
                  "sum(amount)",
                  "mean",
                  "avg(amount)",
                  "units",
                  "sum(qty)",
                  "largest",
                  "max(amount)")),
          new Kept(
              "segments",
              "customer.segment, item.kind",
              Map.of(
                  "revenue",
                  "sum(amount)",
                  "smallest",
                  "min(amount)",
                  "latest",
                  "max(sold_at)",
                  "mean_qty",
                  "avg(qty)",
                  "bulk",
                  "sum(case when qty > 2 then 1 else 0 end)")),
          new Kept(
              "items",
              "f.item_key, customer.is_current",
              Map.of(
                  "worth",
                  "sum(qty * item.price)",
                  "each",
                  "round(sum(amount) / count(*), 2)",
                  "clean",
                  "count(*) filter (where audit.is_clean)")),
          new Kept(
              "buyers",
              "customer.city, sold.year",
              Map.of(
                  "buyers",
                  "count(distinct customer.code)",
                  "mass",
                  "sum(weight)",
                  "revenue",
                  "sum(amount)")),
          new Kept(
              "weights",
              "weight, sold.date",
              Map.of("lines", "count(*)", "top_city", "max(customer.city)")),
          new Kept("shares", "item.kind", Map.of("share", "sum(qty) - sum(sum(qty)) over ()")));

  private static final String MODEL =
      """
      name: t
      sources:
        s: { folder: data, tables: { customers: customers.csv, items: items.csv, sales: sales.csv, stock: stock.csv } }
      dimensions:
        customer: { from: s.customers, key: [code], changed_at: day, columns: { code: text, segment: text, city: { type: text, scd: 2 } } }
        item: { from: s.items, key: [code], deletes: track, columns: { code: text, kind: text, price: "decimal(8,2)" } }
      facts:
        sales:
          from: s.sales
          key: [id]
          at: sold_at
          delete_when: qty = 0
          references: { customer: { by: [customer] }, item: { by: [item], missing: unknown }, sold: { dimension: date, by: [sold_at] } }
          columns: { id: integer, sold_at: date, qty: integer, amount: "decimal(12,2)", weight: double }
          screens: [{ name: dear, check: amount < 50 }]
        stock:
          from: s.stock
          snapshot: { day: counted, levels: [held], every: irregular }
          references: { item: { by: [item] }, counted: { dimension: date, by: [day] } }
          columns: { held: integer }
      aggregates:
        balances: { fact: stock, by: [counted.year, item.kind], measures: { first: opening(held), last: closing(held), usual: period_average(held) } }
      """;

  /** The aggregate of balances, in other SQL than the product's. */
  static final String BALANCES =
      """
      with s as (select d.year, d.date_key, i.kind, held from fact_stock f join dim_date d on d.date_key = counted_key join dim_item i using (item_key)),
      p as (select year, min(date_key) as a, max(date_key) as z, count(distinct date_key) as n from s group by year)
      select year, kind, sum(case when date_key = a then held end), sum(case when date_key = z then held end), sum(held) / max(n)
      from s join p using (year) group by year, kind
      """;

  private final Sandbox project;
  private final Random random;

  RandomShop(Sandbox project, Random random) {
    this.project = project;
    this.random = random;
    project.model(
        MODEL
            + AGGREGATES.stream()
                .map(Kept::yaml)
                .collect(joining())
                .replace("f.item_key", "item_key"));
    change(1);
  }

  /** Writes each file anew, with a chance. */
  void change(double chance) {
    Supplier<String> day =
        () -> pick("2023-11-05", "2023-12-31", "2024-01-01", "2024-01-20", "2024-05-05");
    write(
        chance,
        "customers",
        "code,segment,city,day",
        5,
        i ->
            String.join(
                ",",
                "C" + i,
                pick("retail", "gold", ""),
                pick("Gyor", "Eger", "Pecs", ""),
                day.get()));
    write(
        chance,
        "items",
        "code,kind,price",
        4,
        i -> String.join(",", "I" + i, pick("food", "tool", ""), pick("1.10", "2.35", "")));
    write(
        chance,
        "stock",
        "item,day,held",
        4,
        i -> String.join(",", "I" + i, day.get(), pick("1", "7", "20", "")));
    write(
        chance,
        "sales",
        "id,sold_at,customer,item,qty,amount,weight",
        30,
        i ->
            String.join(
                ",",
                String.valueOf(i),
                random.nextInt(12) == 0 ? "" : day.get(),
                pick("C0", "C1", "C2", "C3", "C9", ""),
                pick("I0", "I1", "I2", "I3", ""),
                pick("0", "1", "2", "3", "7", ""),
                pick("", "-5.25", "0.01", "10.00", "10.00", "99.99", "1234567890.12"),
                // Sums of these do not depend on their order.
                pick("", "0", "-0", "0.5", "1024.25")));
  }

  private void write(
      double chance, String table, String header, int keys, IntFunction<String> row) {
    if (random.nextDouble() < chance) {
      double share = chance == 1 ? 0.7 : random.nextDouble() / 2;
      project.file(
          "data/" + table + ".csv",
          IntStream.range(0, keys)
              .filter(i -> i == 0 || random.nextDouble() < share)
              .mapToObj(row)
              .collect(joining("\n", header + "\n", "\n")));
    }
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** A query on the star that some aggregate may answer, or that only looks so. */
  String question() {
    String[] columns =
        pick(
                "c.city d.year d.month d.quarter month_name upper(city)",
                "segment i.kind coalesce(kind,'none')",
                "i.code f.item_key price c.is_current",
                "c.city d.year",
                "weight d.date day_name d.fiscal_period",
                "qty c.city c.code")
            .split(" ", -1);
    List<String> groups =
        IntStream.range(0, random.nextInt(3)).mapToObj(i -> pick(columns)).distinct().toList();
    List<String> items = new ArrayList<>(groups);
    String usual = pick("count(*)", "count(1)", "count(f.id)", "sum(amount)", "SUM(f.amount)");
    items.add(usual + " as amount");
    if (random.nextBoolean()) {
      items.add(
          pick(
              "avg(amount)",
              "max(amount)",
              "min(amount)",
              "avg(qty)",
              "sum(qty)",
              "count(amount)",
              "count(distinct c.code)",
              "sum(weight)",
              "avg(weight)",
              "max(sold_at)",
              "sum(qty * price)",
              "sum(amount) / nullif(count(*), 0)",
              "sum(case when qty > 2 then 1 else 0 end) / 2",
              "count(distinct " + pick(columns) + ")",
              "max(city)",
              "sum(distinct amount)",
              "sum(amount) filter (where " + pick(columns) + " is null)",
              "rank() over (order by count(*) desc)",
              "sum(case when "
                  + pick(columns)
                  + " is null then "
                  + pick("amount", "1")
                  + pick("", " else 0")
                  + " end)",
              "max(case when " + pick(columns) + " is not null then amount end)",
              "sum(" + usual + ") over ()"));
    }
    String join = pick("join", "join", "left join", "inner join");
    String tables =
        random.nextInt(6) > 0
            ? pick(
                "fact_sales f %1$s dim_customer c on c.customer_key = f.customer_key %1$s dim_item"
                    + " i using (item_key) %1$s dim_date d on (sold_key = date_key)",
                "dim_customer as c join fact_sales f using (customer_key) %s dim_item i on"
                    + " i.item_key = f.item_key, dim_date d",
                "fact_sales f join dim_item i using (item_key) %1$s dim_date d on d.date_key ="
                    + " f.sold_key %1$s dim_customer c on c.customer_key = f.customer_key"
                    + pick("", "", " and c.city = 'Gyor'"))
            : pick(
                "fact_sales f %1$s dim_item i using (item_key) %1$s dim_date d on d.date_key ="
                    + " f.sold_key %1$s dim_customer c on "
                    + pick(
                        "c.customer_durable_key = f.customer_key",
                        "c.customer_key = f.item_key",
                        "c.customer_key = f.customer_key or c.customer_key = -1"),
                "dim_customer c "
                    + pick("left", "full")
                    + " join fact_sales f on f.customer_key = c.customer_key left join dim_item i"
                    + " on i.item_key = f.item_key left join dim_date d on d.date_key ="
                    + " f.sold_key");
    String column = pick(columns);
    String condition =
        random.nextInt(4) > 0
            ? pick("true", column + " is not null", column + " is null or 1 = 0")
            : pick(
                "d.year = 2024",
                "city in ('Gyor', 'Eger') and not d.year between 2000 and 2023",
                "city = 'Nowhere'",
                "amount > 0");
    String grouping = String.join(", ", groups);
    String select =
        "select "
            + String.join(", ", items)
            + " from "
            + tables.formatted(join)
            + " where "
            + (tables.endsWith(" d") ? "d.date_key = f.sold_key and " : "")
            + "("
            + condition
            + ")"
            + (groups.isEmpty()
                ? ""
                : " group by "
                    + pick(
                        grouping,
                        grouping,
                        "rollup (" + grouping + ")",
                        groups.size() == 1 ? "1" : "2, 1"))
            + pick("", "", " having count(*) > 1", " order by amount desc");
    return pick(
            "%s",
            "%s;",
            "with q as (%s) select * from q",
            "select * from (%s) q where amount is not null")
        .formatted(select);
  }
}
