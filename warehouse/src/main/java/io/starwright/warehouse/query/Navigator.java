package io.starwright.warehouse.query;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Fact;
import io.starwright.config.model.Join;
import io.starwright.config.model.Project;
import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.sql.UserQueries;
import io.starwright.warehouse.star.NotUnderstood;
import io.starwright.warehouse.star.Summary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.util.TablesNamesFinder;

/**
 * Puts aggregates in the place of facts in a user's query. Each {@code select} in it is taken by
 * itself, and is left as it is unless all of it is understood.
 */
final class Navigator {

  /** The parser recurses, and backtracks on what it does not know. */
  private static final int MOST_TOKENS = 5000;

  private static final int MOST_MILLISECONDS = 3000;

  /** What can follow the part of a {@code select} that is replaced. */
  private static final Set<String> ENDINGS =
      Set.of(")", ";", "limit", "offset", "fetch", "union", "except", "intersect");

  private final Database database;
  private final UserQueries queries;
  private final Atlas atlas;
  private final Project project;

  Navigator(Database database, UserQueries queries, Atlas atlas) {
    this.database = database;
    this.queries = queries;
    this.atlas = atlas;
    this.project = atlas.project();
  }

  /** The route of a query, which goes to the facts for a reason if one is given. */
  Route route(String query, Optional<String> detour) {
    if (factsIn(query).isEmpty()) {
      return new Route(query, List.of(), "", "");
    }
    String text = query;
    Set<String> used = new LinkedHashSet<>();
    String caution = "";
    String obstacle = "a part of the query reads them";
    try {
      if (detour.isPresent()) {
        throw new NotUnderstood(detour.get());
      }
      List<PlainSelect> blocks = selectsIn(query);
      for (PlainSelect block : blocks) {
        try {
          if (FromClause.tablesOf(block).anyMatch(table -> !factsIn(table.getName()).isEmpty())) {
            StarSelect select = new StarSelect(atlas, block);
            caution =
                select
                    .levelSummedOverTime()
                    .map(level -> "Mind that it sums the level " + level.name() + " over time.")
                    .orElse(caution);
            text = navigate(text, select, used);
          }
        } catch (NotUnderstood e) {
          obstacle = e.reason();
        }
      }
      // DuckDB names a column after its subquery's text. An error, too, must be of the user's text.
      if (!used.isEmpty() && blocks.size() > 1 && !hasSameColumns(query, text)) {
        throw new NotUnderstood("a subquery's column needs a name");
      }
    } catch (NotUnderstood e) {
      return new Route(query, List.of(), e.reason(), caution);
    }
    return new Route(text, List.copyOf(used), factsIn(text).isEmpty() ? "" : obstacle, caution);
  }

  /** The facts that a text names, other than to qualify a column. */
  private List<Fact> factsIn(String text) {
    List<String> names =
        new SqlWords(text).paths().stream().map(path -> path.get(path.size() - 1).text()).toList();
    return project.facts().stream()
        .filter(fact -> names.stream().anyMatch(fact.table()::equalsIgnoreCase))
        .toList();
  }

  private List<PlainSelect> selectsIn(String query) {
    List<Fact> facts = factsIn(query);
    if (project.aggregates().stream().noneMatch(aggregate -> facts.contains(aggregate.fact()))
        && facts.stream().allMatch(fact -> fact.snapshot() == null)) {
      throw new NotUnderstood(facts.get(0).table() + " has no aggregate");
    }
    SqlWords words = new SqlWords(query);
    List<String> tokens = words.spelling();
    if (words.isPlain()
        && tokens.size() <= MOST_TOKENS
        && !tokens.subList(0, tokens.size() - 1).contains(";")) {
      requireNoShadow(words);
      try {
        if (CCJSqlParserUtil.parse(query, parser -> parser.withTimeOut(MOST_MILLISECONDS))
            instanceof Select select) {
          return selectsIn(select);
        }
      } catch (JSQLParserException | UnsupportedOperationException unknownSyntax) {
        // The database may well know it.
      }
    }
    throw new NotUnderstood("the navigator cannot read the query");
  }

  private static List<PlainSelect> selectsIn(Select statement) {
    List<PlainSelect> found = new ArrayList<>();
    new TablesNamesFinder<Void>() {
      @Override
      public <S> Void visit(PlainSelect select, S context) {
        found.add(select);
        return super.visit(select, context);
      }
    }.getTables((Statement) statement);
    return found;
  }

