package io.starwright.ops.docs;

import java.util.List;
import io.starwright.warehouse.dictionary.StarTable;
import io.starwright.config.model.Project;
import io.starwright.warehouse.dictionary.Dictionary;


/**
 * One model of a project.
 *
 * @param tables those that it declares, and those that they lead to
 */
public record ModelView(String name, String description, List<StarTable> tables) {

  static List<ModelView> allOf(Project project, Dictionary dictionary) {
    return List.of(new ModelView(project.name(), "", dictionary.around(dictionary.tables())));
  }

  public List<StarTable> tables(StarTable.Kind kind) {
    return tables.stream().filter(table -> table.kind() == kind).toList();
  }

  public Diagram diagram() {
    return Diagram.of(tables);
  }

  public String diagramFile() {
    return Site.fileName("diagram", name, "svg");
  }
}
