package io.starwright.routes.format;

import io.starwright.config.model.FileFormat;
import io.starwright.routes.files.Limits;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.json.JsonMapper;

/** JSON or JSON Lines, read as a stream. An array inside a row stays JSON text. */
public record JsonFile(String name, IOSupplier<InputStream> content, FileFormat.Json format)
    implements Records {
  private static final JsonMapper JSON =
      // What is allowed here has one meaning, and Python writes NaN by default.
      JsonMapper.builder(
              JsonFactory.builder()
                  .enable(
                      JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                      JsonReadFeature.ALLOW_TRAILING_COMMA,
                      JsonReadFeature.ALLOW_JAVA_COMMENTS)
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(Limits.NESTING)
                          .maxStringLength(Limits.ROW_CHARACTERS)
                          .build())
                  .build())
          .build();

  @Override
  public void forEach(Consumer<List<Value>> row) throws IOException {
    try (RowMeter in = new RowMeter(name, content.get());
        JsonParser parser = JSON.createParser(in)) {
      // Only JSON Lines has an empty file for no rows. Any other is what a failed export leaves.
      if (parser.nextToken() == null && !name.matches("(?is).*\\.(jsonl|ndjson)(\\.gz)?")) {
        throw new LoadFailure(name + " is empty. JSON with no rows is [].");
      }
      for (; parser.currentToken() != null; parser.nextToken()) {
        descend(parser, in, format.rows(), row);
      }
    } catch (StreamConstraintsException e) {
      throw new LoadFailure(
          name
              + " is beyond what Starwright reads: "
              + e.getOriginalMessage().replaceFirst(", from `.*`", ""),
          e);
    } catch (JacksonException e) {
      throw new LoadFailure(
          name
              + (e.getLocation() == null ? "" : " line " + e.getLocation().getLineNr())
              + " is not valid JSON: "
              + e.getOriginalMessage()
                  .replaceFirst("(?s)\\s*\\(start marker.*|:? \\(?enable `.*", ""),
          e);
    }
  }

  private void descend(
      JsonParser parser, RowMeter meter, List<String> names, Consumer<List<Value>> row) {
    if (names.isEmpty()) {
      if (parser.currentToken() != JsonToken.START_ARRAY) {
        meter.restart();
        row.accept(readRow(parser));
        return;
      }
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        meter.restart();
        row.accept(readRow(parser));
      }
      return;
    }
    boolean found = false;
    for (boolean isObject = parser.currentToken() == JsonToken.START_OBJECT;
        isObject && parser.nextName() != null; ) {
      boolean leadsOn = parser.currentName().equals(names.get(0));
      parser.nextToken();
      if (leadsOn) {
        descend(parser, meter, names.subList(1, names.size()), row);
      } else {
        meter.pause();
        parser.skipChildren();
      }
      found |= leadsOn;
    }
    if (!found) {
      throw new LoadFailure(
          name + " has nothing at " + String.join(".", format.rows()) + ", which 'rows' names.");
    }
  }

  private List<Value> readRow(JsonParser parser) {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw new LoadFailure(
          name
              + " line "
              + parser.currentTokenLocation().getLineNr()
              + ": a row must be a JSON object. If the rows lie deeper, give their path under"
              + " 'rows'.");
    }
    RowValues values = new RowValues(name);
    readObject(parser, "", values);
    return values.all();
  }

  private static void readObject(JsonParser parser, String prefix, RowValues values) {
    while (parser.nextName() != null) {
      String column = prefix + parser.currentName();
      switch (parser.nextToken()) {
        case START_OBJECT -> readObject(parser, column + ".", values);
        case START_ARRAY -> values.add(column, textOfArray(parser), false);
        case VALUE_NULL -> values.add(column, null, false);
        // As text, NaN sends its row to quarantine.
        case VALUE_NUMBER_FLOAT ->
            values.add(
                column,
                parser.isNaN() ? parser.getString() : RowWriter.plain(parser.getDecimalValue()),
                !parser.isNaN());
        default -> values.add(column, parser.getString(), false);
      }
    }
  }

  private static String textOfArray(JsonParser parser) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.copyCurrentStructureExact(parser);
    }
    return text.toString();
  }
}
