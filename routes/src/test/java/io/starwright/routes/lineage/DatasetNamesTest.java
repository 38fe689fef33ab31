package io.starwright.routes.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.config.model.Project;
import io.starwright.config.reading.ProjectReader;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatasetNamesTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          url: "jdbc:postgresql://db/erp?password=pw", tables: { t: {} }                   | postgres://db:5432   | erp.public.t
          url: "jdbc:postgresql://db:6/erp", tables: { t: { table: s.orders } }            | postgres://db:6      | erp.s.orders
          url: "jdbc:mariadb://db/erp?user=u&password=pw", tables: { t: {} }               | mysql://db:3306      | erp.t
          url: "jdbc:sqlite:/srv/erp.db", tables: { t: {} }                                | sqlite:/srv/erp.db   | t
          url: "sftp://files/out", user: u, password: pw, tables: { t: "a*.csv" }          | file://files         | /out/a*.csv
          url: "https://api/v1", tables: { t: "rates.csv?token=pw" }                       | https://api          | /v1/rates.csv
          folder: /srv/in, tables: { t: "a*.csv" }                                         | file                 | /srv/in/a*.csv
          """)
  void namesASourceTable(String source, String namespace, String name) {
    Project project =
        new ProjectReader(Map.of(), (model, problems) -> {})
            .read(Path.of(""), "name: t\nsources: { s: { " + source + " } }");

    assertThat(DatasetNames.of(project.tables().get(0)))
        .isEqualTo(new DatasetNames.Name(namespace, name));
  }
}
