package io.starwright.config.reading;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.config.model.ClusterSettings;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.MailSettings;
import io.starwright.config.model.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectReaderTest {

  private static final String SOURCES =
      "name: t\nsources: { shop: { folder: data, tables: { customers: c.csv, sales: s.csv } } }\n";

  @TempDir Path folder;

  private Project read(String yaml) throws IOException {
    Files.writeString(folder.resolve(Project.FILE_NAME), yaml);
    return new ProjectReader(
            Map.of("HOST", "mail.example.com", "EMPTY", ""), (project, problems) -> {})
        .read(folder);
  }

  private List<String> mistakes(String yaml) throws IOException {
    try {
      read(yaml);
      return List.of();
    } catch (InvalidProjectException e) {
      return e.getMessage().lines().toList();
    }
  }

  @Test
  void reportsEveryMistakeWithItsLineAndAFix() throws IOException {
    List<String> lines =
        mistakes(
            SOURCES
                + """
                timezone: Europe/Budapets
                dimensions:
                  customer:
                    from: shop.custmers
                    key: [cod]
                    deletes: trak
                    columns:
                      code: txt
                      city: { type: text, scd: 5 }
                      credit: { type: decimal(12,2) }
                facts:
                  sales:
                    from: shop.sales
                    references: { store: { by: [store] } }
                    columns: { id: integer, id: text }
                """);
    assertThat(lines)
        .filteredOn(line -> line.startsWith("starwright.yaml"))
        .containsExactly(
            "starwright.yaml:3: unknown time zone 'Europe/Budapets'",
            "starwright.yaml:6: unknown source table 'shop.custmers'",
            "starwright.yaml:7: unknown column 'cod'",
            "starwright.yaml:8: unknown value of 'deletes': 'trak'",
            "starwright.yaml:10: unknown type 'txt'",
            "starwright.yaml:11: '5' is not a valid 'scd'",
            "starwright.yaml:12: inside { }, a comma ends the value of 'type'",
            "starwright.yaml:14: 'sales' has no key, so it must name a mode",
            "starwright.yaml:16: unknown dimension 'store'",
            "starwright.yaml:17: 'id' is given twice, first on line 17");
    assertThat(lines)
        .filteredOn(line -> line.startsWith("    fix: "))
        .hasSize(10)
        .anyMatch(fix -> fix.contains("'Europe/Budapest'"))
        .anyMatch(fix -> fix.contains("'shop.customers'"))
        .anyMatch(fix -> fix.contains("'track'"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "dimensions: { c: { from: shop.customers, key: id, colums: { id: text } } }|did you mean"
            + " 'columns'",
        "dimensions: { c: { from: shop.customers, key: id, columns: { id: text, valid_from: date }"
            + " } }|two columns named 'valid_from'",
        "dimensions: { date: { from: shop.customers, key: id, columns: { id: text } } }|built in",
        "dimensions: { c: { sql: select * from shop.custmers, key: id, columns: { id: text } }"
            + " }|did you mean 'shop.customers'",
        "dimensions: { c: { from: shop.customers, key: id, columns: { id: { type: date, format:"
            + " dd/mm/yyyy } } } }|does not give a whole date",
        "dimensions: { c: { from: shop.customers, key: id, columns: { id: integer }, members: [{"
            + " id: x }] } }|not a valid integer",
        "facts: { f: { from: shop.sales, key: id, resent: add, columns: { id: text } } }|goes only"
            + " with mode: append",
        "facts: { f: { sql: from shop.sales, mode: append, columns: { id: text } } }|count rows"
            + " twice",
        "warehouse: { url: 'jdbc:duckdb:md:cloud' }|must be a DuckDB file",
        "mail: { host: '${NOWHERE}', from: a@example.com, to: b@example.com }|NOWHERE is not set",
        "facts: [a, b]|entries of the form name: value"
      })
  void explainsAMistakeOnce(String yaml, String explanation) throws IOException {
    assertThat(mistakes(SOURCES + yaml))
        .hasSize(3)
        .anyMatch(line -> line.contains(explanation))
        .first()
        .asString()
        .startsWith("starwright.yaml:3:");
  }

  @Test
  void asksForAtWhereAVersionMustBePicked() throws IOException {
    assertThat(
            mistakes(
                SOURCES
                    + """
                    dimensions: { c: { from: shop.customers, key: id, columns: { id: text, city: { type: text, scd: 2 } } } }
                    facts: { f: { from: shop.sales, mode: append, references: { c: { by: c } } } }
                    """))
        .anyMatch(line -> line.contains("needs 'at'"));
  }

  @Test
  void readsTheEnvironmentAndKeepsValuesAsText() throws IOException {
    Project project =
        read(
            """
            name: 007
            mail: { host: "${HOST}", port: "${EMPTY:-2525}", from: a@example.com, to: b@example.com }
            sources: { s: { folder: data, tables: { t: { file: t.csv, nulls: [NULL, no, 1.0] } } } }
            """);
    assertThat(project.name()).isEqualTo("007");
    assertThat(project.mail())
        .isEqualTo(
            new MailSettings(
                "mail.example.com",
                2525,
                MailSettings.Tls.STARTTLS,
                null,
                null,
                "a@example.com",
                List.of("b@example.com"),
                Map.of()));
    assertThat(project.tables().get(0).nulls()).containsExactly("NULL", "no", "1.0");
  }

  @Test
  void readsAModelAsWindowsSavesItAndFollowsMergeKeys() throws IOException {
    Project project =
        read(
            "\uFEFF"
                + (SOURCES
                        + """
                        dimensions:
                          a: &shared { from: shop.customers, key: id, columns: { id: text } }
                          b: { <<: *shared, deletes: track }
                        """)
                    .replace("\n", "\r\n"));
    assertThat(project.dimensions())
        .extracting(dimension -> dimension.mainInput().deletes())
        .containsExactly(Dimension.Deletes.IGNORE, Dimension.Deletes.TRACK);
  }

  @Test
  void aClusterNeedsAServerAndMembersThatCanBeReached() throws IOException {
    assertThat(
            mistakes(
                SOURCES
                    + """
                    cluster:
                      lease: 1s
                      members:
                        - 0.0.0.0:5701
                        - a:70000
                        - a:1
                        - A:1
                    """))
        .filteredOn(line -> line.startsWith("starwright.yaml"))
        .containsExactly(
            "starwright.yaml:3: a cluster cannot share a DuckDB file",
            "starwright.yaml:4: 'lease' is out of range",
            "starwright.yaml:6: no node can be reached at 0.0.0.0:5701",
            "starwright.yaml:7: no node can be reached at a:70000",
            "starwright.yaml:9: the member a:1 is listed twice");
  }

  @Test
  void anEnvironmentHasAClusterOfItsOwnOrNone() throws IOException {
    Project base =
        read(
            SOURCES
                + """
                warehouse: { url: "jdbc:postgresql://db/a" }
                cluster: { members: ["a:1", "b:1"], lease: 10s }
                environments:
                  test: { warehouse: { url: "jdbc:postgresql://db/b" }, cluster: { members: ["c:2"] } }
                  dev: { warehouse: { url: "jdbc:duckdb:dev.duckdb" }, cluster: { members: [] } }
                """);
    Function<String, Project> in =
        name ->
            new ProjectReader(Map.of("STARWRIGHT_ENV", name), (project, problems) -> {})
                .read(folder);

    assertThat(base.operations().cluster().members()).hasToString("[a:1, b:1]");
    assertThat(in.apply("test").operations().cluster())
        .isEqualTo(
            new ClusterSettings(
                List.of(new ClusterSettings.Member("c", 2)), Duration.ofSeconds(10), 3));
    assertThat(in.apply("dev").operations().cluster()).isNull();
  }
}
