package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Cleansing;
import io.starwright.config.model.Input;
import io.starwright.config.model.ValueMap;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Sql;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Applies the model's cleansing rules and maps to a feed's rows, while they are still text. */
public final class Cleanser {

  private final Database database;
  private final Feed feed;

  Cleanser(Database database, Feed feed) {
    this.database = database.workArea();
    this.feed = feed;
  }

  /** What a rule makes of a text. It is a struct, so that a null tells of a failure. */
  public static String attempt(Cleansing.Rule rule, String text) {
    return "try(struct_pack(v := " + Sql.enclose(rule.applyTo(text)) + "))";
  }

  /** The rows with their texts cleansed, and with the {@code _failure} of a rule, if one failed. */
  TextRows cleanse(TextRows input) {
    List<Field> fields = feed.sourceFields();
    Set<String> typed = new HashSet<>(input.typed());
    for (int i = 0; i < fields.size(); i++) {
      if (endsInNumber(fields.get(i).origin().cleansing())) {
        typed.add("_t" + (i + 1));
      }
    }
    return input.through(
        query -> {
          String rows = "(select *, cast(null as varchar) as _failure from (" + query + ") raw)";
          for (int i = 0; i < fields.size(); i++) {
            rows = cleanse(rows, fields.get(i), "_t" + (i + 1));
          }
          return "select * from " + rows + " clean";
        },
        typed);
  }

  /** DuckDB writes a number with a point, whatever the source's custom. */
  private boolean endsInNumber(Cleansing cleansing) {
    List<Cleansing.Rule> rules = cleansing.rules();
    return !rules.isEmpty()
        && database
            .describe(
                "select "
                    + Sql.enclose(rules.get(rules.size() - 1).applyTo("t"))
                    + " from (select '' as t) r")
            .get(0)
            .type()
            .matches("DECIMAL.*|DOUBLE.*|FLOAT");
  }

  private String cleanse(String rows, Field field, String text) {
    Cleansing cleansing = field.origin().cleansing();
    String result = rows;
    for (Cleansing.Rule rule : cleansing.rules()) {
      result =
          sql("""
          (select * exclude (_attempt) replace (
             case when _attempt is null then {text} else nullif(trim(cast(_attempt.v as varchar)), '') end as {text},
             coalesce(_failure, case when _attempt is null then {before} || coalesce(left({text}, 200), '') || '''' end) as _failure)
           from (select *, {attempt} as _attempt from {rows} r) attempted)
          """)
              .with("text", text)
              .with(
                  "before",
                  literal(field.label() + ": the cleansing rule " + rule.name() + " fails on '"))
              .with("attempt", attempt(rule, text))
              .with("rows", result)
              .text();
    }
    return cleansing.map() == null
        ? result
        : "(select * replace ("
            + mapped(cleansing, feed.input(), text)
            + " as "
            + text
            + ") from "
            + result
            + " r)";
  }

  private static String mapped(Cleansing cleansing, Input input, String text) {
    ValueMap map = cleansing.map();
    return map == null
        ? text
        : map.in(input).entrySet().stream()
            .map(pair -> "when " + literal(pair.getKey()) + " then " + literal(pair.getValue()))
            .collect(joining(" ", "case lower(" + text + ") ", " else " + text + " end"));
  }

  /** All of a cleansing as one expression over a text, which gives null where a rule fails. */
  public static String expression(Cleansing cleansing, Input input, String text) {
    String result = text;
    for (Cleansing.Rule rule : cleansing.rules()) {
      result = "nullif(trim(cast(" + Sql.enclose(rule.applyTo(result)) + " as varchar)), '')";
    }
    String fallback = cleansing.fallback();
    return "try(coalesce("
        + mapped(cleansing, input, result)
        + ", "
        + (fallback == null ? "null" : literal(fallback))
        + "))";
  }
}
