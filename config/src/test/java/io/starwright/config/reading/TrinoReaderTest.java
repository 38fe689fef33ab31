package io.starwright.config.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.starwright.config.model.Project;
import io.starwright.config.model.WarehouseSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrinoReaderTest {

  @TempDir Path folder;

  private WarehouseSettings.Trino read(String options, String storage) throws IOException {
    return read(
        """
        name: t
        sources: { s: { folder: data, tables: { t: t.csv } } }
        facts: { t: { from: s.t, key: [id], columns: { id: integer } } }
        warehouse:
          url: "jdbc:trino://t/dw?user=etl&ledger=jdbc:postgresql://p/l%s"
          storage: { %s }
        """
            .formatted(options, storage));
  }

  private WarehouseSettings.Trino read(String model) throws IOException {
    Files.writeString(folder.resolve(Project.FILE_NAME), model);
    return (WarehouseSettings.Trino)
        new ProjectReader(Map.of(), (project, problems) -> {}).read(folder).warehouse().engine();
  }

  @Test
  void theUrlMayNameTheBucket() throws IOException {
    WarehouseSettings.Trino trino =
        read("&storage=s3://lake/a/b&local_rows=0", "region: eu-west-1, key: k, secret: hunter2");
    assertThat(trino.link().url()).isEqualTo("jdbc:trino://t/dw?user=etl");
    assertThat(trino.localRows()).isZero();
    assertThat(trino.keepSnapshots()).hasDays(7);
    assertThat(trino.storage().toString())
        .isEqualTo(
            "Bucket[name=lake, prefix=a/b/, region=eu-west-1,"
                + " link=https://s3.eu-west-1.amazonaws.com]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          url: "s3://lake"                                                  | needs a key and a secret
          url: "s3://lake/../x", key: k, secret: hunter2                    | must name a bucket
          url: "s3://lake", key: k, secret: s, endpoint: "http://a:hunter2@h" | no path or account
          url: "s3://lake", key: k, secret: hunter2, region: "a/b"          | no region
          folder: "s3://lake"                                               | a folder is no URL
          folder: lake, secret: hunter2                                     | a folder has no 'secret'
          region: eu-west-1                                                 | needs a place
          """)
  void aMistakeIsNamedAtItsLine(String storage, String problem) {
    assertThatThrownBy(() -> read("", storage))
        .hasMessageContainingAll(":6", problem)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aDoubleInAnyKeyIsRefusedByName() {
    String model =
        """
        name: t
        warehouse: { url: "jdbc:trino://t/dw?ledger=jdbc:postgresql://p/l&storage=lake" }
        sources: { s: { folder: data, tables: { t: t.csv } } }
        dimensions:
          a: { from: s.t, key: [own], columns: { own: double, plain: double } }
          b: { from: s.t, key: [k], duplicates: { alternate_keys: [[twin]] }, columns: { k: text, twin: double } }
          c: { from: s.t, key: [k], columns: { k: text, other: double } }
        facts:
          f:
            from: s.t
            key: [id]
            references: { c: { by: [x], match: [other], missing: unknown } }
            columns: { id: double, plain: double }
        """;
    assertThatThrownBy(() -> read(model))
        .hasMessageContainingAll("'own' of a", "'twin' of b", "'other' of c", "'id' of f")
        .hasMessageNotContaining("plain");
  }
}
