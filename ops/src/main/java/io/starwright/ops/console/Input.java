package io.starwright.ops.console;

import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.starwright.config.model.Project;
import io.starwright.routes.format.RowWriter;
import io.starwright.warehouse.overview.Slice;
import io.starwright.warehouse.sql.LoadFailure;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a request says, whether a form has sent it or a program has, as JSON. A field that is absent
 * is empty.
 */
final class Input {
  private static final int MOST_ITEMS = 10_000;
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(tools.jackson.databind.cfg.JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  private final Map<String, List<String>> fields;

  private Input(Map<String, List<String>> fields) {
    this.fields = fields;
  }

  /**
   * Reads a request.
   *
   * @param known the names of the fields, so that a program hears of one that it has misspelled
   */
  static Input of(Context context, String... known) {
    if (!Router.isApi(context)) {
      return new Input(context.formParamMap());
    }
    Map<String, List<String>> fields = new HashMap<>();
    try {
      JsonNode body =
          context.bodyAsBytes().length == 0
              ? JSON.createObjectNode()
              : JSON.readTree(context.bodyAsBytes());
      if (!body.isObject()) {
        throw new Refusal(HttpStatus.BAD_REQUEST, "The body must be a JSON object.");
      }
      for (Map.Entry<String, JsonNode> field : body.properties()) {
        if (!List.of(known).contains(field.getKey())) {
          throw new Refusal(
              HttpStatus.BAD_REQUEST,
              "There is no field '"
                  + field.getKey()
                  + "' here."
                  + (known.length == 0 ? "" : " There are: " + String.join(", ", known)));
        }
        JsonNode value = field.getValue();
        if (value.isObject()) {
          value
              .properties()
              .forEach(part ->
                  fields.put(
                      field.getKey() + "." + part.getKey(), List.of(textOf(part.getValue()))));
        } else {
          fields.put(
              field.getKey(),
              value.isArray()
                  ? value.valueStream().map(Input::textOf).toList()
                  : List.of(textOf(value)));
        }
      }
    } catch (JacksonException e) {
      throw new Refusal(
          HttpStatus.BAD_REQUEST,
          "The body must be a JSON object, whose fields are single values, lists of them or objects"
              + " of them.");
    }
    return new Input(fields);
  }

  private static String textOf(JsonNode value) {
    return value.isNull()
        ? ""
        : value.isNumber() ? RowWriter.plain(value.decimalValue()) : value.asString();
  }

  String text(String name) {
    return texts(name).stream().findFirst().orElse("");
  }

  List<String> texts(String name) {
    return fields.getOrDefault(name, List.of());
  }

  boolean flag(String name) {
    return text(name).equals("true");
  }

  /** The fields of an object, which a form sends as {@code name.field}. */
  Map<String, String> values(String name) {
    Map<String, String> values = new LinkedHashMap<>();
    fields.keySet().stream()
        .filter(field -> field.startsWith(name + "."))
        .forEach(field -> values.put(field.substring(name.length() + 1), text(field)));
    return values;
  }

  static String query(Context context, String name) {
    return requireNonNullElse(context.queryParam(name), "");
  }

  /** The part of a list that a request's address asks for. */
  static Instant time(Project project, String text) {
    return project
        .parseTime(text)
        .orElseThrow(() ->
            new LoadFailure(
                "'" + text + "' is not a time. Write it like 2024-03-01 or 2024-03-01T06:30."));
  }

  static Slice slice(Context context) {
    return slice(name -> query(context, name), Page.ROWS);
  }

  static Slice slice(UnaryOperator<String> parameters, int usualLimit) {
    String sort = parameters.apply("sort");
    return new Slice(
        parameters.apply("search"),
        sort.replaceFirst("^-", ""),
        sort.startsWith("-"),
        number(parameters.apply("offset"), 0),
        Math.min(MOST_ITEMS, number(parameters.apply("limit"), usualLimit)));
  }

  static int number(String text, int ifEmpty) {
    if (!text.matches("\\d{0,9}")) {
      throw new Refusal(HttpStatus.BAD_REQUEST, "'" + text + "' is not a whole number.");
    }
    return text.isEmpty() ? ifEmpty : Integer.parseInt(text);
  }

  /** The one of some constants that a word names; null if the word is empty. */
  static <E extends Enum<E>> @Nullable E choice(String word, E[] constants) {
    return word.isEmpty()
        ? null
        : Stream.of(constants)
            .filter(constant -> constant.name().equalsIgnoreCase(word))
            .findFirst()
            .orElseThrow(() ->
                new Refusal(
                    HttpStatus.BAD_REQUEST,
                    "'"
                        + word
                        + "' is none of "
                        + Arrays.toString(constants).toLowerCase(Locale.ROOT)
                        + "."));
  }
}