  /** A {@code with} query can take the name of a table. */
  private void requireNoShadow(SqlWords query) {
    Set<String> tables =
        project.aggregates().stream()
            .flatMap(aggregate ->
                Stream.concat(
                    Stream.of(aggregate.fact().table()),
                    atlas.joinsOf(aggregate.fact()).stream().map(Join::table)))
            .map(table -> table.toLowerCase(Locale.ROOT))
            .collect(toSet());
    List<String> tokens = query.spelling();
    for (int i = 1; i < tokens.size(); i++) {
      String name = tokens.get(i).replace("\"", "").toLowerCase(Locale.ROOT);
      String next = String.join(" ", tokens.subList(i + 1, Math.min(i + 3, tokens.size())));
      if (tables.contains(name)
          && next.matches("(\\(|using|as (\\(|materialized|not)).*")
          && tokens.get(i - 1).matches("with|recursive|,")) {
        throw new NotUnderstood("the query has a " + name + " of its own");
      }
    }
  }

  /** Replaces a {@code select} where the text has just the tokens that were understood. */
  private String navigate(String text, StarSelect select, Set<String> used) {
    SqlWords words = new SqlWords(text);
    List<String> tokens = words.spelling();
    List<String> understood = new SqlWords(select.text()).spelling();
    int first =
        IntStream.rangeClosed(0, tokens.size() - understood.size())
            .filter(i -> tokens.subList(i, i + understood.size()).equals(understood))
            .filter(i -> isWhole(tokens, i, i + understood.size()))
            .findFirst()
            .orElseThrow(
                () -> new NotUnderstood("the query has a clause that the navigator does not know"));
    int start = words.tokens().get(first).start();
    int end = words.tokens().get(first + understood.size() - 1).end();
    List<SqlColumn> columns =
        columnsOf(text.substring(start, end))
            .orElseThrow(() -> new NotUnderstood("a subquery does not stand by itself"));

    Map<String, String> loaded = new HashMap<>();
    database
        .list(
            "select definition, target_id from etl.targets where kind = 'aggregate'",
            row -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(target -> loaded.put(target.getKey(), target.getValue()));
    Map<String, List<String>> obstacles = new LinkedHashMap<>();
    List<Answer> answers = new ArrayList<>();
    for (Atlas.Entry entry : atlas.aggregatesOf(select.fact())) {
      try {
        answers.add(answer(entry, loaded, select, columns));
      } catch (NotUnderstood e) {
        obstacles
            .computeIfAbsent(e.reason(), reason -> new ArrayList<>())
            .add(entry.summary().aggregate().table());
      }
    }
    Map<Answer, Long> sizes = new HashMap<>();
    Answer smallest =
        answers.stream()
            .min(
                Comparator.comparing(answer ->
                    sizes.computeIfAbsent(answer, counted -> database.count(counted.groups()))))
            .orElseThrow(() ->
                new NotUnderstood(
                    obstacles.isEmpty()
                        ? select.fact().table() + " has no aggregate"
                        : obstacles.entrySet().stream()
                            .map(one -> one.getKey() + " in " + String.join(", ", one.getValue()))
                            .collect(joining("; "))));
    used.add(smallest.aggregate());
    return text.substring(0, start) + smallest.sql() + text.substring(end);
  }

  /** An {@code order by} after the last part of a union is not that part's own. */
  private static boolean isWhole(List<String> tokens, int start, int end) {
    return end == tokens.size()
        || ENDINGS.contains(tokens.get(end))
        || (tokens.get(end).equals("order")
            && start > 0
            && tokens.get(start - 1).matches("union|all|except|intersect"));
  }

  private record Answer(String aggregate, TableName groups, String sql) {}

  /** Takes the id of each aggregate that is loaded, by its signature. */
  private Answer answer(
      Atlas.Entry entry, Map<String, String> loaded, StarSelect select, List<SqlColumn> columns) {
    String schema = project.warehouse().schema();
    Summary summary = entry.summary();
    NotUnderstood unloaded = new NotUnderstood("the model's changes are not yet loaded");
    TableName groups =
        TableName.etl(
            Optional.ofNullable(loaded.get(entry.signature())).orElseThrow(() -> unloaded),
            Summary.PURPOSE);
    Supplier<List<SqlColumn>> stored =
        () -> columnsOf("select * from " + groups).orElseThrow(() -> unloaded);
    String sql =
        new Rollup(database, schema, summary, groups, stored, select)
            .query(SqlColumn.namesOf(columns));
    if (!columnsOf(sql).equals(Optional.of(columns))) {
      throw new NotUnderstood("the types would be others");
    }
    return new Answer(summary.aggregate().table(), groups, sql);
  }

  private boolean hasSameColumns(String query, String other) {
    Optional<List<SqlColumn>> columns = columnsOf(Queries.withoutSemicolon(query));
    return columns.isPresent() && columns.equals(columnsOf(Queries.withoutSemicolon(other)));
  }

  private Optional<List<SqlColumn>> columnsOf(String query) {
    try {
      return Optional.of(queries.columnsOf(query));
    } catch (DatabaseFailure invalid) {
      return Optional.empty();
    }
  }
}
