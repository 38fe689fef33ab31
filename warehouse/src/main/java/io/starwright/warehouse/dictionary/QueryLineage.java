package io.starwright.warehouse.dictionary;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Glossary;
import io.starwright.config.model.Input;
import io.starwright.config.model.SourceTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/**
 * Follows the columns of a {@code sql} input back to its source tables. The model does not list a
 * source's columns, so a bare name in a join can belong to any of them, and is marked as a guess.
 */
final class QueryLineage {

  /** Where a value comes from, and the expressions on its way, innermost first. */
  record Trace(List<SourceColumn> sources, List<String> steps) {
    static Trace of(List<Trace> parts) {
      return new Trace(
          parts.stream().flatMap(part -> part.sources.stream()).distinct().toList(),
          parts.stream().flatMap(part -> part.steps.stream()).distinct().toList());
    }

    Trace asGuess() {
      return new Trace(
          sources.stream().map(one -> new SourceColumn(one.table(), one.column(), false)).toList(),
          steps);
    }
  }

  private record Output(String name, Trace trace) {}

  /**
   * Rows with some known columns.
   *
   * @param others finds a column that is not listed, as a source table or a {@code *} may have
   */
  private record Relation(List<Output> outputs, Function<String, Optional<Trace>> others) {
    Optional<Trace> listed(String name) {
      return outputs.stream()
          .filter(output -> output.name().equalsIgnoreCase(name.strip()))
          .map(Output::trace)
          .findFirst();
    }

    Optional<Trace> find(String name) {
      return listed(name).or(() -> others.apply(name));
    }

    Relation renamed(List<String> names) {
      return new Relation(
          IntStream.range(0, outputs.size())
              .mapToObj(i ->
                  i < names.size()
                      ? new Output(names.get(i), outputs.get(i).trace())
                      : outputs.get(i))
              .toList(),
          others);
    }
  }

  private final Input.Query query;
  private final boolean mayHoldSecret;
  private final Relation result;

  QueryLineage(Input.Query query, Glossary glossary) {
    this.query = query;
    String sql = query.query().sql();
    this.mayHoldSecret = !glossary.asWritten(sql).equals(sql);
    this.result = parse(sql).map(select -> select(select, Map.of())).orElseGet(this::opaque);
  }

  /** DuckDB has syntax that the parser lacks. */
  private static Optional<Select> parse(String sql) {
    try {
      return CCJSqlParserUtil.parse(sql) instanceof Select select
          ? Optional.of(select)
          : Optional.empty();
    } catch (JSQLParserException e) {
      return Optional.empty();
    }
  }

  Trace trace(String column) {
    return result.find(column).orElseGet(this::unknown);
  }

  /** A sentence on what the query does to a column, with a space after it; empty for nothing. */
  String explain(String column) {
    Trace trace = trace(column);
    if (trace.sources().stream().anyMatch(source -> source.column().isEmpty())
        || (mayHoldSecret && !trace.steps().isEmpty())) {
      return "The query gives `" + column + "`. ";
    }
    return trace.steps().isEmpty()
        ? ""
        : trace.steps().stream().collect(joining("`, `", "The query computes `", "`. "));
  }

  private Trace unknown() {
    return new Trace(
        query.tables().stream().map(table -> new SourceColumn(table, "", false)).toList(),
        List.of());
  }

  private Relation opaque() {
    return new Relation(List.of(), name -> Optional.of(unknown()));
  }

  private Relation select(Select select, Map<String, Relation> outer) {
    Map<String, Relation> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    named.putAll(outer);
    for (WithItem<?> item : orNone(select.getWithItemsList())) {
      named.put(
          item.getUnquotedAliasName(),
          item.getParenthesedStatement() instanceof Select body
              ? select(body, named)
                  .renamed(
                      orNone(item.getWithItemList()).stream().map(QueryLineage::nameOf).toList())
              : opaque());
    }
    if (select instanceof ParenthesedSelect enclosed) {
      return select(enclosed.getSelect(), named);
    }
    if (select instanceof SetOperationList union) {
      return union(
          union.getSelects().stream().map(part -> select(part, named)).toList(),
          union.getOperations().toString().toLowerCase(Locale.ROOT).contains("by name"));
    }
    return select instanceof PlainSelect plain ? new Block(plain, named).result() : opaque();
  }

  private static Relation union(List<Relation> parts, boolean isByName) {
    Function<String, Optional<Trace>> byName =
        name -> combined(parts.stream().flatMap(part -> part.find(name).stream()).toList());
    List<Output> first = parts.get(0).outputs();
    if (isByName || parts.stream().anyMatch(part -> part.outputs().size() != first.size())) {
      return new Relation(List.of(), byName);
    }
    return new Relation(
        IntStream.range(0, first.size())
            .mapToObj(i ->
                new Output(
                    first.get(i).name(),
                    Trace.of(parts.stream().map(part -> part.outputs().get(i).trace()).toList())))
            .toList(),
        byName);
  }

  private static Optional<Trace> combined(List<Trace> traces) {
    return traces.isEmpty() ? Optional.empty() : Optional.of(Trace.of(traces));
  }

  private static String nameOf(SelectItem<?> item) {
    return item.getAlias() != null
        ? item.getUnquotedAliasName()
        : item.getExpression() instanceof Column column
            ? column.getUnquotedColumnName()
            : item.toString();
  }

  private static <T> List<T> orNone(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }

