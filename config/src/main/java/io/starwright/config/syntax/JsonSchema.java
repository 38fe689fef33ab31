package io.starwright.config.syntax;

import io.starwright.config.model.Project;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@link Grammar} as a JSON Schema, for completion and checking in editors. */
public final class JsonSchema {

  private static final JsonMapper JSON = new JsonMapper();

  private JsonSchema() {}

  /** The schema of {@code starwright.yaml}. */
  public static String text() {
    return text(Project.FILE_NAME, Grammar.PROJECT);
  }

  /** The schema of the files that {@code models} names. */
  public static String ofModelFile() {
    return text("A model of a Starwright project", ModelGrammar.file());
  }

  private static String text(String title, Shape.Section file) {
    ObjectNode root =
        JSON.createObjectNode()
            .put("$schema", "http://json-schema.org/draft-07/schema#")
            .put("title", title);
    root.setAll(of(file));
    return root.toPrettyString();
  }

  private static ObjectNode of(Shape shape) {
    if (shape instanceof Shape.Section section) {
      return of(section);
    }
    if (shape instanceof Shape.Named named) {
      return typed("object").set("additionalProperties", of(named.entry()));
    }
    if (shape instanceof Shape.ListOf list) {
      return either(typed("array").set("items", of(list.element())), of(list.element()));
    }
    if (shape instanceof Shape.Choice choice) {
      ObjectNode words = JSON.createObjectNode();
      choice.words().forEach(words.putArray("enum")::add);
      return orVariable(words);
    }
    if (shape instanceof Shape.Formatted formatted) {
      return orVariable(typed("string").put("pattern", "^(" + formatted.regex() + ")$"));
    }
    if (shape instanceof Shape.Quantity quantity) {
      return orVariable(
          typed(quantity.decimals() == 0 ? "integer" : "number")
              .put("minimum", 0)
              .put("maximum", quantity.maximum()));
    }
    if (shape instanceof Shape.Flag) {
      return orVariable(typed("boolean"));
    }
    ObjectNode text = JSON.createObjectNode();
    text.putArray("type").add("string").add("number").add("boolean").add("null");
    return text;
  }

  private static ObjectNode of(Shape.Section section) {
    ObjectNode full = typed("object").put("additionalProperties", false);
    ObjectNode properties = full.putObject("properties");
    ArrayNode required = full.putArray("required");
    ObjectNode result = full;
    for (Shape.Setting setting : section.settings()) {
      properties.set(setting.name(), of(setting.shape()).put("description", setting.description()));
      if (setting.unless() != null) {
        ArrayNode either = full.putArray("anyOf");
        List.of(setting.name(), setting.unless())
            .forEach(name -> either.addObject().putArray("required").add(name));
      } else if (setting.required()) {
        required.add(setting.name());
      }
      if (setting.name().equals(section.shortFor())) {
        result = either(full, of(setting.shape()));
      }
    }
    return result;
  }

  private static ObjectNode orVariable(ObjectNode value) {
    return either(value, typed("string").put("pattern", Variables.SYNTAX));
  }

  private static ObjectNode either(ObjectNode first, ObjectNode second) {
    ObjectNode node = JSON.createObjectNode();
    node.putArray("anyOf").add(first).add(second);
    return node;
  }

  private static ObjectNode typed(String type) {
    return JSON.createObjectNode().put("type", type);
  }
}
