package io.starwright.warehouse.query;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Join;
import io.starwright.warehouse.dimension.SpecialMembers;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.star.NotUnderstood;
import io.starwright.warehouse.star.Phrase;
import io.starwright.warehouse.star.Summary;
import io.starwright.warehouse.star.Total;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Works out one {@code select} from one aggregate's summary, or says what that lacks. */
final class Rollup {

  private static final String ROWS = "_groups";

  private final Database database;
  private final String schema;
  private final Summary summary;
  private final TableName groups;
  private final Supplier<List<SqlColumn>> columns;
  private final Map<String, String> types = new HashMap<>();
  private final StarSelect select;
  private final List<Attribute> by;

  /** The expressions that the select reads, under names that none of its aliases can have. */
  private final List<String> exposed = new ArrayList<>();

  private final Map<Join, String> joins = new LinkedHashMap<>();

  Rollup(
      Database database,
      String schema,
      Summary summary,
      TableName groups,
      Supplier<List<SqlColumn>> columns,
      StarSelect select) {
    this.database = database;
    this.schema = schema;
    this.summary = summary;
    this.groups = groups;
    this.columns = columns;
    this.select = select;
    this.by = summary.aggregate().by();
  }

  /** Takes the names of the result's columns. */
  String query(List<String> names) {
    return select.over(this::rows, names, this::column, this::valueOf);
  }

  /** A summary with no {@code by} has a row even if there are no facts. */
  private String rows() {
    return sql("(select {columns} from {groups} g{joins} where g.{count} > 0) {alias}")
        .with(
            "columns",
            exposed.isEmpty()
                ? "1"
                : each(exposed, value -> value + " as _" + exposed.indexOf(value)))
        .with("groups", groups)
        .with("joins", String.join("", joins.values()))
        .with("count", quote(Total.ROWS.column()))
        .with("alias", ROWS)
        .text();
  }

  private String expose(String value) {
    if (!exposed.contains(value)) {
      exposed.add(value);
    }
    return ROWS + "._" + exposed.indexOf(value);
  }

  private String column(Attribute attribute) {
    return expose(
        find(attribute).orElseThrow(() -> new NotUnderstood("there is no " + attribute.path())));
  }

  private Optional<String> groupedOn(Attribute attribute) {
    return by.stream()
        .filter(group -> group.nearest().equals(attribute))
        .findFirst()
        .map(group -> "g." + quote(group.columnName()));
  }

  /** What a group is grouped on, or what follows from that in a dimension. */
  private Optional<String> find(Attribute attribute) {
    Join join = attribute.through();
    return join == null
        ? groupedOn(attribute)
        : groupedOn(attribute)
            .or(() ->
                find(join.start())
                    .map(key ->
                        joined(
                            join,
                            tableOf(join),
                            alias -> alias + "." + quote(join.key()) + " = " + key,
                            attribute)))
            .or(() -> fromCalendar(join, attribute));
  }

  private String tableOf(Join join) {
    return new TableName(schema, join.table()).toString();
  }

  private String joined(
      Join join, String relation, UnaryOperator<String> condition, Attribute wanted) {
    joins.computeIfAbsent(
        join,
        first ->
            " join "
                + relation
                + " d"
                + joins.size()
                + " on "
                + condition.apply("d" + joins.size()));
    return "d" + List.copyOf(joins.keySet()).indexOf(join) + "." + quote(wanted.column());
  }

  /** A month tells its quarter, and a date tells all. A fact's date is never the unknown member. */
  private Optional<String> fromCalendar(Join join, Attribute wanted) {
    if (!join.isToCalendar() || join.from() != null) {
      return Optional.empty();
    }
    List<Attribute> known = by.stream().filter(group -> join.equals(group.through())).toList();
    Set<String> implied = impliedBy(known.stream().map(Attribute::column).collect(toSet()));
    if (!implied.contains(wanted.column())) {
      return Optional.empty();
    }
    String periods =
        sql("(select distinct {known}, {implied} from {calendar} where {key} <> {unknown})")
            .with(
                "known",
                each(known, group -> quote(group.column()) + " as " + quote(group.columnName())))
            .with("implied", names(implied))
            .with("calendar", tableOf(join))
            .with("key", CalendarColumn.KEY)
            .with("unknown", SpecialMembers.UNKNOWN)
            .text();
    return Optional.of(
        joined(
            join,
            periods,
            alias ->
                database.joinOnSame("g", alias, known.stream().map(Attribute::columnName).toList()),
            wanted));
  }

