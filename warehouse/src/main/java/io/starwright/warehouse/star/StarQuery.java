package io.starwright.warehouse.star;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Attribute;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Control;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Join;
import io.starwright.config.model.Levels;
import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code group by} over a fact and the dimensions behind it. */
public final class StarQuery {

  private final Fact fact;
  private final List<Attribute> by;
  private final List<Aggregate.Measure> measures;
  private final List<Attribute> available;
  private final Optional<Levels> balanced;
  private final Set<Attribute> attributes = new LinkedHashSet<>();

  public StarQuery(Fact fact, List<Attribute> by, List<Aggregate.Measure> measures) {
    this.fact = fact;
    this.by = by;
    this.measures = measures;
    this.available = Attribute.allOf(fact);
    this.balanced =
        Levels.of(fact)
            .filter(levels ->
                measures.stream()
                    .anyMatch(measure -> !levels.balancesIn(measure.expression().sql()).isEmpty()));
    attributes.addAll(by);
    balanced.map(Levels::dayKey).ifPresent(attributes::add);
    measures.stream()
        .flatMap(measure -> new SqlWords(measure.expression().sql()).paths().stream())
        .flatMap(path -> namedBy(path).stream())
        .forEach(named -> attributes.add(named.attribute()));
  }

  public static StarQuery of(Aggregate aggregate) {
    return new StarQuery(aggregate.fact(), aggregate.by(), aggregate.measures());
  }

  /** The query of a control's totals, in the column {@code _actual}. */
  public static StarQuery of(Control control) {
    return new StarQuery(
        control.fact(), control.by(), List.of(new Aggregate.Measure("_actual", control.measure())));
  }

  public Fact fact() {
    return fact;
  }

  public List<Aggregate.Measure> measures() {
    return measures;
  }

  /**
   * What the rows have in common that can change a group. That is its {@code by}, but a balance is
   * of days that any row of its period can add.
   */
  public List<Attribute> reach() {
    return balanced.map(levels -> levels.periodOf(by)).orElse(by);
  }

  /** The query of the same groups with other measures. */
  public StarQuery with(List<Aggregate.Measure> others) {
    return new StarQuery(fact, by, others);
  }

  /** The joins that it takes, each after the one that it starts from. */
  public List<Join> joins() {
    return attributes.stream()
        .flatMap(attribute -> Stream.ofNullable(attribute.through()))
        .flatMap(join -> join.way().stream())
        .distinct()
        .toList();
  }

  /** The joins that start where another ends, or at the fact. */
  public List<Join> joinsFrom(@Nullable Join place) {
    return joins().stream().filter(join -> Objects.equals(join.from(), place)).toList();
  }

  /** The columns that it reads where a join ends, or in the fact. */
  public List<String> columnsAt(@Nullable Join place) {
    // A relation cannot be without a column.
    return attributes.isEmpty()
        ? List.of("load_id")
        : Stream.of(
                Stream.ofNullable(place).map(Join::key),
                attributes.stream()
                    .filter(attribute -> Objects.equals(attribute.through(), place))
                    .map(Attribute::column),
                joinsFrom(place).stream().map(Join::column))
            .flatMap(Function.identity())
            .distinct()
            .toList();
  }

  Optional<Attribute> find(String path) {
    return available.stream()
        .filter(attribute -> attribute.path().equalsIgnoreCase(path))
        .findFirst();
  }

  private record Named(Attribute attribute, int start, int end) {}

  /** A path may go on beyond its attribute, with a function that DuckDB calls on it. */
  private Optional<Named> namedBy(List<SqlWords.Word> path) {
    return path.isEmpty()
        ? Optional.empty()
        : find(path.stream().map(SqlWords.Word::text).collect(joining(".")))
            .map(attribute ->
                new Named(attribute, path.get(0).start(), path.get(path.size() - 1).end()))
            .or(() -> namedBy(path.subList(0, path.size() - 1)));
  }

  /** The query, over the relations of the fact's rows and of each join's dimension. */
  public String over(String facts, Function<Join, String> dimensions) {
    List<Join> joins = joins();
    Function<Attribute, String> place =
        attribute ->
            "t" + (joins.indexOf(attribute.through()) + 1) + "." + quote(attribute.column());
    return overStar(
        "(select "
            + flatColumns(attribute -> place.apply(attribute) + " as " + quote(attribute.path()))
            + " from "
            + facts
            + " t0"
            + joins.stream()
                .map(join ->
                    sql("join {dimension} {d} on {d}.{key} = {start}")
                        .with("dimension", dimensions.apply(join))
                        .with("d", "t" + (joins.indexOf(join) + 1))
                        .with("key", quote(join.key()))
                        .with("start", place.apply(join.start()))
                        .text())
                .collect(joining("\n", "\n", ""))
            + ")");
  }

