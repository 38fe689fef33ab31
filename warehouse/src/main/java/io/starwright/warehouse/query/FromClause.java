package io.starwright.warehouse.query;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Join;
import io.starwright.config.model.Project;
import io.starwright.config.model.SqlWords;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.star.NotUnderstood;
import io.starwright.warehouse.star.Phrase;
import io.starwright.warehouse.star.PhraseReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.PlainSelect;

/**
 * The tables of a {@code select}, as places in one fact's star. Each must be joined on its key
 * alone. Such a join neither loses nor repeats a fact, and so can be left out.
 */
final class FromClause {

  /** Words that DuckDB reads as a kind of join, and the parser as an alias. */
  private static final Set<String> JOIN_WORDS =
      Set.of("anti", "semi", "asof", "positional", "nearest");

  /** Two columns that a condition equates. */
  private record Equality(
      String table, String column, String otherTable, String otherColumn, Object condition) {}

  private final Atlas atlas;
  private final Project project;
  private final Map<String, Table> tables = new LinkedHashMap<>();
  private final Map<String, Optional<Join>> places = new LinkedHashMap<>();
  private final List<Phrase> conditions = new ArrayList<>();
  private final List<Equality> equalities = new ArrayList<>();

  /** By alias: the condition that must be the one that joins the table. */
  private final Map<String, Object> outer = new HashMap<>();

  private final List<Object> mustJoin = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private final Fact fact;

  FromClause(Atlas atlas, PlainSelect select) {
    this.atlas = atlas;
    this.project = atlas.project();
    add("from", select.getFromItem());
    joinClauses(select).forEach(this::add);
    if (select.getWhere() != null) {
      addConditions("where", select.getWhere());
    }
    this.fact =
        project.facts().stream()
            .filter(candidate ->
                tables.values().stream().anyMatch(table -> names(table, candidate.table())))
            .findFirst()
            .orElseThrow(FromClause::noStar);
    conditions.stream().filter(Phrase::isEquality).forEach(this::equate);
    tables.keySet().stream()
        .filter(alias ->
            names(requireNonNull(tables.get(alias)), fact.table()) && !outer.containsKey(alias))
        .findFirst()
        .ifPresent(alias -> places.put(alias, Optional.empty()));
    List<Join> joins = atlas.joinsOf(fact);
    tables.keySet().forEach(round -> equalities.forEach(equality -> follow(equality, joins)));
    if (places.size() < tables.size() || !mustJoin.isEmpty()) {
      throw noStar();
    }
  }

  private static List<net.sf.jsqlparser.statement.select.Join> joinClauses(PlainSelect select) {
    return requireNonNullElse(select.getJoins(), List.of());
  }

  static Stream<Table> tablesOf(PlainSelect select) {
    return Stream.concat(
            Stream.ofNullable(select.getFromItem()),
            joinClauses(select).stream().map(clause -> clause.getFromItem()))
        .filter(Table.class::isInstance)
        .map(Table.class::cast);
  }

  private static NotUnderstood noStar() {
    return new NotUnderstood("the query has other joins than those of one fact to its dimensions");
  }

  private String add(String keywords, FromItem item) {
    if (!(item instanceof Table table)) {
      throw noStar();
    }
    String alias = folded(table.getAlias() == null ? table.getName() : table.getAlias().getName());
    if (tables.put(alias, table) != null || JOIN_WORDS.contains(alias)) {
      throw noStar();
    }
    text.append(' ')
        .append(keywords)
        .append(' ')
        .append(table.getFullyQualifiedName())
        .append(StarSelect.spelling(table.getAlias()));
    return alias;
  }

  private void add(net.sf.jsqlparser.statement.select.Join clause) {
    List<String> earlier = List.copyOf(tables.keySet());
    String kind =
        clause.isLeft()
            ? (clause.isOuter() ? "left outer" : "left")
            : clause.isInner() && clause.toString().startsWith("INNER") ? "inner" : "";
    String alias = add(clause.isSimple() ? "," : kind + " join", clause.getFromItem());
    List<Object> own = new ArrayList<>();
    clause.getOnExpressions().forEach(condition -> own.addAll(addConditions("on", condition)));
    for (net.sf.jsqlparser.schema.Column using : clause.getUsingColumns()) {
      text.append(" using (").append(using).append(')');
      String column = folded(using.getColumnName());
      earlier.forEach(other -> equate(other, column, alias, column, using));
      own.add(using);
      mustJoin.add(using);
    }
    if (clause.isLeft()) {
      if (own.size() != 1) {
        throw noStar();
      }
      outer.put(alias, own.get(0));
    }
  }

