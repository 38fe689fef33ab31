package io.starwright.routes.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.FileFormat;
import io.starwright.config.model.Lookup;
import io.starwright.config.model.Place;
import io.starwright.routes.format.JsonFile;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.ledger.Lookups;
import java.io.ByteArrayInputStream;
import java.net.URLEncoder;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A lookup in a web service that answers in JSON: to a GET for each key, or to a POST of many. */
record ReferenceService(Lookups.Question question, Place.Web place, Retries retries)
    implements Reference {
  private static final JsonMapper JSON = new JsonMapper();
  private static final int LONGEST_ANSWER = 64_000_000;

  private Lookup lookup() {
    return question.lookup();
  }

  @Override
  public void ask(List<List<String>> keys, Replies replies) {
    Set<String> given = new TreeSet<>();
    try (WebClient client = new WebClient(retries)) {
      for (List<List<String>> batch :
          Reference.batches(keys, lookup().asksOneByOne() ? 1 : lookup().batch())) {
        retries.requireNotCancelled().run();
        Map<List<String>, List<String>> asked = new HashMap<>();
        batch.forEach(key -> asked.put(comparable(key), key));
        for (Map<String, String> row :
            lookup().asksOneByOne() ? get(client, batch.get(0)) : post(client, batch)) {
          given.addAll(row.keySet());
          replies.add(lookup().asksOneByOne() ? batch.get(0) : keyOf(row, asked), valuesOf(row));
        }
      }
    }
    // A service may leave out what is null, but an answer with nothing that is wanted shows a
    // mistake in the model.
    if (!given.isEmpty()
        && question.columns().stream().map(ColumnNames::fold).noneMatch(given::contains)
        && !given.stream()
            .allMatch(name -> lookup().key().stream().anyMatch(name::equalsIgnoreCase))) {
      throw retries.refusal(
          "its answers have no '"
              + String.join("' or '", question.columns())
              + "'. They have: "
              + given.stream().limit(50).collect(joining(", ")));
    }
  }

  @Override
  public List<List<@Nullable String>> list() {
    try (WebClient client = new WebClient(retries)) {
      List<Map<String, String>> rows = rowsOf(client, new HttpGet(place.address()));
      for (String part : lookup().key()) {
        if (!rows.isEmpty() && rows.stream().allMatch(row -> valueOf(row, part) == null)) {
          throw retries.refusal("its rows have no '" + part + "'");
        }
      }
      return rows.stream().map(this::valuesOf).toList();
    }
  }

  private List<@Nullable String> valuesOf(Map<String, String> row) {
    return question.columns().stream()
        .<@Nullable String>map(column -> valueOf(row, column))
        .toList();
  }

  private List<Map<String, String>> get(WebClient client, List<String> key) {
    // As a step of a path, dots alone would lead to another address.
    if (key.stream().anyMatch(part -> part.matches("\\.\\.?"))) {
      return List.of();
    }
    String address = place.address();
    for (int i = 0; i < key.size(); i++) {
      address =
          address.replace(
              Lookup.placeholder(lookup().key().get(i)),
              URLEncoder.encode(key.get(i), UTF_8).replace("+", "%20"));
    }
    return call(client, new HttpGet(address)).orElse(List.of());
  }

  private List<Map<String, String>> post(WebClient client, List<List<String>> keys) {
    ArrayNode body = JSON.createArrayNode();
    for (List<String> key : keys) {
      ObjectNode object = body.addObject();
      for (int i = 0; i < key.size(); i++) {
        Object value = Reference.valueOf(key.get(i), question.keyTypes().get(i));
        object.putPOJO(lookup().key().get(i), value instanceof LocalDate ? key.get(i) : value);
      }
    }
    HttpPost request = new HttpPost(place.address());
    request.setEntity(
        new ByteArrayEntity(JSON.writeValueAsBytes(body), ContentType.APPLICATION_JSON));
    return rowsOf(client, request);
  }

  private List<Map<String, String>> rowsOf(WebClient client, HttpUriRequestBase request) {
    return call(client, request)
        .orElseThrow(() ->
            retries.refusal(
                lookup().table().file()
                    + " was answered with status 404 or 204, and not with an array of rows"));
  }

  /**
   * The rows of an answer, each with its values by their folded names. A null is the empty text.
   */
  private Optional<List<Map<String, String>>> call(WebClient client, HttpUriRequestBase request) {
    String name = lookup().table().file();
    return client.call(
        request,
        name,
        content -> {
          byte[] answer = content.readNBytes(LONGEST_ANSWER);
          if (content.read() >= 0) {
            throw retries.refusal(
                "its answer is over "
                    + LONGEST_ANSWER / 1_000_000
                    + " MB"
                    + (lookup().isFuzzy() ? "" : ". Give the lookup a smaller batch"));
          }
          List<Map<String, String>> rows = new ArrayList<>();
          new JsonFile(
                  "The answer of " + name,
                  () -> new ByteArrayInputStream(answer),
                  (FileFormat.Json) lookup().table().format())
              .forEach(values -> {
                Map<String, String> row = new HashMap<>();
                values.forEach(value ->
                    row.put(ColumnNames.fold(value.name()), requireNonNullElse(value.text(), "")));
                rows.add(row);
              });
          return rows;
        });
  }

  private static @Nullable String valueOf(Map<String, String> row, String column) {
    return row.get(ColumnNames.fold(column));
  }

  private List<String> keyOf(Map<String, String> row, Map<List<String>, List<String>> asked) {
    List<String> key =
        asked.get(
            comparable(
                lookup().key().stream()
                    .map(part -> requireNonNullElse(valueOf(row, part), ""))
                    .toList()));
    if (key == null) {
      throw retries.refusal(
          "it has given a row for a key that was not asked about. Each row must repeat its "
              + String.join(" and ", lookup().key())
              + " unchanged");
    }
    return key;
  }

  /** A service may drop the zeros at the end of a decimal. */
  private List<String> comparable(List<String> key) {
    return IntStream.range(0, key.size())
        .mapToObj(i ->
            question.keyTypes().get(i).isNumber() && key.get(i).contains(".")
                ? key.get(i).replaceFirst("\\.?0*$", "")
                : key.get(i))
        .toList();
  }
}
