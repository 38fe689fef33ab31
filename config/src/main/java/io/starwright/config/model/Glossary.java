package io.starwright.config.model;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the model says for people: nothing here changes what a load does.
 *
 * @param descriptions by the path of the section that has each, such as {@code [facts, sales,
 *     columns, amount]}
 * @param stewardships by a source's name, and by a source table's qualified name
 * @param written the model's own text of each value that was filled in from the environment or a
 *     file, by what it became
 */
public record Glossary(
    Map<List<String>, String> descriptions,
    Map<String, Stewardship> stewardships,
    Map<String, String> written) {

  /** How much the business depends on a source. */
  public enum Priority {
    HIGH,
    MEDIUM,
    LOW
  }

  /**
   * Who answers for a source or one of its tables. A text that the model leaves out is empty.
   *
   * @param owner who decides what the data means
   * @param contact who runs the system
   */
  public record Stewardship(String owner, String contact, @Nullable Priority priority) {
    public static final Stewardship NONE = new Stewardship("", "", null);
  }

  /** The description of the section at a path, or of the project for none; empty if it has none. */
  public String description(String... path) {
    return descriptions.getOrDefault(List.of(path), "");
  }

  /**
   * The description of an entry in a section, or else that of the conformed measure of its name.
   */
  public String measure(String name, String... section) {
    return descriptions.getOrDefault(
        Stream.concat(Stream.of(section), Stream.of(name)).toList(), description("measures", name));
  }

  public Stewardship stewardship(String sourceOrTable) {
    return stewardships.getOrDefault(sourceOrTable, Stewardship.NONE);
  }

  /**
   * A value as the model spells it, with {@code ${NAME}} in the place of what was filled in. That
   * may be a secret, such as the salt of a hash.
   */
  public String asWritten(String value) {
    return written.getOrDefault(value, value);
  }

  @Override
  public String toString() {
    return "Glossary" + descriptions;
  }
}
