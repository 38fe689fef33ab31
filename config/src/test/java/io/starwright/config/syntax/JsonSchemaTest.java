package io.starwright.config.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.starwright.config.model.ModelText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonSchemaTest {

  private static final String MODEL =
      """
      name: retail
      mail: { host: localhost, port: "${PORT:-25}", from: dw@example.com, to: [ops@example.com] }
      sources:
        shop: { folder: data, tables: { customers: customers.csv, sales: { file: "s*.csv", nulls: [NA], optional: true } } }
      dimensions:
        customer:
          from: shop.customers
          key: [code]
          changed_at: updated_at
          deletes: track
          columns: { code: text, city: { type: text, scd: 2, from: Home Town } }
      """;

  private final Schema schema =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(JsonSchema.text());

  @Test
  void acceptsWhatTheReaderAccepts() {
    assertThat(problemsOf(MODEL)).isEmpty();
    assertThat(schema.validate(MODEL, InputFormat.YAML)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "changed_at, chnaged_at",
    "scd: 2, scd: 4",
    "track, follow",
    "key: [code], ''",
    "optional: true, optional: perhaps",
    "dw@example.com, nobody"
  })
  void refusesWhatTheReaderRefuses(String right, String wrong) {
    assertThat(problemsOf(MODEL.replace(right, wrong))).isNotEmpty();
    assertThat(schema.validate(MODEL.replace(right, wrong), InputFormat.YAML)).isNotEmpty();
  }

  private static List<Problem> problemsOf(String yaml) {
    ModelText text = ModelText.ofOneFile(yaml);
    Problems problems = new Problems(text);
    new YamlReader(text, new Variables(Map.of(), Path.of("")), problems).read();
    return problems.inFileOrder();
  }
}