  /** One {@code select ... from ...}. */
  private final class Block {
    private final PlainSelect select;
    private final Map<String, Relation> named;
    private final Map<String, Relation> from = new LinkedHashMap<>();
    private final Set<String> shared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Output> outputs = new ArrayList<>();

    Block(PlainSelect select, Map<String, Relation> named) {
      this.select = select;
      this.named = named;
      Optional.ofNullable(select.getFromItem()).ifPresent(this::add);
      for (Join join : orNone(select.getJoins())) {
        add(join.getFromItem());
        orNone(join.getUsingColumns()).forEach(key -> shared.add(key.getUnquotedColumnName()));
      }
    }

    private void add(FromItem item) {
      Alias alias = item.getAlias();
      Relation relation =
          item.getPivot() != null || item.getUnPivot() != null
              ? opaque()
              : item instanceof Table table
                  ? table(table)
                  : item instanceof ParenthesedSelect inner ? select(inner, named) : opaque();
      if (alias != null) {
        relation =
            relation.renamed(
                orNone(alias.getAliasColumns()).stream().map(column -> column.name).toList());
      }
      String handle =
          alias != null
              ? alias.getUnquotedName()
              : item instanceof Table table ? table.getUnquotedName() : "";
      // Two sources can have tables of one name.
      from.merge(
          handle.toLowerCase(Locale.ROOT),
          relation,
          (one, other) -> new Relation(List.of(), name -> among(List.of(one, other), name)));
    }

    private Relation table(Table table) {
      if (table.getSchemaName() == null) {
        // A name that is not known yet is that of a recursive query, which adds no source.
        return named.getOrDefault(
            table.getUnquotedName(), new Relation(List.of(), name -> Optional.empty()));
      }
      String name = table.getUnquotedSchemaName() + "." + table.getUnquotedName();
      return query.tables().stream()
          .filter(source -> source.qualifiedName().equalsIgnoreCase(name))
          .map(this::source)
          .findFirst()
          .orElseGet(QueryLineage.this::opaque);
    }

    private Relation source(SourceTable table) {
      Function<String, Trace> own =
          column -> new Trace(List.of(new SourceColumn(table, column, true)), List.of());
      return new Relation(List.of(), column -> Optional.of(own.apply(column)));
    }

    Relation result() {
      List<Function<String, Optional<Trace>>> stars = new ArrayList<>();
      for (SelectItem<?> item : select.getSelectItems()) {
        if (item.getExpression() instanceof AllColumns all) {
          stars.add(expand(all));
        } else {
          outputs.add(new Output(nameOf(item), trace(item.getExpression())));
        }
      }
      return new Relation(
          outputs,
          name -> oneOf(stars.stream().flatMap(star -> star.apply(name).stream()).toList()));
    }

    /** Lists the known columns that a star stands for, and returns the way to its others. */
    private Function<String, Optional<Trace>> expand(AllColumns all) {
      List<Relation> relations =
          all instanceof AllTableColumns one
              ? relationsCalled(one.getTable().getUnquotedName())
              : List.copyOf(from.values());
      Set<String> left = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      orNone(all.getExceptColumns()).forEach(column -> left.add(column.getUnquotedColumnName()));
      for (SelectItem<?> replaced : orNone(all.getReplaceExpressions())) {
        outputs.add(new Output(nameOf(replaced), trace(replaced.getExpression())));
        left.add(nameOf(replaced));
      }
      relations.stream()
          .flatMap(relation -> relation.outputs().stream())
          .filter(output -> !left.contains(output.name()))
          .forEach(outputs::add);
      return name -> left.contains(name) ? Optional.empty() : among(relations, name);
    }

    private List<Relation> relationsCalled(String handle) {
      return Stream.ofNullable(from.get(handle.toLowerCase(Locale.ROOT))).toList();
    }

    private Optional<Trace> among(List<Relation> relations, String name) {
      if (shared.contains(name)) {
        return relations.stream().flatMap(relation -> relation.find(name).stream()).findFirst();
      }
      return relations.stream()
          .flatMap(relation -> relation.listed(name).stream())
          .findFirst()
          .or(() ->
              oneOf(relations.stream().flatMap(relation -> relation.find(name).stream()).toList()));
    }

    private Optional<Trace> oneOf(List<Trace> candidates) {
      return combined(candidates).map(all -> candidates.size() > 1 ? all.asGuess() : all);
    }

    private Optional<Trace> resolve(Column column) {
      String name = column.getUnquotedColumnName();
      if (column.getTableName() != null) {
        return among(relationsCalled(column.getUnquotedTableName()), name);
      }
      // DuckDB lets an expression use the alias of an earlier one.
      return new Relation(outputs, other -> among(List.copyOf(from.values()), other)).find(name);
    }

    private Trace trace(Expression expression) {
      List<Trace> parts = new ArrayList<>();
      expression.accept(
          new ExpressionVisitorAdapter<Void>() {
            @Override
            public <S> @Nullable Void visit(Column column, S context) {
              resolve(column).ifPresent(parts::add);
              return null;
            }

            @Override
            public <S> @Nullable Void visit(ParenthesedSelect inner, S context) {
              return visit((Select) inner, context);
            }

            @Override
            public <S> @Nullable Void visit(Select inner, S context) {
              select(inner, named).outputs().forEach(output -> parts.add(output.trace()));
              return null;
            }
          },
          null);
      if (!(expression instanceof Column)) {
        parts.add(new Trace(List.of(), List.of(expression.toString())));
      }
      return Trace.of(parts);
    }
  }
}
