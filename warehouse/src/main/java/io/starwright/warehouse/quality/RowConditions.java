package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Column;
import io.starwright.config.model.ScreenRule;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The SQL that tells whether a row, or a group of rows, fails a screen. */
public final class RowConditions {

  private RowConditions() {}

  /** True of a row that fails a column or row screen, and never null. */
  public static String fails(ScreenRule rule) {
    if (rule instanceof ScreenRule.Check row) {
      // One that cannot be worked out fails, while null passes.
      return "(not coalesce(try(coalesce(" + Sql.enclose(row.check().sql()) + ", true)), false))";
    }
    return "(not coalesce(" + holds((ScreenRule.OnColumn) rule) + ", true))";
  }

  /** The query of the groups among some rows that fail an aggregate screen. */
  public static String failingGroups(ScreenRule.GroupCheck rule, Object rows) {
    return sql("select * from (select {columns}{check} as _passes from {rows} r group by {groups})"
            + " g where not _passes")
        .with("columns", rule.by().isEmpty() ? "" : names(rule.by()) + ", ")
        .with("check", Sql.enclose(rule.check().sql()))
        .with("rows", rows)
        .with("groups", rule.by().isEmpty() ? "()" : names(rule.by()))
        .text();
  }

  private static String holds(ScreenRule.OnColumn rule) {
    Column column = rule.column();
    String value = quote(column.name());
    UnaryOperator<String> typed =
        text -> "cast(" + literal(text) + " as " + SqlColumn.typeName(column.type()) + ")";
    if (rule instanceof ScreenRule.Range range) {
      return between(
          value, range.min(), range.max(), column.type().isNumber() ? text -> text : typed);
    }
    if (rule instanceof ScreenRule.Length length) {
      return between("length(" + value + ")", length.min(), length.max(), text -> text);
    }
    if (rule instanceof ScreenRule.Matches matches) {
      return "regexp_full_match(" + value + ", " + literal(matches.pattern()) + ")";
    }
    if (rule instanceof ScreenRule.Listed list) {
      return switch (list.use()) {
        case ALLOWED, MAPPED -> value + " in (" + each(list.values(), typed) + ")";
        case FORBIDDEN -> value + " not in (" + each(list.values(), typed) + ")";
        case SPELLING ->
            "lower("
                + value
                + ") in ("
                + each(list.values(), text -> "lower(" + literal(text) + ")")
                + ")";
      };
    }
    return value + " is not null";
  }

  private static String between(
      String value, @Nullable String min, @Nullable String max, UnaryOperator<String> constant) {
    return (min == null ? "true" : value + " >= " + constant.apply(min))
        + " and "
        + (max == null ? "true" : value + " <= " + constant.apply(max));
  }
}
