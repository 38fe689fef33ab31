package io.starwright.warehouse.dictionary;

import io.starwright.config.model.Fact;
import io.starwright.config.model.Glossary;
import io.starwright.config.model.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The tables of the star, as the model describes them. It needs no warehouse. */
public record Dictionary(List<StarTable> tables) {

  /** Lists the facts, then the dimensions, then the aggregates. */
  public static Dictionary of(Project project) {
    Glossary glossary = project.glossary();
    List<StarTable> tables = new ArrayList<>();
    project.facts().forEach(fact -> tables.add(new FactEntry(fact, glossary).table()));
    project
        .dimensions()
        .forEach(dimension -> tables.add(new DimensionEntry(dimension, glossary).table()));
    for (Fact fact : project.facts()) {
      fact.junk()
          .forEach(junk -> tables.add(new JunkEntry(fact, junk.dimension(), glossary).table()));
    }
    tables.add(BuiltIns.calendar());
    if (!project.facts().isEmpty()) {
      tables.add(BuiltIns.audit());
    }
    Dictionary base = new Dictionary(List.copyOf(tables));
    project
        .aggregates()
        .forEach(aggregate -> tables.add(new AggregateEntry(aggregate, glossary, base).table()));
    return new Dictionary(List.copyOf(tables));
  }

  public List<StarTable> tables(StarTable.Kind kind) {
    return tables.stream().filter(table -> table.kind() == kind).toList();
  }

  public StarTable table(String name) {
    return tables.stream().filter(table -> table.name().equals(name)).findFirst().orElseThrow();
  }

  Optional<StarColumn> column(ColumnRule.Stored place) {
    return table(place.table()).column(place.column());
  }
}
