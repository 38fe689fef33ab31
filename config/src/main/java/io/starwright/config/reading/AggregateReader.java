package io.starwright.config.reading;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Attribute;
import io.starwright.config.model.Fact;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.List;
import java.util.Optional;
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
            .flatMap(
                measure ->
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
        .map(
            fact -> {
              List<Attribute> by = tables.attributes(entry.get("by"), fact);
              Names.requireDistinctColumns(
                  Stream.concat(
                          by.stream().map(Attribute::columnName),
                          measures.stream().map(Aggregate.Measure::name))
                      .toList(),
                  entry.get("measures"),
                  problems);
              return new Aggregate(entry.name(), table, fact, by, measures);
            });
  }
}
