package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.ColumnType;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.SelectList;
import java.util.List;
import java.util.Map;

/** The character with the code zero, which some warehouses cannot store. */
final class Nuls {

  private Nuls() {}

  /**
   * Gives a {@code _problem} to each staged row that the warehouse could not hold for that reason.
   */
  static String flag(Database database, Feed feed, String rows) {
    List<Field> texts =
        feed.fields().stream().filter(field -> field.type().equals(ColumnType.TEXT)).toList();
    if (database.catalog().holdsNul()
        || !database.hasRows(rows, anyOf(texts, Nuls::isIn) + " or contains(_record, chr(0))")) {
      return rows;
    }
    String problems =
        each(
            texts,
            field ->
                "case when "
                    + isIn(field)
                    + " then "
                    + literal(
                        field.label()
                            + ": the text has a NUL character, which the warehouse cannot store")
                    + " end");
    return sql("(select {columns} from {rows} r)")
        .with(
            "columns",
            SelectList.of(database, rows)
                .replacing(
                    "r",
                    Map.of(
                        "_problem",
                        "coalesce("
                            + shown("_problem")
                            + ", "
                            + (texts.isEmpty() ? "null" : problems)
                            + ")",
                        "_record",
                        shown("_record"))))
        .with("rows", rows)
        .text();
  }

  private static String shown(String text) {
    return "replace(" + text + ", chr(0), '␀')";
  }

  private static String isIn(Field field) {
    return "contains(" + quote(field.name()) + ", chr(0))";
  }
}
