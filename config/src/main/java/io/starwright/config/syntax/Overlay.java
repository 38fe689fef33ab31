package io.starwright.config.syntax;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/**
 * Lays an environment's settings over a model's, before either is read, so that only the variables
 * in force need be set.
 */
final class Overlay {
  /**
   * A source is in a folder or at a URL, so to name one is to give the other up, and all that goes
   * with it.
   */
  private static final Set<String> PLACES = Set.of("folder", "url");

  private Overlay() {}

  static Optional<Node> child(Node node, String name) {
    return node instanceof MappingNode mapping
        ? mapping.getValue().stream()
            .filter(pair -> nameOf(pair).equals(name))
            .map(NodeTuple::getValueNode)
            .findFirst()
        : Optional.empty();
  }

  static List<String> names(Node node) {
    return node instanceof MappingNode mapping
        ? mapping.getValue().stream().map(Overlay::nameOf).toList()
        : List.of();
  }

  /** A section with only some of its entries. */
  static Node only(Node node, Predicate<String> kept) {
    return node instanceof MappingNode mapping
        ? holding(
            mapping, mapping.getValue().stream().filter(pair -> kept.test(nameOf(pair))).toList())
        : node;
  }

  /** A section with one of its values changed, if it has that one. */
  static Node changing(Node node, String name, UnaryOperator<Node> change) {
    return node instanceof MappingNode mapping
        ? holding(
            mapping,
            mapping.getValue().stream()
                .map(pair ->
                    nameOf(pair).equals(name)
                        ? new NodeTuple(pair.getKeyNode(), change.apply(pair.getValueNode()))
                        : pair)
                .toList())
        : node;
  }

  private static String nameOf(NodeTuple pair) {
    return pair.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
  }

  static Node of(Node base, Node changes) {
    if (!(base instanceof MappingNode below)) {
      return changes;
    }
    if (!(changes instanceof MappingNode above)) {
      return base;
    }
    List<String> changed = names(above);
    boolean moves =
        changed.stream().anyMatch(name -> PLACES.contains(name) && child(below, name).isEmpty())
            && child(below, "tables").isPresent();
    Set<String> dropped =
        moves
            ? SourceGrammar.CONNECTION.settings().stream().map(Shape.Setting::name).collect(toSet())
            : Set.of();
    List<NodeTuple> pairs = new ArrayList<>();
    for (NodeTuple pair : below.getValue()) {
      Optional<Node> change = child(above, nameOf(pair));
      if (change.isPresent() || !dropped.contains(nameOf(pair))) {
        pairs.add(
            change
                .map(value -> new NodeTuple(pair.getKeyNode(), of(pair.getValueNode(), value)))
                .orElse(pair));
      }
    }
    above.getValue().stream()
        .filter(pair -> child(below, nameOf(pair)).isEmpty())
        .forEach(pairs::add);
    return holding(below, pairs);
  }

  private static Node holding(MappingNode section, List<NodeTuple> pairs) {
    return new MappingNode(
        section.getTag(),
        true,
        pairs,
        section.getFlowStyle(),
        section.getStartMark(),
        section.getEndMark());
  }
}
