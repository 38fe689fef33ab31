package io.starwright.warehouse;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Cleansing;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Project;
import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule;
import io.starwright.config.model.Snippet;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.config.reading.ProjectReader;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import io.starwright.warehouse.input.AttributeFeed;
import io.starwright.warehouse.input.Cleanser;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.quality.RowConditions;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.star.StarQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Has DuckDB check the SQL in a model, over empty tables in memory. */
public final class SqlInspector implements ProjectReader.Inspector {

  @Override
  public void inspect(Project project, Problems problems) {
    List<Feed> feeds =
        concat(Feeds.allOf(project), project.facts().stream().map(AttributeFeed::of).toList());
    boolean hasSql =
        !project.aggregates().isEmpty()
            || !project.controls().isEmpty()
            || feeds.stream()
                .anyMatch(feed ->
                    feed.input() instanceof Input.Query
                        || !feed.rules().screens().isEmpty()
                        || feed.fields().stream()
                            .anyMatch(field -> field.origin().cleansing().rewritesText())
                        || !Expressions.inOrder(feed).isEmpty());
    if (!hasSql) {
      return;
    }
    try (Database database = DuckDb.inMemory()) {
      DuckDb.confine(database);
      Binder binder =
          new Binder(
              database,
              problems,
              project.warehouse().engine() instanceof WarehouseSettings.DuckDbFile);
      feeds.forEach(binder::check);
      project.aggregates().stream().map(StarQuery::of).forEach(binder::check);
      project.controls().stream().map(StarQuery::of).forEach(binder::check);
    }
  }

  @Override
  public void advise(Project project, Entry root, Problems problems) {
    if (project.warehouse().engine() instanceof WarehouseSettings.Trino) {
      new TrinoAdvice(project, root, problems).give();
    }
  }

  /**
   * Measures are in the warehouse's SQL. Of another than DuckDB's, only the columns can be checked
   * here.
   */
  private record Binder(Database database, Problems problems, boolean knowsMeasures) {

    void check(Feed feed) {
      if (feed.input() instanceof Input.Query query) {
        parse(query.query());
      }
      List<SqlColumn> visible =
          new ArrayList<>(
              feed.fields().stream()
                  .filter(field -> field.isDeclared() && !Expressions.inOrder(feed).contains(field))
                  .map(Field::column)
                  .toList());
      for (Field field : Expressions.inOrder(feed)) {
        if (field.origin() instanceof Origin.LookedUp asked) {
          checkKey(field, asked, visible);
          visible.add(field.column());
          continue;
        }
        Snippet expression = Expressions.expressionOf(field);
        String what = field.isDeclared() ? "the sql of '" + field.name() + "'" : "delete_when";
        bindOver(
            visible,
            expression,
            what,
            "try(cast(" + Sql.enclose(expression.sql()) + " as " + field.column().type() + "))");
        if (field.isDeclared()) {
          visible.add(field.column());
        }
      }
      feed.fields().stream()
          .flatMap(field -> field.origin().cleansing().rules().stream())
          .distinct()
          .forEach(this::check);
      feed.rules().screens().forEach(screen -> check(screen, visible));
    }

    private void check(Cleansing.Rule rule) {
      bind(
          rule.template(),
          "the cleansing rule '" + rule.name() + "'",
          "select "
              + Cleanser.attempt(rule, "\"{column}\"")
              + " from (select '' as \"{column}\") r",
          "write an expression on one text, which {column} stands for",
          failure -> true);
    }

