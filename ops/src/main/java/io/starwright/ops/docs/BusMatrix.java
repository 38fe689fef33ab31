package io.starwright.ops.docs;

import io.starwright.config.model.Audit;
import io.starwright.warehouse.dictionary.Dictionary;
import io.starwright.warehouse.dictionary.StarTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Which facts can be analysed by which dimensions.
 *
 * @param dimensions those that the most facts join first
 */
public record BusMatrix(List<Row> rows, List<StarTable> dimensions) {

  /**
   * A fact, with the ways from it to each dimension, by the dimension's table.
   *
   * @param roles the names of its own references
   * @param paths the ways through another table, such as {@code product.category}
   */
  public record Row(
      String model,
      StarTable fact,
      Map<String, List<String>> roles,
      Map<String, List<String>> paths) {

    public List<String> rolesOf(StarTable dimension) {
      return roles.getOrDefault(dimension.name(), List.of());
    }

    public List<String> pathsTo(StarTable dimension) {
      return paths.getOrDefault(dimension.name(), List.of());
    }

    public List<String> waysTo(StarTable dimension) {
      return Stream.concat(rolesOf(dimension).stream(), pathsTo(dimension).stream()).toList();
    }
  }

  static BusMatrix of(Dictionary dictionary, List<ModelView> models) {
    List<Row> rows = new ArrayList<>();
    for (ModelView model : models) {
      for (StarTable fact : model.facts()) {
        Row row = new Row(model.name(), fact, new HashMap<>(), new HashMap<>());
        follow(dictionary, row, List.of(fact.name()), "");
        rows.add(row);
      }
    }
    return new BusMatrix(
        rows,
        dictionary.tables(StarTable.Kind.DIMENSION).stream()
            .filter(dimension -> !dimension.name().equals(Audit.TABLE))
            .sorted(
                Comparator.comparingLong(dimension ->
                    -rows.stream().filter(row -> !row.rolesOf(dimension).isEmpty()).count()))
            .toList());
  }

  private static void follow(Dictionary dictionary, Row row, List<String> passed, String path) {
    StarTable here = dictionary.table(passed.get(passed.size() - 1));
    for (StarTable.Join join : here.joins()) {
      if (!passed.contains(join.table())) {
        (path.isEmpty() ? row.roles() : row.paths())
            .computeIfAbsent(join.table(), table -> new ArrayList<>())
            .add(path + join.role());
        follow(
            dictionary,
            row,
            Stream.concat(passed.stream(), Stream.of(join.table())).toList(),
            path + join.role() + ".");
      }
    }
    // Facts are shared out only from the end that a bridge belongs to.
    for (StarTable bridge : dictionary.belongingTo(here)) {
      if (bridge.kind() == StarTable.Kind.BRIDGE) {
        follow(
            dictionary,
            row,
            Stream.concat(passed.stream(), Stream.of(bridge.name())).toList(),
            path);
      }
    }
  }

  public long usersOf(StarTable dimension) {
    return rows.stream().filter(row -> !row.waysTo(dimension).isEmpty()).count();
  }

  Tabular tabular() {
    return Tabular.of(
        rows,
        Stream.concat(
                Stream.of(
                    new Tabular.Field<Row>("Model", row -> Cell.text(row.model())),
                    new Tabular.Field<Row>("Fact", row -> Cell.text(row.fact().subject())),
                    new Tabular.Field<Row>("Grain", row -> Cell.text(row.fact().grain()))),
                dimensions.stream()
                    .map(dimension ->
                        new Tabular.Field<Row>(
                            dimension.subject(),
                            row -> Cell.text(String.join(", ", row.waysTo(dimension))))))
            .toList());
  }
}
