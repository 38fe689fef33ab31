package io.starwright.warehouse.query;

import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Attribute;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Join;
import io.starwright.config.model.Project;
import io.starwright.warehouse.dictionary.Dictionary;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.star.Summary;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What queries need to know of a model. It takes longer to work out than a small query does to run.
 */
final class Atlas {

  /** A server asks about one model again and again. */
  private static volatile @Nullable Atlas latest;

  /** An aggregate, and what it must have been loaded with. */
  record Entry(Summary summary, String signature) {}

  private final Project project;
  private final Map<String, List<Entry>> aggregates = new ConcurrentHashMap<>();
  private final Map<String, List<Attribute>> attributes = new ConcurrentHashMap<>();
  private volatile @Nullable Set<TableName> starTables;

  private Atlas(Project project) {
    this.project = project;
  }

  @SuppressWarnings(
      "ReferenceEquality") // To compare two models would take as long as to start anew.
  static Atlas of(Project project) {
    Atlas atlas = latest;
    if (atlas == null || atlas.project != project) {
      atlas = new Atlas(project);
      latest = atlas;
    }
    return atlas;
  }

  Project project() {
    return project;
  }

  List<Entry> aggregatesOf(Fact fact) {
    return aggregates.computeIfAbsent(
        fact.name(),
        name ->
            project.aggregates().stream()
                .filter(aggregate -> aggregate.fact().name().equals(name))
                .map(Summary::new)
                .map(summary -> new Entry(summary, summary.signature(project.warehouse().schema())))
                .toList());
  }

  List<Attribute> attributesOf(Fact fact) {
    return attributes.computeIfAbsent(fact.name(), name -> Attribute.allOf(fact));
  }

  List<Join> joinsOf(Fact fact) {
    return attributesOf(fact).stream()
        .filter(attribute ->
            attribute.through() != null && attribute.column().equals(attribute.through().key()))
        .flatMap(key -> Stream.ofNullable(key.through()))
        .toList();
  }

  Set<TableName> starTables() {
    Set<TableName> tables = starTables;
    if (tables == null) {
      tables =
          Dictionary.of(project).tables().stream()
              .map(table -> new TableName(project.warehouse().schema(), table.name()))
              .collect(toSet());
      starTables = tables;
    }
    return tables;
  }
}
