package io.starwright.warehouse.quality;

import java.util.function.UnaryOperator;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.warehouse.sql.SelectList;
import java.util.HashMap;

import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Column;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * {@code etl.forgotten}: members whose attributes must not come back, whatever their source still
 * holds.
 */
public final class Forgotten {

  private Forgotten() {}

  /**
   * Keeps a forgotten member's source values from being sent to a lookup, unless its key is worked
   * out from them.
   */
  static String blankBeforeLookups(Workspace workspace, String targetId, Feed feed, String rows) {
    boolean canBlank =
        feed.key().stream().allMatch(part -> !Expressions.inOrder(feed).contains(feed.field(part)));
    return canBlank && !feed.lookups().isEmpty()
        ? blank(workspace, targetId, feed, feed.sourceFields(), rows)
        : rows;
  }

  /** True of a row that describes a forgotten member; empty if there is no such member. */
  static Optional<String> isOfOne(Database database, String targetId, Feed feed) {
    String ours = "target_id = " + literal(targetId);
    if (feed.key().isEmpty() || !database.hasRows("etl.forgotten", ours)) {
      return Optional.empty();
    }
    return Optional.of(
        sql("coalesce({key} in (select natural_key from {forgotten} g), false)")
            .with("key", asText(feed.normalKey()))
            .with("forgotten", database.fetch("(select * from etl.forgotten where " + ours + ")"))
            .text());
  }

  /** Empties the attributes of staged rows that describe a forgotten member. */
  static String blank(Workspace workspace, String targetId, Feed feed, String rows) {
    return blank(workspace, targetId, feed, feed.fields(), rows);
  }

  private static String blank(
      Workspace workspace, String targetId, Feed feed, List<Field> fields, String rows) {
    Optional<String> isForgotten = isOfOne(workspace.database(), targetId, feed);
    if (isForgotten.isEmpty()) {
      return rows;
    }
    Map<String, String> key = new LinkedHashMap<>();
    feed.key().forEach(part -> key.put(feed.field(part).label(), quote(part)));
    Map<String, String> values = new HashMap<>();
    values.put(
        "_problem",
        "case when _forgotten and _problem is not null then 'the row of a forgotten member"
            + " cannot be read' else _problem end");
    
    List<Column> lasting =
        workspace.project().dimensions().stream()
            .filter(dimension -> dimension.table().equals(feed.table()))
            .flatMap(dimension -> dimension.lastingColumns().stream())
            .toList();
    fields.stream()
        .filter(field -> field.isDeclared() && Column.find(lasting, field.name()).isEmpty())
        .forEach(field -> values.put(field.name(), "case when not _forgotten then " + quote(field.name()) + " end"));
    SelectList columns = SelectList.of(workspace.database(), rows);
    UnaryOperator<String> blanked =
        some ->
            sql("select {values} from (select *, {isForgotten} as _forgotten from {rows} r) f")
                .with("values", columns.replacing("f", values))
                .with("isForgotten", isForgotten.get())
                .with("rows", some)
                .text();
    String readable = blanked.apply("(select * from " + rows + " r where _record is null)");
    values.put("_record", "case when _forgotten and _record is not null then " + DuckDb.json(key) + " else _record end");
    // Only DuckDB writes records.
    return workspace.database().isNear(rows)
        ? "(" + blanked.apply(rows) + ")"
        : unionAll(
            List.of(
                readable,
                "select * from "
                    + workspace.database().work("blanked", blanked.apply(workspace.database().fetch("(select * from " + rows + " r where _record is not null)")))));
  }
}
