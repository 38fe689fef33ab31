package io.starwright.warehouse.aggregate;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Join;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.star.StarQuery;
import io.starwright.warehouse.star.Summary;
import io.starwright.warehouse.star.Total;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the groups of a summary that a load touches, from as few facts as will do. */
final class Regrouping {

  /**
   * The touched groups.
   *
   * @param after lacks those that have no facts any more
   */
  record Result(Rows before, Rows after) {}

  private final Database database;
  private final Summary summary;
  private final StarQuery query;
  private final Draft groups;
  private final Function<String, Draft> drafts;
  private final List<String> key;
  private final List<String> reach;

  Regrouping(Database database, Summary summary, Draft groups, Function<String, Draft> drafts) {
    this.database = database;
    this.summary = summary;
    this.query = summary.query();
    this.groups = groups;
    this.drafts = drafts;
    this.key = summary.key();
    this.reach = query.reach().stream().map(Attribute::columnName).toList();
  }

  /** Empty if the load touches no group. */
  Optional<Result> run() {
    boolean merges = summary.parts().stream().allMatch(part -> merging(part) != Total.Merging.NONE);
    StarQuery totals = merges ? query : query.with(query.measures().subList(0, 1));
    Movements movements = new Movements(database, query, drafts);
    List<String> sides =
        Stream.concat(
                movements
                    .leaving(totals)
                    .map(rows -> "select 'out' as _side, * from " + rows + " r")
                    .stream(),
                movements
                    .arriving(totals)
                    .map(rows -> "select 'in' as _side, * from " + rows + " r")
                    .stream())
            .toList();
    if (sides.isEmpty()) {
      return Optional.empty();
    }
    Rows changes = database.workInWarehouse("changes", String.join("\nunion all\n", sides));
    Rows before =
        database.workInWarehouse(
            "before",
            "select * from " + database.withinGroups(groups.stored(), changes, reach) + " g");
    return Optional.of(
        new Result(
            before,
            database.workInWarehouse(
                "after", merges ? merged(before, changes) : recomputed(changes))));
  }

  private Total.Merging merging(Total part) {
    return part.merging(column(part).type());
  }

  private SqlColumn column(Total part) {
    return groups.table().columns().get(key.size() + summary.parts().indexOf(part));
  }

  private String merged(Rows before, Rows changes) {
    Rows merged =
        database.workInWarehouse(
            "merged",
            sql("""
            select {key}{parts}, {stale} as _is_stale
            from (select 'old' as _side, * from {before} union all select * from {changes}) sides
            group by {groups} {having}
            """)
                .with("key", key.isEmpty() ? "" : names(key) + ", ")
                .with(
                    "parts", each(summary.parts(), part -> column(part).holding(mergedValue(part))))
                .with(
                    "stale",
                    "coalesce(" + anyOf(summary.parts(), this::hasLostItsExtreme) + ", false)")
                .with("before", before)
                .with("changes", changes)
                .with("groups", key.isEmpty() ? "()" : names(key))
                .with("having", key.isEmpty() ? "" : "having " + net(Total.ROWS) + " > 0")
                .text());
    String sound =
        "select "
            + names(groups.table().columnNames())
            + " from "
            + merged
            + " where not _is_stale";
    Rows stale = database.workInWarehouse("stale", "select * from " + merged + " where _is_stale");
    return stale.isEmpty() ? sound : sound + "\nunion all\n" + recomputed(stale);
  }

  private String mergedValue(Total part) {
    return switch (part.function()) {
      case "count" -> net(part);
      case "sum" -> "case when " + net(part.as("count")) + " > 0 then " + net(part) + " end";
      default -> extreme(part, "<> 'out'");
    };
  }

  private static String net(Total part) {
    return sql("sum(case when _side = 'out' then -{part} else {part} end)")
        .with("part", quote(part.column()))
        .text();
  }

  private static String extreme(Total part, String side) {
    return part.function() + "(case when _side " + side + " then " + quote(part.column()) + " end)";
  }

  /** Whether a row with the extreme has left, and none as extreme has come. */
  private String hasLostItsExtreme(Total part) {
    return merging(part) == Total.Merging.ADDITION
        ? "false"
        : sql("({out} = {extreme} and {in} is distinct from {extreme})")
            .with("out", extreme(part, "= 'out'"))
            .with("in", extreme(part, "= 'in'"))
            .with("extreme", extreme(part, "<> 'out'"))
            .text();
  }

  /**
   * The query of some groups from their facts. Each table is narrowed to their values before it is
   * joined.
   */
  private String recomputed(Rows wanted) {
    String rows = query.over(narrowed(null, wanted), join -> narrowed(join, wanted));
    return "select * from " + database.withinGroups("(" + rows + ")", wanted, reach) + " g";
  }

  private String narrowed(@Nullable Join place, Rows wanted) {
    String rows =
        drafts
            .apply(place == null ? query.fact().table() : place.table())
            .future(query.columnsAt(place));
    List<Attribute> own =
        query.reach().stream()
            // A stored -0 is not spelled like its group.
            .filter(attribute ->
                Objects.equals(attribute.through(), place)
                    && attribute.type().kind() != ColumnType.Kind.DOUBLE)
            .toList();
    return own.isEmpty()
        ? rows
        : database.withinGroups(
            rows,
            "(select distinct "
                + each(
                    own,
                    attribute -> quote(attribute.columnName()) + " as " + quote(attribute.column()))
                + " from "
                + wanted
                + " w)",
            own.stream().map(Attribute::column).toList());
  }
}
