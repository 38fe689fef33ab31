package io.starwright.warehouse.query;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Levels;
import io.starwright.warehouse.star.NotUnderstood;
import io.starwright.warehouse.star.Phrase;
import io.starwright.warehouse.star.PhraseReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** One {@code select} that sums up the facts of one star, up to the end of its {@code order by}. */
final class StarSelect {

  /**
   * An item of the select list or of {@code order by}.
   *
   * @param suffix its alias or its direction, as written; may be empty
   */
  record Item(Phrase value, String suffix) {}

  private final FromClause from;
  private final boolean isDistinct;
  private final List<Item> items = new ArrayList<>();
  private final Map<String, Phrase> aliases = new HashMap<>();
  private final List<Phrase> groups = new ArrayList<>();
  private final Phrase having;
  private final List<Item> order = new ArrayList<>();

  StarSelect(Atlas atlas, PlainSelect select) {
    this.isDistinct = select.getDistinct() != null;
    if (select.getSelectItems().stream()
        .anyMatch(item -> item.getExpression() instanceof AllColumns)) {
      throw singleFacts();
    }
    for (SelectItem<?> item : select.getSelectItems()) {
      Phrase value = PhraseReader.read(item.getExpression());
      items.add(new Item(value, spelling(item.getAlias())));
      if (item.getAlias() != null) {
        aliases.merge(
            FromClause.folded(item.getAlias().getName()), value, (one, other) -> Phrase.EMPTY);
      }
    }
    if (select.getGroupBy() != null) {
      ExpressionList<?> list = select.getGroupBy().getGroupByExpressionList();
      list.forEach(group -> groups.add(listed(group)));
    }
    this.having = PhraseReader.read(select.getHaving());
    requireNonNullElse(select.getOrderByElements(), List.<OrderByElement>of())
        .forEach(item ->
            order.add(new Item(listed(item.getExpression()), PhraseReader.direction(item))));

    List<Phrase> outputs = concat(items, order).stream().map(Item::value).toList();
    boolean hasTotals = outputs.stream().anyMatch(value -> !value.all(Phrase.Call.class).isEmpty());
    boolean hasWindow = outputs.stream().anyMatch(value -> value.pieces().contains(Phrase.OVER));
    // Without a total, "group by all" groups nothing that has a window.
    if (!hasTotals && (hasWindow || (groups.isEmpty() && !isDistinct))) {
      throw singleFacts();
    }
    this.from = new FromClause(atlas, select);
  }

  private static NotUnderstood singleFacts() {
    return new NotUnderstood("the query asks for single facts");
  }

  private static Phrase listed(Expression expression) {
    return expression.toString().equalsIgnoreCase("all")
        ? new Phrase(List.of(new Phrase.Syntax("all")))
        : PhraseReader.read(expression);
  }

  static String spelling(@Nullable Alias alias) {
    return alias == null ? "" : (alias.isUseAs() ? " as " : " ") + alias.getName();
  }

  Fact fact() {
    return from.fact();
  }

  /** The select as it was understood. */
  String text() {
    return text(items, from.text(), Phrase::sql, Phrase::sql, Phrase::sql);
  }

  /**
   * The select on other rows.
   *
   * @param names what its columns are called
   * @param columns the SQL of a column there
   * @param calls the same for a call of an aggregate function
   */
  String over(
      Supplier<String> rows,
      List<String> names,
      Function<Attribute, String> columns,
      Function<Phrase.Call, String> calls) {
    Function<Phrase, String> beforeGrouping =
        value -> value.sql(name -> attribute(name).map(columns).orElse(name.sql()), calls);
    // There, databases differ in whether an alias or a column of the same name is meant.
    Function<Phrase, String> afterGrouping =
        value -> {
          value.all(Phrase.Name.class).forEach(this::requireUnambiguous);
          return beforeGrouping.apply(value);
        };
    List<Item> named =
        IntStream.range(0, items.size())
            .mapToObj(i ->
                items.get(i).suffix().isEmpty()
                    ? new Item(items.get(i).value(), " as " + quote(names.get(i)))
                    : items.get(i))
            .toList();
    String where =
        " where "
            + allOf(from.conditions(), condition -> "(" + beforeGrouping.apply(condition) + ")");
    Function<String, String> text =
        relation ->
            text(
                named,
                " from " + relation + where,
                beforeGrouping,
                afterGrouping,
                value -> isOutput(value, names) ? value.sql() : afterGrouping.apply(value));
    // The rows must have each column that the clauses ask for, which a first pass makes known.
    var _ = text.apply("");
    return text.apply(rows.get());
  }

