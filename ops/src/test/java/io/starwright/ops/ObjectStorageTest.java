package io.starwright.ops;

import org.junit.jupiter.api.io.TempDir;
import java.nio.file.Path;
import io.starwright.ops.throwaway.ThrowawayWarehouse;
import io.starwright.config.model.Link;
import java.sql.DriverManager;
import io.starwright.ops.throwaway.Pen;
import org.junit.jupiter.api.BeforeAll;
import io.starwright.ops.throwaway.Statements;
import io.starwright.routes.files.Disk;
import java.sql.SQLException;
import java.time.Duration;
import java.io.IOException;
import java.sql.Statement;
import java.sql.ResultSet;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.trino.Store;
import org.junit.jupiter.api.Test;
import java.sql.Connection;
import org.junit.jupiter.api.AfterAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;

@OnlyOnTrino
class ObjectStorageTest {

  private static ThrowawayBucket bucket;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    bucket = new ThrowawayBucket();
  }

  @AfterAll
  static void stop() {
    if (bucket != null) {
      bucket.close();
    }
  }

  private static Store store(String name, String endpoint, String secret) {
    return Store.of(
        new WarehouseSettings.Storage.Bucket(name, "dw/", "us-east-1", new Link(endpoint, ThrowawayBucket.KEY, secret, Map.of(), Duration.ofSeconds(30), 0)));
  }

  private Path parquet(int rows) throws SQLException {
    Path files = Disk.createFolder(folder.resolve("files"));
    Statements.execute(
        "jdbc:duckdb:;autoinstall_known_extensions=false",
        "copy (select range as n, md5(range::text) as hash from range(" + rows + ")) to '" + files.resolve("0.parquet") + "'");
    return files;
  }

  @Test
  void trinoAdoptsAFileThatWentUpInParts() throws SQLException {
    ThrowawayWarehouse warehouse =
        TestTrino.access()
            .newWarehouse(
                Map.of(
                    "fs.native-s3.enabled", "true",
                    "s3.endpoint", bucket.endpoint,
                    "s3.region", "us-east-1",
                    "s3.path-style-access", "true",
                    "s3.aws-access-key", ThrowawayBucket.KEY,
                    "s3.aws-secret-key", ThrowawayBucket.SECRET));
    Path files = parquet(400_000);
    try (Store store = store(ThrowawayBucket.NAME, bucket.endpoint, ThrowawayBucket.SECRET);
        Connection trino = DriverManager.getConnection(warehouse.driverUrl("s"));
        Statement statement = trino.createStatement()) {
      store.put(files, "t/up");
      assertThat(files).isEmptyDirectory();
      statement.execute("create schema s");
      statement.execute("create table t (n bigint, hash varchar) with (location = '" + store.location("t") + "')");
      statement.execute("alter table t execute add_files(location => '" + store.location("t/up") + "', format => 'PARQUET')");
      try (ResultSet row = statement.executeQuery("select sum(n), max(\"$path\") from t")) {
        row.next();
        assertThat(row.getLong(1)).isEqualTo(79_999_800_000L);
        assertThat(row.getString(2)).isEqualTo("s3://lake/dw/t/up/0.parquet");
      }
    }
  }

  @Test
  void aRefusalNamesItsCauseAndNoSecret() throws Exception {
    Path files = parquet(1);
    try (Store wrongSecret = store(ThrowawayBucket.NAME, bucket.endpoint, "not-the-secret");
        Store nobodyThere = store(ThrowawayBucket.NAME, "http://127.0.0.1:" + Pen.freePort(), ThrowawayBucket.SECRET)) {
      assertThatThrownBy(() -> wrongSecret.put(files, "t"))
          .hasMessageContainingAll("s3://lake/dw/", "SignatureDoesNotMatch")
          .hasMessageNotContaining("not-the-secret");
      assertThatThrownBy(() -> nobodyThere.put(files, "t")).hasMessageContaining("Connection refused");
    }
    assertThat(files.resolve("0.parquet")).exists();
  }
}