  private List<Phrase> addConditions(String keyword, Expression expression) {
    Phrase whole = PhraseReader.read(expression);
    text.append(' ').append(keyword).append(' ').append(whole.sql());
    List<Phrase> terms = whole.conjuncts();
    conditions.addAll(terms);
    return terms;
  }

  private void equate(Phrase equality) {
    List<List<String>> sides =
        equality.all(Phrase.Name.class).stream()
            .map(this::partsOf)
            .map(parts -> parts.size() == 1 ? concat(ownersOf(parts.get(0)), parts) : parts)
            .filter(parts -> parts.size() == 2)
            .toList();
    if (sides.size() == 2) {
      equate(
          lower(sides.get(0).get(0)),
          sides.get(0).get(1),
          lower(sides.get(1).get(0)),
          sides.get(1).get(1),
          equality);
    }
  }

  /** The aliases of the tables that have a column. */
  private List<String> ownersOf(String column) {
    List<String> owners =
        atlas.attributesOf(fact).stream()
            .filter(attribute -> attribute.column().equalsIgnoreCase(column))
            .map(attribute ->
                attribute.through() == null ? fact.table() : attribute.through().table())
            .toList();
    return tables.entrySet().stream()
        .filter(table -> owners.stream().anyMatch(owner -> names(table.getValue(), owner)))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The parts of a column's name, less any schema. */
  private List<String> partsOf(Phrase.Name name) {
    List<String> parts = name.parts();
    return parts.size() == 3 && parts.get(0).equalsIgnoreCase(project.warehouse().schema())
        ? parts.subList(1, 3)
        : parts;
  }

  private void equate(
      String table, String column, String otherTable, String otherColumn, Object condition) {
    equalities.add(new Equality(table, column, otherTable, otherColumn, condition));
    equalities.add(new Equality(otherTable, otherColumn, table, column, condition));
  }

  /** Gives a table its place, if an equality leads to it from one that has a place. */
  private void follow(Equality equality, List<Join> joins) {
    Table table = tables.get(equality.otherTable());
    if (table == null
        || places.containsKey(equality.otherTable())
        || !outer
            .getOrDefault(equality.otherTable(), equality.condition())
            .equals(equality.condition())) {
      return;
    }
    joins.stream()
        .filter(join ->
            Optional.ofNullable(join.from()).equals(places.get(equality.table()))
                && join.column().equalsIgnoreCase(equality.column())
                && join.key().equalsIgnoreCase(equality.otherColumn())
                && names(table, join.table()))
        .findFirst()
        .ifPresent(join -> {
          places.put(equality.otherTable(), Optional.of(join));
          conditions.remove(equality.condition());
          mustJoin.remove(equality.condition());
        });
  }

  private boolean names(Table written, String table) {
    return written.getNameParts().size() <= 2
        && isSame(written.getName(), table)
        && (written.getSchemaName() == null
            || isSame(written.getSchemaName(), project.warehouse().schema()));
  }

  /** PostgreSQL tells apart names that differ in letter case. */
  private boolean isSame(String written, String name) {
    return project.warehouse().engine() instanceof WarehouseSettings.PostgreSql
        ? written.equals(quote(name)) || lower(written).equals(name)
        : folded(written).equals(lower(name));
  }

  /** A name without its quotes and its letter case. */
  static String folded(String written) {
    return lower(String.join(".", new SqlWords(written).all()));
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  Fact fact() {
    return fact;
  }

  /** The clause and that of {@code where}, as they were understood. */
  String text() {
    return text.toString();
  }

  /** What a fact must meet, beside being joined. */
  List<Phrase> conditions() {
    return conditions;
  }

  /** The column that a name stands for, if it is one that aggregates can know. */
  Optional<Attribute> find(Phrase.Name name) {
    List<String> parts = partsOf(name);
    Collection<Optional<Join>> candidates =
        parts.size() == 1
            ? places.values()
            : Stream.ofNullable(parts.size() == 2 ? places.get(lower(parts.get(0))) : null)
                .toList();
    List<Attribute> found =
        atlas.attributesOf(fact).stream()
            .filter(attribute ->
                attribute.column().equalsIgnoreCase(parts.get(parts.size() - 1))
                    && candidates.contains(Optional.ofNullable(attribute.through())))
            .map(Attribute::nearest)
            .distinct()
            .toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }
}
