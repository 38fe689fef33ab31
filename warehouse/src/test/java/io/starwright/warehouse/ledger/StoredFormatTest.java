package io.starwright.warehouse.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.DuckDb;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StoredFormatTest {

  private static final StoredFormat FIRST =
      new StoredFormat(List.of("create table etl.t as select 7 as a"), List.of());
  private static final List<String> TO_SECOND = List.of("alter table etl.t rename a to b");

  private final Database database = DuckDb.inMemory();

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void migratesThroughEveryFormatBetween() {
    FIRST.establish(database);
    StoredFormat third =
        new StoredFormat(
            List.of(), List.of(TO_SECOND, List.of("alter table etl.t add c integer default 1")));
    third.establish(database);
    assertThat(third.versionOf(database)).isEqualTo(3);
    assertThat(database.number("select b + c from etl.t")).isEqualTo(8);
  }

  @Test
  void leavesTheOldFormatWholeIfAMigrationFails() {
    FIRST.establish(database);
    assertThatThrownBy(() ->
            new StoredFormat(List.of(), List.of(TO_SECOND, List.of("drop table etl.absent")))
                .establish(database))
        .isInstanceOf(DatabaseFailure.class);
    assertThat(FIRST.versionOf(database)).isEqualTo(1);
    assertThat(database.number("select a from etl.t")).isEqualTo(7);
  }

  @Test
  void refusesANewerFormat() {
    new StoredFormat(List.of(), List.of(TO_SECOND)).establish(database);
    assertThatThrownBy(() -> FIRST.establish(database))
        .hasMessageContaining("stored format 2")
        .hasMessageContaining("Upgrade Starwright");
  }
}
