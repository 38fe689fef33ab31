package io.starwright.warehouse.dictionary;

import io.starwright.config.model.Bridge;
import io.starwright.config.model.BridgeTable;
import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Glossary;
import io.starwright.config.model.Hierarchy;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Reference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes the table of a many-to-many bridge or of a hierarchy. */
record BridgeEntry(BridgeTable shape, Glossary glossary) {

  StarTable of(Bridge bridge) {
    Fact pairs = bridge.pairs();
    OriginRules rules = new OriginRules(pairs.input(), Map.of(), glossary);
    Function<String, List<Origin>> source =
        column -> Column.find(pairs.columns(), column).map(Column::origin).stream().toList();
    String owner = bridge.owner().name();
    Map<String, ColumnRule> derived = new HashMap<>();
    for (Reference.ToMember end : List.of(bridge.owner(), bridge.member())) {
      derived.put(
          end.keyColumn(),
          rules.keyOf(end, end.equals(bridge.owner()) ? "each version" : "the current version"));
    }
    derived.put(
        Bridge.WEIGHT,
        bridge.has(Bridge.WEIGHT)
            ? rules.over(source.apply(Bridge.WEIGHT), "Its part of the sum for one " + owner + ".")
            : ColumnRule.of("Equal shares."));
    Stream.of(Bridge.START, Bridge.END)
        .filter(bridge::has)
        .forEach(column ->
            derived.put(
                column,
                rules.over(source.apply(column), "Where a pair or a version starts or ends.")));
    return table(
        glossary.description("bridges", bridge.name()),
        "One row for each "
            + bridge.member().name()
            + " of each "
            + owner
            + ", for as long as its weight stays the same.",
        derived);
  }

  StarTable of(Hierarchy hierarchy) {
    Dimension dimension = shape.near().dimension();
    ColumnRule rule =
        new ColumnRule(
            "Found by following " + OriginRules.namesOf(hierarchy.parent()) + " to the top.",
            hierarchy.parent().stream()
                .map(column -> new ColumnRule.Stored(dimension.table(), column.name()))
                .collect(Collectors.toList()));
    return table(
        glossary.description("dimensions", dimension.name(), "hierarchies", hierarchy.name()),
        "One row for each " + dimension.name() + " and each that is above it, itself included.",
        Stream.of(shape.far().keyColumn(), Hierarchy.DEPTH, Hierarchy.IS_TOP, Hierarchy.IS_LEAF)
            .collect(Collectors.toMap(column -> column, column -> rule)));
  }

  private StarTable table(String description, String grain, Map<String, ColumnRule> rules) {
    List<String> keys = shape.ends().stream().map(BridgeTable.End::keyColumn).toList();
    return new StarTable(
        shape.table(),
        shape.name(),
        StarTable.Kind.BRIDGE,
        description,
        grain,
        shape.near().dimension().table(),
        shape.columns().stream()
            .map(column ->
                new StarColumn(
                    column.name(),
                    column.type(),
                    keys.contains(column.name())
                        ? StarColumn.Role.FOREIGN_KEY
                        : shape.values().contains(column)
                            ? StarColumn.Role.ATTRIBUTE
                            : StarColumn.Role.HOUSEKEEPING,
                    null,
                    meaningOf(column.name()),
                    List.of(rules.getOrDefault(column.name(), ColumnRule.GENERATED))))
            .toList(),
        shape.ends().stream()
            .map(end ->
                new StarTable.Join(
                    end.role(),
                    end.keyColumn(),
                    end.dimension().table(),
                    end.dimension().keyColumn()))
            .toList());
  }

  private String meaningOf(String column) {
    for (BridgeTable.End end : shape.ends()) {
      String table = end.dimension().table();
      if (column.equals(end.keyColumn())) {
        return end.equals(shape.near())
            ? "A row of " + table + ". Join facts on this."
            : "The current row of the " + end.role() + " in " + table + ".";
      } else if (column.equals(end.durableKeyColumn())) {
        return "The " + end.role() + " in all its versions in " + table + ".";
      }
    }
    return switch (column) {
      case Bridge.WEIGHT ->
          "What to multiply a fact's measures by. At any moment, those of one "
              + shape.near().role()
              + " add up to 1.";
      case Hierarchy.DEPTH ->
          "How many levels the descendant is below the ancestor; 0 if they are one.";
      case Hierarchy.IS_TOP -> "Whether the ancestor has no parent.";
      case Hierarchy.IS_LEAF -> "Whether the descendant has no child.";
      case "valid_from" -> "From when the row holds, in UTC.";
      case "valid_to" -> "When it ceases to hold, in UTC.";
      case "is_current" -> "Whether it has no end.";
      default -> BuiltIns.LOAD_ID.description();
    };
  }
}
