package io.starwright.warehouse.dictionary;

import io.starwright.config.model.Glossary;
import io.starwright.config.model.Project;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The tables of the star, as the model describes them. It needs no warehouse. */
public record Dictionary(List<StarTable> tables) {

  /** Lists the tables in the order of their kinds. */
  public static Dictionary of(Project project) {
    Glossary glossary = project.glossary();
    List<StarTable> tables = new ArrayList<>();
    List<FactEntry> facts =
        project.facts().stream().map(fact -> new FactEntry(fact, glossary)).toList();
    facts.forEach(fact -> tables.add(fact.table()));
    project
        .dimensions()
        .forEach(dimension -> tables.add(new DimensionEntry(dimension, glossary).table()));
    facts.forEach(fact -> tables.addAll(fact.junkTables()));
    project
        .bridges()
        .forEach(bridge -> tables.add(new BridgeEntry(bridge.bridgeTable(), glossary).of(bridge)));
    project
        .dimensions()
        .forEach(dimension ->
            dimension
                .hierarchies()
                .forEach(tree ->
                    tables.add(new BridgeEntry(tree.bridgeTable(dimension), glossary).of(tree))));
    tables.add(BuiltIns.calendar(project.fiscalCalendar()));
    if (!project.factsAndPairs().isEmpty()) {
      tables.add(BuiltIns.audit());
    }
    Dictionary base = new Dictionary(List.copyOf(tables));
    project
        .aggregates()
        .forEach(aggregate -> tables.add(new AggregateEntry(aggregate, glossary, base).table()));
    return new Dictionary(tables.stream().sorted(Comparator.comparing(StarTable::kind)).toList());
  }

  public List<StarTable> tables(StarTable.Kind kind) {
    return tables.stream().filter(table -> table.kind() == kind).toList();
  }

  public StarTable table(String name) {
    return tables.stream().filter(table -> table.name().equals(name)).findFirst().orElseThrow();
  }

  /** Some tables, with all that they join or that is made from them, and so on. */
  public List<StarTable> around(Collection<StarTable> start) {
    Set<String> found = new HashSet<>();
    Deque<StarTable> open = new ArrayDeque<>(start);
    while (!open.isEmpty()) {
      StarTable table = open.remove();
      if (found.add(table.name())) {
        table.joins().forEach(join -> open.add(table(join.table())));
        open.addAll(belongingTo(table));
      }
    }
    return tables.stream().filter(table -> found.contains(table.name())).toList();
  }

  public List<StarTable> belongingTo(StarTable base) {
    return tables.stream().filter(table -> table.belongsTo().equals(base.name())).toList();
  }

  public List<StarTable> pointingTo(StarTable target) {
    return tables.stream()
        .filter(
            table -> table.joins().stream().anyMatch(join -> join.table().equals(target.name())))
        .toList();
  }

  Optional<StarColumn> column(ColumnRule.Stored place) {
    return table(place.table()).column(place.column());
  }
}
