package io.starwright.config.reading;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Attribute;
import io.starwright.config.model.Column;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Levels;
import io.starwright.config.model.SqlWords;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads one entry of {@code aggregates}. */
final class AggregateReader {

  private final TableReader tables;
  private final Catalog<Fact> facts;
  private final Problems problems;

  AggregateReader(TableReader tables, Catalog<Fact> facts, Problems problems) {
    this.tables = tables;
    this.facts = facts;
    this.problems = problems;
  }

  Optional<Aggregate> read(Entry entry) {
    String table = tables.tableName(entry, "agg_");
    if (entry.get("measures").isWritten() && entry.get("measures").children().isEmpty()) {
      problems.add(
          entry.get("measures").line(),
          "'" + entry.name() + "' has no measure",
          "add one, such as rows: count(*)");
    }
    List<Aggregate.Measure> measures =
        entry.get("measures").children().stream()
            .flatMap(measure ->
                measure
                    .get("sql")
                    .snippet()
                    .map(sql -> new Aggregate.Measure(measure.name(), sql))
                    .stream())
            .toList();
    return entry
        .get("fact")
        .text()
        .flatMap(name -> facts.find(name, entry.get("fact").line()))
        .map(fact -> {
          List<Attribute> by = tables.attributes(entry.get("by"), fact);
          Names.requireDistinctColumns(
              Stream.concat(
                      by.stream().map(Attribute::columnName),
                      measures.stream().map(Aggregate.Measure::name))
                  .toList(),
              entry.get("measures"),
              problems);
          measures.forEach(measure -> checkLevels(fact, by, measure));
          measures.forEach(this::refuseTables);
          return new Aggregate(entry.name(), table, fact, by, measures);
        });
  }

  /** A subquery would see a table as it was before the load. */
  private void refuseTables(Aggregate.Measure measure) {
    SqlWords words = new SqlWords(measure.expression().sql());
    if (words.spelling().contains("select")) {
      words.all().stream()
          .filter(tables::isTaken)
          .findFirst()
          .ifPresent(table ->
              problems.add(
                  measure.expression().line(),
                  "'" + measure.name() + "' cannot read " + table + " in a subquery",
                  "for a total of all groups, use a window: sum(sum(amount)) over ()"));
    }
  }

  private void checkLevels(Fact fact, List<Attribute> by, Aggregate.Measure measure) {
    String sql = measure.expression().sql();
    int line = measure.expression().line();
    Optional<Levels> levels = Levels.of(fact);
    levels
        .filter(snapshot -> !snapshot.isOneDay(by))
        .flatMap(snapshot -> snapshot.summedIn(sql))
        .map(Column::name)
        .ifPresent(level ->
            problems.add(
                line,
                "'" + measure.name() + "' would sum the level '" + level + "' over time",
                "write closing(%1$s), opening(%1$s) or period_average(%1$s), or group by the snapshot's day"
                    .formatted(level)));
    List<String> tokens = new SqlWords(sql).spelling();
    long balances =
        IntStream.range(1, tokens.size())
            .filter(i ->
                tokens.get(i).equals("(") && Levels.Balance.calledBy(tokens.get(i - 1)).isPresent())
            .count();
    if (balances > levels.map(snapshot -> snapshot.balancesIn(sql).size()).orElse(0)) {
      problems.add(
          line,
          "'" + measure.name() + "' asks for a balance of what is not a level",
          "name one column that the fact lists under snapshot.levels");
    }
  }
}