  private String text(
      List<Item> list,
      String rows,
      Function<Phrase, String> values,
      Function<Phrase, String> condition,
      Function<Phrase, String> sortKeys) {
    return (isDistinct ? "select distinct " : "select ")
        + each(list, item -> values.apply(item.value()) + item.suffix())
        + rows
        + (groups.isEmpty() ? "" : " group by " + each(groups, values))
        + (having.equals(Phrase.EMPTY) ? "" : " having " + condition.apply(having))
        + (order.isEmpty()
            ? ""
            : " order by " + each(order, item -> sortKeys.apply(item.value()) + item.suffix()));
  }

  private static boolean isOutput(Phrase sortKey, List<String> names) {
    return sortKey
        .asName()
        .map(Phrase.Name::parts)
        .filter(
            parts -> parts.size() == 1 && names.stream().anyMatch(parts.get(0)::equalsIgnoreCase))
        .isPresent();
  }

  private void requireUnambiguous(Phrase.Name name) {
    Phrase aliased = aliases.get(FromClause.folded(name.sql()));
    if (aliased != null
        && from.find(name).isPresent()
        && !aliased.asName().flatMap(from::find).equals(from.find(name))) {
      throw new NotUnderstood(name.sql() + " could be the alias or the column");
    }
  }

  /** The column that a name stands for; empty for an alias. */
  private Optional<Attribute> attribute(Phrase.Name name) {
    String folded = FromClause.folded(name.sql());
    boolean isAlias =
        aliases.containsKey(folded)
            && !folded.startsWith("_")
            && !Dimension.SYSTEM_COLUMNS.contains(folded);
    return isAlias ? from.find(name) : Optional.of(column(name));
  }

  /** The column that a name stands for where no alias can be meant. */
  Attribute column(Phrase.Name name) {
    return from.find(name).orElseThrow(() -> new NotUnderstood("there is no " + name.sql()));
  }

  Optional<Column> levelSummedOverTime() {
    return Levels.of(fact())
        .filter(levels -> !levels.isOneDay(fixedColumns()))
        .flatMap(levels -> levels.summedIn(text()));
  }

  /** The columns that have one value in each row of the result. */
  Set<Attribute> fixedColumns() {
    return Stream.concat(
            groups.stream().flatMap(this::groupedOn),
            from.conditions().stream().flatMap(condition -> pinnedBy(condition).stream()))
        .collect(toSet());
  }

  private Stream<Attribute> groupedOn(Phrase group) {
    String text = group.sql();
    Stream<Phrase> values =
        text.equals("all")
            ? items.stream().map(Item::value)
            : text.matches("[1-9]\\d{0,3}")
                ? items.stream().skip(Integer.parseInt(text) - 1).limit(1).map(Item::value)
                : Stream.of(
                        group.asName().flatMap(from::find).isPresent()
                            ? group
                            : aliases.getOrDefault(FromClause.folded(text), Phrase.EMPTY))
                    .filter(value -> group.asName().isPresent());
    return values.flatMap(value -> value.asName().flatMap(from::find).stream());
  }

  /** A number can equal several texts, but a text equals one value of any type. */
  private Optional<Attribute> pinnedBy(Phrase condition) {
    if (!condition.isEquality() || !(condition.pieces().get(0) instanceof Phrase.Name name)) {
      return Optional.empty();
    }
    String value = condition.pieces().get(2).sql();
    return from.find(name)
        .filter(column ->
            value.startsWith("'")
                || (value.matches("\\d{1,18}") && column.type().equals(ColumnType.INTEGER)));
  }
}
