package io.starwright.ops.docs;

import io.starwright.config.model.Model;
import io.starwright.config.model.Project;
import io.starwright.warehouse.dictionary.Dictionary;
import io.starwright.warehouse.dictionary.StarTable;
import java.util.List;

/**
 * One model of a project.
 *
 * @param description empty for the main file's, which is the project's
 * @param tables those that it declares, and those that they lead to
 */
public record ModelView(String name, String description, List<StarTable> tables) {

  static List<ModelView> allOf(Project project, Dictionary dictionary) {
    if (project.models().size() == 1) {
      return List.of(new ModelView(project.name(), "", dictionary.tables()));
    }
    return project.models().stream()
        .map(model ->
            new ModelView(
                model.name(),
                model.file().equals(Project.FILE_NAME) ? "" : model.description(),
                dictionary.around(
                    dictionary.tables().stream().filter(table -> declares(model, table)).toList())))
        .filter(view -> !view.tables().isEmpty())
        .toList();
  }

  private static boolean declares(Model model, StarTable table) {
    List<String> names =
        switch (table.kind()) {
          case FACT -> model.facts();
          case DIMENSION -> model.dimensions();
          case AGGREGATE -> model.aggregates();
          case BRIDGE -> List.of();
        };
    return names.contains(table.subject());
  }

  List<StarTable> facts() {
    return tables.stream().filter(table -> table.kind() == StarTable.Kind.FACT).toList();
  }

  public Diagram diagram() {
    return Diagram.of(tables);
  }

  public String diagramFile() {
    return Site.fileName("diagram", name, "svg");
  }
}
