package io.starwright.ops.docs;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.Model;
import io.starwright.config.model.Project;
import io.starwright.ops.docs.Cell.Style;
import io.starwright.ops.docs.Tabular.Field;
import io.starwright.warehouse.change.TableVersion;
import io.starwright.warehouse.dictionary.StarTable;
import java.util.List;
import java.util.stream.Stream;

/**
 * Who declares each dimension, who else relies on it, and which version it is at.
 *
 * @param versions those that the warehouse has recorded
 */
public record SharedDimensions(Project project, BusMatrix matrix, List<TableVersion> versions) {

  Tabular tabular() {
    return Tabular.of(
        matrix.dimensions(),
        List.of(
            new Field<>(
                "Dimension",
                table ->
                    Cell.of(Style.SUBJECT, table.subject()).linkedTo(Site.pageOf(table.name()))),
            new Field<>("Description", table -> Cell.text(table.description())),
            new Field<>(
                "Declared in",
                table ->
                    Cell.text(
                        project
                            .dimension(table.subject())
                            .map(project::modelOf)
                            .map(Model::name)
                            .orElse(""))),
            new Field<>("Used in", table -> Cell.text(modelsUsing(table))),
            new Field<>("Published to", table -> Cell.text(martsOf(table))),
            new Field<>(
                "Version",
                table ->
                    Cell.number(
                        versions.stream()
                            .filter(
                                version -> version.table().name().equalsIgnoreCase(table.name()))
                            .map(TableVersion::number)
                            .findFirst()))));
  }

  /** The same for a page, which leaves out what the project does not use. */
  public Tabular shown() {
    Tabular table =
        project.models().size() > 1 ? tabular() : tabular().without("Declared in", "Used in");
    return marts().findAny().isPresent() ? table : table.without("Published to");
  }

  private String modelsUsing(StarTable dimension) {
    return matrix.rows().stream()
        .filter(row -> !row.waysTo(dimension).isEmpty())
        .map(BusMatrix.Row::model)
        .distinct()
        .collect(joining(", "));
  }

  private Stream<Downstream.Mart> marts() {
    return project.downstream().receivers().stream()
        .flatMap(receiver ->
            receiver instanceof Downstream.Mart mart ? Stream.of(mart) : Stream.empty());
  }

  private String martsOf(StarTable dimension) {
    return marts()
        .filter(
            mart -> mart.dimensions().isEmpty() || mart.dimensions().contains(dimension.subject()))
        .map(Downstream.Mart::name)
        .collect(joining(", "));
  }
}
