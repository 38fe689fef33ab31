package io.starwright.warehouse.dictionary;

import io.starwright.config.model.Glossary;
import io.starwright.config.model.Input;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The logical data map: for each column of the star, its source columns and its rule. */
public final class DataMap {

  /**
   * One way in which a column gets values. It has several if its source systems need different
   * rules.
   *
   * @param sources followed through other columns, lookups and queries; none if Starwright makes
   *     the values
   */
  public record Line(StarTable table, StarColumn column, List<SourceColumn> sources, String rule) {}

  private final Dictionary dictionary;
  private final Glossary glossary;
  private final Map<Input.Query, QueryLineage> queries = new HashMap<>();

  public DataMap(Dictionary dictionary, Glossary glossary) {
    this.dictionary = dictionary;
    this.glossary = glossary;
  }

  public List<Line> lines(StarTable table) {
    return table.columns().stream().flatMap(column -> lines(table, column).stream()).toList();
  }

  public List<Line> lines(StarTable table, StarColumn column) {
    Map<String, Set<SourceColumn>> byRule = new LinkedHashMap<>();
    for (ColumnRule rule : column.rules()) {
      follow(
          rule, new HashSet<>(), byRule.computeIfAbsent(text(rule), text -> new LinkedHashSet<>()));
    }
    return byRule.entrySet().stream()
        .map(line -> new Line(table, column, List.copyOf(line.getValue()), line.getKey()))
        .toList();
  }

  /** The queries that a table reads, as the model spells them. They may join and filter rows. */
  public List<String> queriesOf(StarTable table) {
    return table.columns().stream()
        .flatMap(column -> column.rules().stream())
        .flatMap(rule -> rule.operands().stream())
        .flatMap(operand ->
            operand instanceof ColumnRule.Read read && read.input() instanceof Input.Query query
                ? Stream.of(glossary.asWritten(query.query().sql()))
                : Stream.empty())
        .distinct()
        .toList();
  }

  private void follow(ColumnRule rule, Set<ColumnRule.Stored> seen, Set<SourceColumn> sources) {
    for (ColumnRule.Operand operand : rule.operands()) {
      if (operand instanceof ColumnRule.Read read) {
        sources.addAll(
            read.input() instanceof Input.Query query
                ? lineageOf(query).trace(read.column()).sources()
                : List.of(new SourceColumn(read.input().tables().get(0), read.column(), true)));
      } else if (operand instanceof ColumnRule.Stored stored && seen.add(stored)) {
        dictionary.column(stored).stream()
            .flatMap(column -> column.rules().stream())
            .forEach(earlier -> follow(earlier, seen, sources));
      }
    }
  }

  /** What a query does to a value comes before the rule that reads its result. */
  private String text(ColumnRule rule) {
    StringBuilder text = new StringBuilder();
    for (ColumnRule.Operand operand : rule.operands()) {
      if (operand instanceof ColumnRule.Read read && read.input() instanceof Input.Query query) {
        text.append(lineageOf(query).explain(read.column()));
      }
    }
    return text + rule.text();
  }

  private QueryLineage lineageOf(Input.Query query) {
    return queries.computeIfAbsent(query, _ -> new QueryLineage(query, glossary));
  }
}
