package io.starwright.warehouse.profile;

import static io.starwright.warehouse.sql.Sql.concat;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Strings dependencies together, such as city to state and state to country. */
final class Hierarchies {
  private final Map<String, Long> distinct;
  private final Map<String, List<String>> levelsAbove;
  private final Map<String, List<String>> longest = new HashMap<>();

  private Hierarchies(List<ColumnProfile> columns, List<Dependency> dependencies) {
    this.distinct =
        columns.stream()
            .filter(Hierarchies::mayBeLevel)
            .collect(toMap(ColumnProfile::name, ColumnProfile::distinct));
    // A level has clearly fewer values than the one below it, which also rules out circles.
    this.levelsAbove =
        dependencies.stream()
            .filter(step -> size(step.dependent()) > 1)
            .filter(step -> size(step.dependent()) < 0.9 * size(step.determinant()))
            .collect(
                groupingBy(
                    Dependency::determinant,
                    LinkedHashMap::new,
                    Collectors.mapping(Dependency::dependent, Collectors.toList())));
  }

  /** The longest chain from each column that is not itself a level of one. */
  static List<List<String>> of(List<ColumnProfile> columns, List<Dependency> dependencies) {
    Hierarchies all = new Hierarchies(columns, dependencies);
    List<List<String>> chains = all.levelsAbove.keySet().stream().map(all::from).toList();
    return chains.stream()
        .filter(chain -> chains.stream().noneMatch(other -> other.indexOf(chain.get(0)) > 0))
        .toList();
  }

  /**
   * Counts and amounts that go with each other are no levels to drill through, nor is what most
   * rows lack.
   */
  private static boolean mayBeLevel(ColumnProfile column) {
    NameWords name = NameWords.of(column.name());
    return column.nullRatio() < 0.5
        && (!column.type().isNumber()
            || name.isIdentifier()
            || name.mentions("year|quarter|month|week"));
  }

  private long size(String column) {
    return distinct.getOrDefault(column, 0L);
  }

  private List<String> from(String column) {
    List<String> chain = longest.get(column);
    if (chain == null) {
      chain =
          concat(
              List.of(column),
              levelsAbove.getOrDefault(column, List.of()).stream()
                  .map(this::from)
                  .max(Comparator.comparingInt(List::size))
                  .orElse(List.of()));
      longest.put(column, chain);
    }
    return chain;
  }
}
