package io.starwright.warehouse;

import io.starwright.config.model.Bridge;
import io.starwright.config.model.Column;
import io.starwright.config.model.Control;
import io.starwright.config.model.DecimalMark;
import io.starwright.config.model.Delivery;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Project;
import io.starwright.config.model.RowRules;
import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule;
import io.starwright.config.model.SourceTable;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.input.InPlace;
import io.starwright.warehouse.quality.RowConditions;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.trino.BoundExpression;
import java.util.List;
import java.util.stream.Stream;

/**
 * Warns of all that makes rows pass through Starwright however many they are, though the warehouse
 * is on Trino: stored rows, and those of a source that could be read in place.
 */
record TrinoAdvice(Project project, Entry root, Problems problems) {

  private static final String IN_QUERY = "do that in the source table's 'query', in Trino's SQL";

  void give() {
    project.tables().stream().filter(this::isBeside).forEach(this::onSource);
    project.dimensions().forEach(this::onDimension);
    project.facts().forEach(this::onFact);
    for (Bridge bridge : project.bridges()) {
      Entry section = root.get("bridges").get(bridge.name());
      onFeed(Feeds.of(bridge), section, section);
      warn(bridge.table(), section.line(), "its weights and spans");
    }
    for (Control control : project.controls()) {
      Entry section = root.get("controls").get(control.name()).get("against");
      onFeed(Feeds.of(control), section, section);
    }
    ifWritten("the star", root, "marts");
  }

  private boolean isBeside(SourceTable table) {
    return InPlace.isBesideWarehouse(project, table);
  }

  private void warn(String table, int line, String feature, String fix) {
    problems.warn(
        line, "rows of " + table + " pass through Starwright, because of " + feature, fix);
  }

  private void warn(String table, int line, String feature) {
    warn(
        table,
        line,
        feature,
        "that costs only time; for more rows than one machine can take, do without it");
  }

  private void ifWritten(String table, Entry section, String... settings) {
    Stream.of(settings)
        .map(section::get)
        .filter(Entry::isWritten)
        .forEach(setting -> warn(table, setting.line(), "'" + setting.name() + "'"));
  }

  private void onSource(SourceTable table) {
    Entry source = root.get("sources").get(table.source());
    if (!InPlace.hasWarehousesAccount(project, table)) {
      warn(
          table.qualifiedName(),
          source.get("url").line(),
          "an account of its own",
          "to have it read in place, with the warehouse's rights, give it the warehouse's user,"
              + " password and url options");
    }
    if (table.delivery().staging() == Delivery.Staging.PERSISTENT) {
      ifWritten(table.qualifiedName(), source, "staging");
    }
  }

  private void onDimension(Dimension dimension) {
    Entry section = root.get("dimensions").get(dimension.name());
    for (DimensionInput input : dimension.inputs()) {
      Entry own =
          Stream.of("inputs", "sources")
              .map(list -> section.get(list).get(input.name()))
              .filter(Entry::isWritten)
              .findFirst()
              .orElse(section);
      onFeed(Feeds.of(project, dimension, input), own, section);
      if (input.rules().newMembers() == RowRules.NewMembers.APPROVE) {
        warn(dimension.table(), own.get("new_members").line(), "'new_members'");
      }
    }
    Feeds.aliasesOf(dimension).ifPresent(feed -> onFeed(feed, section.get("alias_table"), section));
    ifWritten(dimension.table(), section, "sources", "match", "key_ignores", "hierarchies");
  }

  private void onFact(Fact fact) {
    Entry section = root.get("facts").get(fact.name());
    onFeed(Feeds.of(fact), section, section);
    ifWritten(fact.table(), section, "junk");
    if (fact.mode() == Fact.Mode.ACCUMULATE) {
      warn(
          fact.table(),
          section.get(fact.milestones().isEmpty() ? "mode" : "milestones").line(),
          "rows that accumulate");
    }
    for (Column column : fact.attributeColumns().columns()) {
      warn(
          fact.table(),
          section.get("columns").get(column.name()).line(),
          "'" + column.name() + "', which reads a dimension");
    }
  }

  /**
   * Looks at one stream of rows.
   *
   * @param own where the model describes the feed
   * @param section where it describes the table that is fed
   */
  private void onFeed(Feed feed, Entry own, Entry section) {
    for (String table :
        feed.input().tables().stream()
            .filter(this::isBeside)
            .map(SourceTable::qualifiedName)
            .toList()) {
      if (feed.input() instanceof Input.Query query) {
        warn(table, query.query().line(), "a table's 'sql'", IN_QUERY);
        continue;
      }
      try (Database duckDb = DuckDb.inMemory()) {
        DuckDb.confine(duckDb);
        feed.fields()
            .forEach(field -> onField(table, field, lineOf(field, own, section), feed, duckDb));
        feed.rules().screens(Screen.Kind.COLUMN, Screen.Kind.ROW).stream()
            .filter(screen -> !runsOnTrino(duckDb, RowConditions.fails(screen.rule()), feed))
            .forEach(screen ->
                warn(
                    table,
                    screen.line(),
                    "the screen '" + screen.name() + "', which only DuckDB can run",
                    IN_QUERY));
      }
      ifWritten(table, own.get("duplicates"), "alternate_keys");
    }
    feed.rules().screens(Screen.Kind.STRUCTURE, Screen.Kind.AGGREGATE).stream()
        .filter(screen -> !(screen.rule() instanceof ScreenRule.HasMember))
        .forEach(screen ->
            warn(
                feed.table(),
                screen.line(),
                "the screen '" + screen.name() + "', which compares rows"));
  }

  private static int lineOf(Field field, Entry own, Entry section) {
    return Stream.of(own.get("columns"), section.get("columns"), section.get("references"))
        .map(list -> list.get(field.owner()))
        .filter(Entry::isWritten)
        .findFirst()
        .orElse(own)
        .line();
  }

  private static List<SqlColumn> columnsOf(Feed feed) {
    return feed.fields().stream().map(Field::column).toList();
  }

  private static boolean runsOnTrino(Database duckDb, String expression, Feed feed) {
    return BoundExpression.forTrino(duckDb, expression, columnsOf(feed)).isPresent();
  }

  private void onField(String table, Field field, int line, Feed feed, Database duckDb) {
    String name = "'" + field.label() + "'";
    if (field.origin().cleansing().rewritesText()) {
      warn(table, line, "the cleansing of " + name, IN_QUERY);
    } else if (field.origin() instanceof Origin.LookedUp asked) {
      warn(table, asked.line(), "the lookup of " + name, IN_QUERY);
    } else if (field.origin() instanceof Origin.Computed computed) {
      if (!runsOnTrino(
          duckDb, Expressions.attempt(duckDb, field, SqlColumn.noRows(columnsOf(feed))), feed)) {
        warn(
            table,
            computed.expression().line(),
            "SQL for " + name + " that only DuckDB can run",
            IN_QUERY);
      }
    } else if (field.origin() instanceof Origin.Source source) {
      DecimalMark mark =
          source.decimal() != null ? source.decimal() : feed.input().tables().get(0).decimal();
      if (source.format() != null || (field.type().isNumber() && mark == DecimalMark.COMMA)) {
        warn(
            table,
            line,
            "the " + (source.format() != null ? "format" : "decimal comma") + " of " + name,
            IN_QUERY);
      }
    }
  }
}
