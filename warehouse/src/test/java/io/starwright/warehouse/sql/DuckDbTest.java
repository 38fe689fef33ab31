package io.starwright.warehouse.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Europe/Budapest",
        "America/New_York",
        "Australia/Lord_Howe",
        "America/Sao_Paulo",
        "+05:30"
      })
  void convertsEveryQuarterHourOfAYearAsJavaDoes(String name) {
    ZoneId zone = ZoneId.of(name);
    try (Database database = DuckDb.inMemory()) {
      List<LocalDateTime[]> pairs =
          database.list(
              "select t, "
                  + Zones.IN_WORK_AREA.toUtc("t", zone)
                  + " from range(timestamp '2018-01-01', timestamp '2019-01-01', interval 15"
                  + " minute) r(t)",
              row ->
                  new LocalDateTime[] {
                    row.getObject(1, LocalDateTime.class), row.getObject(2, LocalDateTime.class)
                  });
      assertThat(pairs)
          .hasSize(365 * 96)
          .allMatch(
              pair -> pair[0].atZone(zone).toInstant().equals(pair[1].toInstant(ZoneOffset.UTC)));
    }
  }

  @Test
  void neverFetchesAnExtension() {
    try (Database database = DuckDb.inMemory()) {
      assertThat(
              database.texts(
                  "select value from duckdb_settings() where name like 'auto%_known_extensions'"))
          .containsExactly("false", "false");
    }
  }

  @Test
  void showsTheRowsThatFollowAnEmptyInsert(@TempDir Path folder) {
    try (Database database = DuckDb.inMemory()) {
      DuckDb.attach(database, folder.resolve("w.duckdb"), DuckDb.Access.WRITE);
      database.execute("create table t as select cast(-1 as bigint) as i");
      Rows many = database.work("many", "select i from range(300000) r(i)");
      database.transaction(() -> {
        database.execute("insert into t select * from " + many + " where hash(i) = 7");
        database.execute("insert into \"t\" select * from " + many);
        assertThat(database.number("select count(*) from t where i % 2 = 0")).isEqualTo(150_000);
      });
      assertThat(database.number("select count(*) from t where i % 2 = 0")).isEqualTo(150_000);
    }
  }

  @Test
  void aStreamThatFailsMidwayDoesNotPassForComplete() {
    try (DuckDbDatabase database = DuckDb.inMemory()) {
      Rows rows =
          database.work(
              "rows",
              "select case when i = 2900000 then 1e18 else i end::bigint as i from range(3000000)"
                  + " r(i)");
      assertThatThrownBy(() -> database.stream("select cast(i as integer) from " + rows, _ -> {}))
          .hasMessageContaining("out of range");
      assertThat(database.count(rows)).isEqualTo(3_000_000);
    }
  }
}