    private void check(Screen screen, List<SqlColumn> visible) {
      String what = "the check of '" + screen.name() + "'";
      if (screen.rule() instanceof ScreenRule.Check row) {
        requireCondition(
            row.check(),
            what,
            bindOver(visible, row.check(), what, "try(" + Sql.enclose(row.check().sql()) + ")"));
      } else if (screen.rule() instanceof ScreenRule.GroupCheck group) {
        List<SqlColumn> references =
            group.by().stream()
                .filter(name -> !SqlColumn.namesOf(visible).contains(name))
                .map(name -> SqlColumn.of(name, ColumnType.INTEGER))
                .toList();
        requireCondition(
            group.check(),
            what,
            bind(
                group.check(),
                what,
                RowConditions.failingGroups(group, SqlColumn.noRows(concat(visible, references))),
                "write a condition on aggregates of the declared columns, such as sum(amount) <"
                    + " 1000",
                failure -> true));
      } else if (screen.rule() instanceof ScreenRule.Matches matches) {
        bind(
            new Snippet(matches.pattern(), screen.line()),
            "the pattern of '" + screen.name() + "'",
            "select "
                + RowConditions.fails(matches)
                + " from "
                + SqlColumn.noRows(List.of(SqlColumn.of(matches.column())))
                + " r",
            "write a regular expression in RE2's syntax, in single quotes",
            failure -> true);
      }
    }

    private void requireCondition(Snippet check, String what, Optional<String> type) {
      type.filter(given -> !given.equals("BOOLEAN"))
          .ifPresent(given ->
              problems.add(
                  check.line(),
                  what + " gives " + given + ", not true or false",
                  "write a condition, such as qty > 0"));
    }

    private void checkKey(Field field, Origin.LookedUp asked, List<SqlColumn> visible) {
      List<String> usable =
          visible.stream()
              .filter(column -> !column.type().matches("(?i)double|timestamp"))
              .map(SqlColumn::name)
              .toList();
      asked.by().stream()
          .filter(part -> !usable.contains(part))
          .forEach(part ->
              problems.add(
                  asked.line(),
                  "'" + field.name() + "' cannot be looked up by '" + part + "'",
                  "under 'by', name declared columns that are neither doubles nor timestamps"
                      + " and do not depend on it: "
                      + String.join(", ", usable)));
    }

    void check(StarQuery query) {
      for (Aggregate.Measure measure : query.measures()) {
        bind(
            measure.expression(),
            "the measure " + measure.expression().sql(),
            query.with(List.of(measure)).overNothing(),
            "write an aggregate such as sum(amount) over the fact's columns, or over"
                + " reference.column",
            failure ->
                knowsMeasures || failure.matches("(?s).*(Referenced (column|table)|GROUP BY).*"));
      }
    }

    private Optional<String> bindOver(
        List<SqlColumn> columns, Snippet snippet, String what, String expression) {
      return bind(
          snippet,
          what,
          "select "
              + expression
              + (columns.isEmpty() ? "" : " from " + SqlColumn.noRows(columns) + " r"),
          "write an expression on one row, over the declared columns: "
              + each(columns, SqlColumn::name),
          failure -> true);
    }

    /** Returns the type of a query's last column, or reports why it has none. */
    Optional<String> bind(
        Snippet snippet, String what, String query, String fix, Predicate<String> counts) {
      try {
        DuckDb.requireValidPatterns(database, query);
        return database.describe(query).stream()
            .map(SqlColumn::type)
            .reduce((first, second) -> second);
      } catch (DatabaseFailure e) {
        if (counts.test(e.getMessage())) {
          problems.add(
              snippet.line(),
              what
                  + " is not valid: "
                  + e.getMessage()
                      .lines()
                      .findFirst()
                      .orElse("")
                      .replace(" inside the TRY expression", " where one row is seen"),
              fix);
        }
        return Optional.empty();
      }
    }

    /** A query's columns come from its files, so only its syntax can be checked without them. */
    private void parse(Snippet query) {
      try {
        database.describe("select * from " + Sql.enclose(query.sql()) + " q");
      } catch (DatabaseFailure e) {
        if (e.getMessage().startsWith("Parser Error")) {
          problems.add(
              query.line(),
              "the query is not valid: " + e.getMessage().lines().findFirst().orElse(""),
              "write one select statement in DuckDB's SQL");
        }
      }
    }
  }
}
