package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.starwright.config.model.Link;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.ops.throwaway.Pen;
import io.starwright.ops.throwaway.ThrowawayWarehouse;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.trino.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  private static Store store(String endpoint, String secret) {
    return Store.of(
        new WarehouseSettings.Storage.Bucket(
            ThrowawayBucket.NAME,
            "dw/",
            "us-east-1",
            new Link(endpoint, ThrowawayBucket.KEY, secret, Map.of(), Duration.ofSeconds(30), 0)));
  }

  @Test
  void aWarehouseLivesInABucket() throws IOException {
    ThrowawayWarehouse warehouse =
        TestTrino.access()
            .newWarehouse(
                Map.of(
                    "fs.native-s3.enabled",
                    "true",
                    "s3.endpoint",
                    bucket.endpoint,
                    "s3.region",
                    "us-east-1",
                    "s3.path-style-access",
                    "true",
                    "s3.aws-access-key",
                    ThrowawayBucket.KEY,
                    "s3.aws-secret-key",
                    ThrowawayBucket.SECRET));
    Sandbox project =
        new Sandbox(folder, TestWarehouse.DUCKDB)
            .retail(
                """
                warehouse:
                  url: "%s"
                  storage: { url: "s3://lake/dw", endpoint: "%s", key: %s, secret: "%s" }
                """
                    .formatted(
                        warehouse.url(),
                        bucket.endpoint,
                        ThrowawayBucket.KEY,
                        ThrowawayBucket.SECRET));
    project.run("2024-01-01");
    assertThat(
            project.query(
                "select name, amount from fact_sales join dim_customer using (customer_key)"))
        .containsExactly("Ada,10.00");
    assertThat(project.query("select * from etl.models").toString())
        .contains("s3://lake/dw")
        .doesNotContain(
            ThrowawayBucket.SECRET,
            warehouse.server().ledgerPassword(),
            warehouse.server().token());

    try (Stream<Path> local = Files.walk(warehouse.storage())) {
      assertThat(local).noneMatch(file -> file.toString().endsWith(".parquet"));
    }
  }

  @Test
  void aRefusalNamesItsCauseAndNoSecret() throws Exception {
    Path files = folder.resolve("files");
    Disk.write(files.resolve("0.parquet"), "rows");
    try (Store wrongSecret = store(bucket.endpoint, "not-the-secret");
        Store nobodyThere = store("http://127.0.0.1:" + Pen.freePort(), ThrowawayBucket.SECRET)) {
      assertThatThrownBy(() -> wrongSecret.put(files, "t"))
          .hasMessageContainingAll("s3://lake/dw/", "SignatureDoesNotMatch")
          .hasMessageNotContaining("not-the-secret");
      assertThatThrownBy(() -> nobodyThere.put(files, "t"))
          .hasMessageContaining("Connection refused");
    }
    assertThat(files.resolve("0.parquet")).exists();
  }
}
