package io.starwright.warehouse.modelling;

import static io.starwright.warehouse.sql.Sql.concat;
import static java.util.stream.Collectors.toMap;

import io.starwright.warehouse.profile.Declarations;
import io.starwright.warehouse.profile.Profile;
import io.starwright.warehouse.profile.TableProfile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The one source of a model that nobody has written.
 *
 * @param connection its settings but for its tables; their values may name variables
 */
public record SourceSketch(String name, Map<String, String> connection, List<Table> tables) {

  /** One table, with the values of each of its settings. */
  public record Table(String name, Map<String, List<String>> settings, Declarations declared) {

    /** The same with more values for a list, or another value for any other setting. */
    public Table with(String setting, List<String> values) {
      Map<String, List<String>> changed = new LinkedHashMap<>(settings);
      changed.merge(
          setting, values, (old, more) -> setting.equals("nulls") ? concat(old, more) : more);
      return new Table(name, changed, declared);
    }

    private String yaml() {
      Map<String, String> values = new LinkedHashMap<>();
      settings.forEach((setting, given) ->
          values.put(
              setting, setting.equals("nulls") ? Yaml.list(given) : Yaml.scalar(given.get(0))));
      return values.keySet().equals(Set.of("file")) || values.keySet().equals(Set.of("table"))
          ? String.join("", values.values())
          : Yaml.mapping(values);
    }
  }

  /** Takes a path or a name as it is, even if it looks like a variable. */
  public static String verbatim(String value) {
    return Yaml.inert(value);
  }

  public SourceSketch withTables(List<Table> others) {
    return new SourceSketch(name, connection, others);
  }

  /** What the source says of each table, by its qualified name. */
  public Map<String, Declarations> declarations() {
    return tables.stream().collect(toMap(table -> name + "." + table.name(), Table::declared));
  }

  /**
   * The same, with each table's {@code nulls} listing the words that mean no value in all of it.
   */
  public SourceSketch withNullWords(Profile profile) {
    Map<String, List<String>> words =
        profile.tables().stream().collect(toMap(TableProfile::shortName, NullRules::ofWholeTable));
    return withTables(
        tables.stream()
            .map(table -> {
              List<String> found = words.getOrDefault(table.name(), List.of());
              return found.isEmpty() ? table : table.with("nulls", found);
            })
            .toList());
  }

  /** A model with nothing but this source. */
  public String asModel(String projectName) {
    Yaml yaml = new Yaml().line(0, "name: " + Yaml.scalar(projectName));
    writeTo(yaml);
    return yaml.toString();
  }

  void writeTo(Yaml yaml) {
    yaml.line(0, "sources:").line(1, name + ":");
    connection.forEach(
        (setting, value) -> yaml.line(2, setting + ": " + Yaml.withVariables(value)));
    yaml.line(2, "tables:");
    tables.forEach(table -> yaml.line(3, Yaml.scalar(table.name()) + ": " + table.yaml()));
  }
}
