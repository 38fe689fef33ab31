package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Scd;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives members' versions from their {@link Timeline}. It is a pure function, which is why the
 * order of arrival does not matter.
 *
 * <p>A version has {@code _member_id}, {@code valid_from}, {@code valid_to}, {@code is_deleted} and
 * the {@link #attributes()}.
 */
final class History {

  private final Dimension dimension;
  private final Target target;
  private final List<String> declared;
  private final List<Column> versioned;

  History(Dimension dimension, Target target) {
    this.dimension = dimension;
    this.target = target;
    this.declared = dimension.columns().stream().map(Column::name).toList();
    this.versioned = dimension.columnsWith(Scd.VERSIONED);
  }

  /** The declared columns, and the previous value of each scd 3 column. */
  List<SqlColumn> attributes() {
    return concat(
        dimension.columns().stream().map(SqlColumn::of).toList(),
        dimension.columnsWith(Scd.WITH_PREVIOUS).stream()
            .map(column -> SqlColumn.of(column.previousName(), column.type()))
            .toList());
  }

  /** The query for members with one row each, which are most, and need no sorting. */
  String ofSingleRows(String timeline) {
    return sql("select _member_id, {first} as valid_from, {last} as valid_to, _deleted as"
            + " is_deleted, {values} from {timeline} t")
        .with("first", FIRST_MOMENT)
        .with("last", LAST_MOMENT)
        .with("timeline", timeline)
        .with(
            "values",
            each(
                attributes(),
                column ->
                    declared.contains(column.name())
                        ? quote(column.name())
                        : column.holding("null")))
        .text();
  }

  /**
   * The query for any members.
   *
   * @param firstFacts null if every change starts a version; else the {@code _at} of each member's
   *     first fact
   */
  String of(String timeline, @Nullable String firstFacts) {
    String rows = withPreviousValues(withOverwrittenValues(withAddedColumnsFilled(timeline)));
    if (firstFacts != null) {
      rows =
          sql("""
          (select * from (
             select t.*, f._at as _first_fact, lead(t._at) over (partition by t._member_id order by t._at) as _next
             from {rows} t left join {firstFacts} f on f._member_id = t._member_id) n
           where _next is null or _next > _first_fact)
          """)
              .with("rows", rows)
              .with("firstFacts", firstFacts)
              .text();
    }
    return sql("""
    select _member_id,
      case when _nth = 1 then {first} else _at end as valid_from,
      coalesce(lead(_at) over (partition by _member_id order by _at), {last}) as valid_to,
      _deleted as is_deleted, {attributes}
    from (
      select *, row_number() over in_time as _nth, {changed} as _changed
      from {rows} t window in_time as (partition by _member_id order by _at)) marked
    where _nth = 1 or _changed
    """)
        .with("first", FIRST_MOMENT)
        .with("last", LAST_MOMENT)
        .with("attributes", names(SqlColumn.namesOf(attributes())))
        .with("rows", rows)
        .with("changed", differsFromRowBefore(versioned))
        .text();
  }

  private static String differsFromRowBefore(List<Column> columns) {
    return anyOf(
        concat(List.of("_deleted"), columns.stream().map(column -> quote(column.name())).toList()),
        value -> "(" + value + " is distinct from lag(" + value + ") over in_time)");
  }

  private String withOverwrittenValues(String rows) {
    Function<Column, String> value =
        column ->
            switch (column.scd()) {
              case ORIGINAL -> pick(quote(column.name()), has(column), "_at");
              case OVERWRITTEN, WITH_PREVIOUS ->
                  pick(quote(column.name()), has(column), "_at desc");
              case VERSIONED ->
                  "case when not _ended"
                      + dimension.inputOf(column)
                      + " then "
                      + quote(column.name())
                      + " end";
            };
    List<String> values = new ArrayList<>();
    for (Column column : dimension.columns()) {
      values.add(value.apply(column) + " as " + quote(column.name()));
      if (column.scd() == Scd.WITH_PREVIOUS) {
        values.add(
            quote(column.name())
                + " as "
                + own(column, "then")
                + ", "
                + requireNonNullElse(has(column), "true")
                + " as "
                + own(column, "has"));
      }
    }

    return sql("(select _member_id, _at, {deleted} as _deleted, {values} from {rows} t)")
        .with("deleted", versioned.isEmpty() ? pick("_deleted", null, "_at desc") : "_deleted")
        .with("values", String.join(", ", values))
        .with("rows", rows)
        .text();
  }

  private String withPreviousValues(String rows) {
    String previous =
        dimension.columnsWith(Scd.WITH_PREVIOUS).stream()
            .map(column ->
                ", "
                    + pick(
                        own(column, "then"),
                        own(column, "has")
                            + " and "
                            + own(column, "then")
                            + " is distinct from "
                            + quote(column.name()),
                        "_at desc")
                    + " as "
                    + quote(column.previousName()))
            .collect(joining());
    return "(select *" + previous + " from " + rows + " t)";
  }

  /**
   * An scd 2 column that was added to the model starts no version by itself. Up to a member's last
   * observation from before the addition, the column is null; only the version that was then
   * current takes the first value that came.
   */
  private String withAddedColumnsFilled(String timeline) {
    String rows = timeline;
    List<Column> older =
        new ArrayList<>(versioned.stream().filter(column -> target.addedIn(column) == 0).toList());
    for (int load :
        versioned.stream()
            .map(target::addedIn)
            .filter(added -> added > 0)
            .distinct()
            .sorted()
            .toList()) {
      List<Column> added =
          versioned.stream().filter(column -> target.addedIn(column) == load).toList();
      List<String> edges = new ArrayList<>();
      List<String> values = new ArrayList<>();
      for (Column column : added) {
        UnaryOperator<String> filled =
            text ->
                sql(text)
                    .with("old", "_first" + dimension.inputOf(column) + " < " + load)
                    .with("since", own(column, "since"))
                    .with("run", own(column, "run"))
                    .with("name", quote(column.name()))
                    .with("has", requireNonNullElse(has(column), "true"))
                    .text();
        edges.add(
            filled.apply(
                "max(case when {old} then _at end) over whole as {since}, max(case when {old} then"
                    + " _run end) over whole as {run}"));
        values.add(
            filled.apply(
                    "case when {since} is null or _at > {since} then {name} when _run = {run} then"
                        + " ")
                + " "
                + pick(
                    quote(column.name()),
                    filled.apply("{has} and _at >= {since} and _run = {run}"),
                    "_at")
                + " end as "
                + quote(column.name()));
      }
      rows =
          sql("""
          (with starts as (select *, case when {changed} then 1 else 0 end as _starts from {rows} t window in_time as (partition by _member_id order by _at)),
           runs as (select *, sum(_starts) over (partition by _member_id order by _at) as _run from starts),
           edges as (select *, {edges} from runs window whole as (partition by _member_id))
           select {kept}, {values} from edges)
          """)
              .with("changed", differsFromRowBefore(older))
              .with("rows", rows)
              .with("edges", String.join(", ", edges))
              .with("values", String.join(", ", values))
              .with(
                  "kept",
                  names(
                      timelineColumns().stream()
                          .filter(name -> Column.find(added, name).isEmpty())
                          .toList()))
              .text();
      older.addAll(added);
    }
    return rows;
  }

  private List<String> timelineColumns() {
    return concat(
        List.of("_member_id", "_at", "_deleted"),
        declared,
        IntStream.range(0, dimension.streams())
            .boxed()
            .flatMap(i -> Stream.of("_read" + i, "_first" + i, "_ended" + i))
            .toList());
  }

  /** True of a timeline row whose observation was read with the column; null if all were. */
  private @Nullable String has(Column column) {
    int input = dimension.inputOf(column);
    int since = column.origin() instanceof Origin.Computed ? 0 : target.addedIn(column);
    return input == 0 && since == 0 ? null : "_read" + input + " >= " + since;
  }

  /** A value from the first of a member's rows, in an order, that meets a condition. */
  private static String pick(String value, @Nullable String condition, String order) {
    return sql(condition == null
            ? "first_value({value}) over (partition by _member_id order by {order})"
            : "first_value(case when {condition} then {value} end) over (partition by _member_id"
                + " order by case when {condition} then 0 else 1 end, {order})")
        .with("value", value)
        .with("condition", String.valueOf(condition))
        .with("order", order)
        .text();
  }

  private String own(Column column, String purpose) {
    return "_" + purpose + "_" + declared.indexOf(column.name());
  }
}
