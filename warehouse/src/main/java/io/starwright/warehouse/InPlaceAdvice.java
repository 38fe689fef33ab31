package io.starwright.warehouse;

import io.starwright.warehouse.quality.RowConditions;
import io.starwright.warehouse.input.Feed;
import java.util.List;
import io.starwright.config.model.Control;
import io.starwright.config.model.Project;
import io.starwright.warehouse.input.Expressions;
import io.starwright.config.model.Dimension;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.input.Feeds;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.DecimalMark;
import io.starwright.config.model.ScreenRule;
import io.starwright.config.model.Input;
import io.starwright.config.model.Delivery;
import io.starwright.config.syntax.Problems;
import io.starwright.config.model.Screen;
import io.starwright.warehouse.sql.Database;
import java.util.Optional;
import io.starwright.config.model.Bridge;
import io.starwright.warehouse.input.InPlace;
import io.starwright.config.model.SourceTable;
import java.util.stream.Stream;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Fact;

import io.starwright.config.syntax.Entry;
import io.starwright.config.model.Column;
import io.starwright.warehouse.trino.BoundExpression;

/** Warns of all that makes the rows of a source on the warehouse's Trino pass through Starwright. */
record InPlaceAdvice(Project project, Entry root, Problems problems) {

  private static final String IN_QUERY = "do that in the source table's 'query', in Trino's SQL";
  private static final String ONLY_SPEED = "the result is right; if the table is large, do without it";

  void give() {
    project.tables().stream().filter(table -> InPlace.isBesideWarehouse(project, table)).forEach(this::onSource);
    for (Dimension dimension : project.dimensions()) {
      Entry section = root.get("dimensions").get(dimension.name());
      for (DimensionInput input : dimension.inputs()) {
        Entry own =
            Stream.of("inputs", "sources").map(list -> section.get(list).get(input.name())).filter(Entry::isWritten).findFirst().orElse(section);
        onFeed(Feeds.of(project, dimension, input), own, section).ifPresent(table -> onDimension(table, section, own));
      }
      Feeds.aliasesOf(dimension)
          .flatMap(feed -> onFeed(feed, section.get("alias_table"), section))
          .ifPresent(table -> ifWritten(table, section, "alias_table"));
    }
    for (Fact fact : project.facts()) {
      Entry section = root.get("facts").get(fact.name());
      onFeed(Feeds.of(fact), section, section).ifPresent(table -> onFact(table, fact, section));
    }
    for (Bridge bridge : project.bridges()) {
      Entry section = root.get("bridges").get(bridge.name());
      onFeed(Feeds.of(bridge), section, section).ifPresent(table -> warn(table, section.line(), "a bridge", ONLY_SPEED));
    }
    for (Control control : project.controls()) {
      Entry section = root.get("controls").get(control.name()).get("against");
      onFeed(Feeds.of(control), section, section);
    }
  }

  private void warn(SourceTable table, int line, String feature, String fix) {
    problems.warn(line, "rows of " + table.qualifiedName() + " pass through Starwright, because of " + feature, fix);
  }

  private void ifWritten(SourceTable table, Entry section, String... settings) {
    Stream.of(settings)
        .map(section::get)
        .filter(Entry::isWritten)
        .forEach(setting -> warn(table, setting.line(), "'" + setting.name() + "'", ONLY_SPEED));
  }

  private void onSource(SourceTable table) {
    Entry source = root.get("sources").get(table.source());
    if (!InPlace.hasWarehousesAccount(project, table)) {
      warn(
          table,
          source.get("url").line(),
          "an account of its own",
          "to have it read in place, with the warehouse's rights, give it the warehouse's user, password and url options");
    }
    if (table.delivery().staging() == Delivery.Staging.PERSISTENT) {
      ifWritten(table, source, "staging");
    }
  }

  /**
   * Returns the feed's table if that is on the warehouse's Trino.
   *
   * @param own where the model describes the feed
   * @param section where it describes the table that is fed
   */
  private Optional<SourceTable> onFeed(Feed feed, Entry own, Entry section) {
    List<SourceTable> beside = feed.input().tables().stream().filter(table -> InPlace.isBesideWarehouse(project, table)).toList();
    if (feed.input() instanceof Input.Query query) {
      beside.forEach(table -> warn(table, query.query().line(), "a table's 'sql'", IN_QUERY));
      return Optional.empty();
    }
    for (SourceTable table : beside) {
      try (Database duckDb = DuckDb.inMemory()) {
        DuckDb.confine(duckDb);
        feed.fields().forEach(field -> onField(table, field, lineOf(field, own, section), feed, duckDb));
        feed.rules().screens().forEach(screen -> onScreen(table, screen, feed, duckDb));
      }
      ifWritten(table, own.get("duplicates"), "alternate_keys");
    }
    return beside.stream().findFirst();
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

  private void onField(SourceTable table, Field field, int line, Feed feed, Database duckDb) {
    String name = "'" + field.label() + "'";
    if (field.origin().cleansing().rewritesText()) {
      warn(table, line, "the cleansing of " + name, IN_QUERY);
    } else if (field.origin() instanceof Origin.LookedUp asked) {
      warn(table, asked.line(), "the lookup of " + name, "join the list in the source table's 'query'");
    } else if (field.origin() instanceof Origin.Computed computed) {
      String attempt = Expressions.attempt(duckDb, field, SqlColumn.noRows(columnsOf(feed)));
      if (BoundExpression.forTrino(duckDb, attempt, columnsOf(feed)).isEmpty()) {
        warn(table, computed.expression().line(), "SQL for " + name + " that only DuckDB can run", IN_QUERY);
      }
    } else if (field.origin() instanceof Origin.Source source) {
      DecimalMark mark = source.decimal() != null ? source.decimal() : table.decimal();
      if (source.format() != null || (field.type().isNumber() && mark == DecimalMark.COMMA)) {
        warn(table, line, "the " + (source.format() != null ? "format" : "decimal comma") + " of " + name, "convert it in the source table's 'query'");
      }
    }
  }

  private void onScreen(SourceTable table, Screen screen, Feed feed, Database duckDb) {
    String name = "the screen '" + screen.name() + "'";
    switch (screen.kind()) {
      case COLUMN, ROW -> {
        if (BoundExpression.forTrino(duckDb, RowConditions.fails(screen.rule()), columnsOf(feed)).isEmpty()) {
          warn(table, screen.line(), name + ", which only DuckDB can run", "work out what it tests in the source table's 'query'");
        }
      }
      case STRUCTURE, AGGREGATE -> {
        if (!(screen.rule() instanceof ScreenRule.HasMember)) {
          warn(table, screen.line(), name + ", which compares rows", ONLY_SPEED);
        }
      }
      case DRIFT -> {}
    }
  }

  private void onDimension(SourceTable table, Entry section, Entry own) {
    ifWritten(table, section, "match", "key_ignores", "references", "hierarchies");
    ifWritten(table, own, "new_members");
  }

  private void onFact(SourceTable table, Fact fact, Entry section) {
    ifWritten(table, section, "junk");
    if (fact.mode() == Fact.Mode.ACCUMULATE) {
      warn(table, section.get(fact.milestones().isEmpty() ? "mode" : "milestones").line(), "rows that accumulate", ONLY_SPEED);
    }
    for (Column column : fact.attributeColumns().columns()) {
      warn(table, section.get("columns").get(column.name()).line(), "'" + column.name() + "', which reads a dimension", ONLY_SPEED);
    }
  }
}