  private static Set<String> impliedBy(Set<String> known) {
    boolean hasMonthOfYear =
        known.contains("year_month") || known.containsAll(Set.of("year", "month"));
    if (known.contains("date") || (hasMonthOfYear && known.contains("day"))) {
      return Stream.of(CalendarColumn.values()).map(CalendarColumn::columnName).collect(toSet());
    }
    return hasMonthOfYear
        ? Set.of("year", "quarter", "month", "month_name", "year_month")
        : Set.of();
  }

  private boolean has(Phrase phrase) {
    return phrase.all(Phrase.Name.class).stream()
        .allMatch(name -> find(select.column(name)).isPresent());
  }

  private String onGroups(Phrase phrase) {
    return phrase.sql(name -> column(select.column(name)), Phrase.Call::sql);
  }

  private String valueOf(Phrase.Call call) {
    boolean ignoresRepeats =
        call.isDistinct() || call.function().matches("min|max|bool_and|bool_or");
    if (ignoresRepeats && has(call.arguments()) && has(call.filter())) {
      return Phrase.Call.text(
          call.function(), call.isDistinct(), onGroups(call.arguments()), onGroups(call.filter()));
    }
    Total whole = Total.of(call, select.fact(), select::column);
    if (summary.parts().containsAll(whole.parts())) {
      return summary.valueOf(database, whole, part -> rolledUp(part, ""));
    }
    // A filter on what the groups have can be applied to them.
    Total unfiltered = whole.unfiltered();
    if (has(call.filter()) && summary.parts().containsAll(unfiltered.parts())) {
      return summary.valueOf(database, unfiltered, part -> rolledUp(part, onGroups(call.filter())));
    }
    return call.arguments()
        .asChoice()
        .filter(choice -> call.filter().equals(Phrase.EMPTY) && has(choice.condition()))
        .flatMap(choice -> pivoted(call, choice))
        .orElseThrow(() -> new NotUnderstood("there is no " + describe(whole)));
  }

  /** The total of a {@code case} is a filtered total, which is how a pivot is mostly written. */
  private Optional<String> pivoted(Phrase.Call call, Phrase.Choice choice) {
    Function<String, String> filtered =
        function ->
            valueOf(
                new Phrase.Call(function, call.isDistinct(), choice.value(), choice.condition()));
    if (choice.otherwise().equals("null") && call.function().matches("sum|count|avg|min|max")) {
      return Optional.of(filtered.apply(call.function()));
    }
    if (!choice.otherwise().equals("0") || !call.function().equals("sum") || call.isDistinct()) {
      return Optional.empty();
    }
    // The zeros count only where there are rows to give them.
    return Optional.of(
        choice.value().sql().equals("1")
            ? "(sum(0) + " + filtered.apply("count") + ")"
            : sql("coalesce({sum}, min(case when {condition} then null else 0 end))")
                .with("sum", filtered.apply("sum"))
                .with("condition", onGroups(choice.condition()))
                .text());
  }

  private static String describe(Total total) {
    return total.sql().replace("\"", "");
  }

  private String rolledUp(Total part, String filter) {
    // Most aggregates are ruled out before it comes to this.
    if (types.isEmpty()) {
      columns.get().forEach(column -> types.put(column.name(), column.type()));
    }
    String type = requireNonNull(types.get(part.column()));
    Total.Merging merging = part.merging(type);
    if (merging == Total.Merging.NONE
        && !select.fixedColumns().containsAll(by.stream().map(Attribute::nearest).toList())) {
      throw new NotUnderstood(describe(part) + " does not add up over the groups");
    }
    String function =
        switch (merging) {
          case ADDITION -> "sum";
          case LEAST -> "min";
          case GREATEST, NONE -> "max";
        };
    String value = Phrase.Call.text(function, false, expose("g." + quote(part.column())), filter);
    return "cast("
        + (part.function().equals("count") ? "coalesce(" + value + ", 0)" : value)
        + " as "
        + type
        + ")";
  }
}