  /** The query over the tables as a load will leave them. */
  public String overFuture(Function<String, Draft> drafts) {
    return over(
        drafts.apply(fact.table()).future(columnsAt(null)),
        join -> drafts.apply(join.table()).future(columnsAt(join)));
  }

  /** The query over the published tables. */
  public String overPublished(String schema) {
    return over(
        new TableName(schema, fact.table()).toString(),
        join -> new TableName(schema, join.table()).toString());
  }

  /** The query over no rows, for checking it. */
  public String overNothing() {
    return overStar(
        "(select "
            + flatColumns(
                attribute -> SqlColumn.of(attribute.path(), attribute.type()).holding("null"))
            + " where false)");
  }

  private String flatColumns(Function<Attribute, String> item) {
    return attributes.isEmpty() ? "1 as _row" : each(attributes, item);
  }

  /**
   * The star is one flat relation, so that a bare name in a measure can only mean the fact's
   * column.
   */
  private String overStar(String star) {
    Function<Attribute, String> group = attribute -> "star." + quote(attribute.path());
    return sql("select {columns} from {star} star group by {groups}")
        .with("star", balanced.map(levels -> withDays(star, levels)).orElse(star))
        .with("groups", by.isEmpty() ? "()" : each(by, group))
        .with(
            "columns",
            String.join(
                ", ",
                concat(
                    by.stream()
                        // 0 and -0 are one group, which must have one spelling.
                        .map(attribute ->
                            group.apply(attribute)
                                + (attribute.type().kind() == ColumnType.Kind.DOUBLE ? " + 0" : "")
                                + " as "
                                + quote(attribute.columnName()))
                        .toList(),
                    measures.stream()
                        .map(measure ->
                            Sql.enclose(expandBalances(flatten(measure.expression().sql())))
                                + " as "
                                + quote(measure.name()))
                        .toList())))
        .text();
  }

  /** Tells each row the place of its day among those of its period. */
  private String withDays(String star, Levels levels) {
    List<String> period = reach().stream().map(Attribute::path).toList();
    return sql("""
    (select s.*, d._is_opening, d._is_closing, d._days from {star} s
    join (select _day, _day = min(_day) over w as _is_opening, _day = max(_day) over w as _is_closing, count(*) over w as _days
          from (select distinct {day} as _day{columns} from {star} s) days window w as ({partition})) d on d._day = s.{day})
    """)
        .with("star", star)
        .with("day", quote(levels.dayKey().path()))
        .with("columns", period.isEmpty() ? "" : ", " + names(period))
        .with("partition", period.isEmpty() ? "" : "partition by " + names(period))
        .text();
  }

  private String expandBalances(String expression) {
    StringBuilder expanded = new StringBuilder();
    int copied = 0;
    for (Levels.Call call :
        balanced.map(levels -> levels.balancesIn(expression)).orElse(List.of())) {
      String sum = "sum(" + quote(call.level().name()) + ")";
      expanded
          .append(expression, copied, call.start())
          .append(
              switch (call.balance()) {
                case OPENING -> sum + " filter (where _is_opening)";
                case CLOSING -> sum + " filter (where _is_closing)";
                case PERIOD_AVERAGE -> Sql.quotient(sum, "max(_days)");
              });
      copied = call.end();
    }
    return expanded + expression.substring(copied);
  }

  /** A measure in the names of the flat star. */
  private String flatten(String expression) {
    return respell(expression, attribute -> quote(attribute.path()));
  }

  /** A measure in which a dimension's column can be named like a keyword, and is still parsed. */
  String withQuotedPaths(String expression) {
    // The parser would take the flat star's names apart at their dots.
    return respell(expression, attribute -> quote(attribute.path()).replace(".", "\".\""));
  }

  private String respell(String expression, Function<Attribute, String> spelling) {
    StringBuilder flat = new StringBuilder();
    int copied = 0;
    for (List<SqlWords.Word> path : new SqlWords(expression).paths()) {
      Optional<Named> named = namedBy(path).filter(found -> found.attribute().through() != null);
      if (named.isPresent()) {
        flat.append(expression, copied, named.get().start())
            .append(spelling.apply(named.get().attribute()));
        copied = named.get().end();
      }
    }
    return flat + expression.substring(copied);
  }
}
