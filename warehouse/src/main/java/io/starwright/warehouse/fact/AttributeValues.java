package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.AttributeColumns;
import io.starwright.config.model.Column;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Join;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.input.AttributeFeed;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Computes a fact's {@link AttributeColumns} from its dimensions as they will be after the load.
 */
final class AttributeValues {

  private final Workspace workspace;
  private final Database database;
  private final Fact fact;
  private final AttributeColumns wanted;
  private final List<String> names;

  AttributeValues(Workspace workspace, Fact fact) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.fact = fact;
    this.wanted = fact.attributeColumns();
    this.names = wanted.columns().stream().map(Column::name).toList();
  }

  /** Adds the columns to rows that have their keys and their other declared columns. */
  Rows addTo(String rows) {
    Rows keyed = database.work("keyed", "select * from " + database.fetch(rows) + " r");
    String computed = computed(keyed);
    FailedExpressions.warn(workspace, fact, computed);
    return new Rows(computed, keyed.count());
  }

  /** The same for rows that have earlier values of them. */
  Rows refresh(String rows) {
    return addTo("(select * exclude (" + names(names) + ") from " + database.fetch(rows) + " r)");
  }

  /**
   * The {@link Batch#ROW} of each stored row whose values are not what its keys now give.
   *
   * @param isAnythingNew whether the model or a repair may have changed any row's values
   */
  Optional<Rows> outdated(String stored, boolean isAnythingNew) {
    List<String> suspect =
        isAnythingNew
            ? List.of("true")
            : wanted.joins().stream().flatMap(one -> pointsAtChange(one).stream()).toList();
    if (suspect.isEmpty()) {
      return Optional.empty();
    }
    Rows suspects =
        database.work(
            "suspects",
            sql("select {columns}, {earlier} from {stored} f where {suspect}")
                .with(
                    "columns",
                    names(
                        concat(
                            Batch.ROW,
                            wanted.joins().stream().map(Join::column).toList(),
                            fact.rowColumns().stream().map(Column::name).toList())))
                .with("earlier", each(names, name -> quote(name) + " as " + earlier(name)))
                .with("stored", stored)
                .with("suspect", anyOf(suspect, Function.identity()))
                .text());
    return Optional.of(
            database.work(
                "outdated",
                sql("select _read, _file, _line from {rows} r where {differs}")
                    .with("rows", computed(suspects))
                    .with(
                        "differs",
                        anyOf(names, name -> quote(name) + " is distinct from " + earlier(name)))
                    .text()))
        .filter(rows -> !rows.isEmpty());
  }

  private String earlier(String column) {
    return "_earlier" + names.indexOf(column);
  }

  /** True of a fact whose version keeps its key and changes in an attribute that is read. */
  private Optional<String> pointsAtChange(Join join) {
    Draft dimension = workspace.draftOf(join.table());
    if (!dimension.hasRemovals()) {
      return Optional.empty();
    }
    Rows changed =
        database.work(
            "overwritten",
            sql("select n.{key} as _key from {future} n join {stored} o on o.{key} = n.{key} where"
                    + " n.load_id = {load} and not {same}")
                .with("key", quote(join.key()))
                .with("future", dimension.future())
                .with("stored", dimension.stored())
                .with("load", workspace.load().id())
                .with(
                    "same",
                    same(
                        "n",
                        "o",
                        wanted.attributesOf(join).stream().map(Attribute::column).toList()))
                .text());
    return changed.isEmpty()
        ? Optional.empty()
        : Optional.of(quote(join.column()) + " in (select _key from " + changed + " c)");
  }

  private String computed(Rows rows) {
    String joined =
        "(select *, cast(null as varchar) as _problem from " + database.fetch(rows) + " r)";
    for (Join join : wanted.joins()) {
      joined =
          sql("(select r.*, d.* exclude (_key) from {rows} r left join {versions} d on d._key ="
                  + " r.{key})")
              .with("rows", joined)
              .with("versions", database.fetch(versionsOf(join, rows)))
              .with("key", quote(join.column()))
              .text();
    }
    return new Expressions(workspace, AttributeFeed.of(fact)).addWorkedOut(joined);
  }

  /** The attributes of the versions that some rows refer to. */
  private Rows versionsOf(Join join, Rows rows) {
    Draft dimension = workspace.draftOf(join.table());
    return database.work(
        "attributes",
        sql("select {key} as _key, {attributes} from {dimension} d where {key} in (select _key from"
                + " {used} u)")
            .with("key", quote(join.key()))
            .with(
                "attributes",
                each(
                    wanted.attributesOf(join),
                    one -> quote(one.column()) + " as " + quote(one.path())))
            .with("dimension", dimension.future())
            .with(
                "used",
                database.work(
                    "used",
                    "select distinct " + quote(join.column()) + " as _key from " + rows + " r"))
            .text());
  }
}
