package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.config.model.Column;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.SelectList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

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
        .forEach(field ->
            values.put(
                field.name(), "case when not _forgotten then " + quote(field.name()) + " end"));
    Database database = workspace.database();
    SelectList columns = SelectList.of(database, rows);
    Map<String, String> withRecord = new HashMap<>(values);
    withRecord.put(
        "_record",
        "case when _forgotten and _record is not null then "
            + DuckDb.json(key)
            + " else _record end");
    BiFunction<String, Map<String, String>, String> blanked =
        (some, replaced) ->
            sql("select {values} from (select *, {isForgotten} as _forgotten from {rows} r) f")
                .with("values", columns.replacing("f", replaced))
                .with("isForgotten", isForgotten.get())
                .with("rows", some)
                .text();
    if (database.isNear(rows)) {
      return "(" + blanked.apply(rows, withRecord) + ")";
    }
    // Only DuckDB writes records, so the few rows that have one come here.
    String recorded = database.fetch("(select * from " + rows + " r where _record is not null)");
    return unionAll(
        List.of(
            blanked.apply("(select * from " + rows + " r where _record is null)", values),
            "select * from " + database.work("blanked", blanked.apply(recorded, withRecord))));
  }
}
