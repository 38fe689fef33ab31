package io.starwright.warehouse.trino;

import io.minio.GetObjectArgs;
import io.minio.MinioClient;
import io.minio.PutObjectArgs;
import io.minio.RemoveObjectArgs;
import io.minio.UploadObjectArgs;
import io.minio.errors.ErrorResponseException;
import io.minio.errors.MinioException;
import io.starwright.config.model.Link;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;

/**
 * A bucket of S3, or of a server like it. It calls its endpoint, and looks nothing up elsewhere.
 */
final class BucketStore implements Store {

  private final WarehouseSettings.Storage.Bucket bucket;
  private final OkHttpClient http;

  BucketStore(WarehouseSettings.Storage.Bucket bucket) {
    this.bucket = bucket;
    // No wait at all would mean an endless one to the client.
    Duration patience = Collections.max(List.of(bucket.link().timeout(), Duration.ofSeconds(10)));
    this.http =
        new OkHttpClient.Builder()
            .protocols(List.of(okhttp3.Protocol.HTTP_1_1))
            .followRedirects(false)
            .connectTimeout(patience)
            .readTimeout(patience)
            .writeTimeout(patience)
            .build();
  }

  @Override
  public String location(String place) {
    return "s3://" + bucket.name() + "/" + bucket.prefix() + place;
  }

  @Override
  public void put(Path folder, String place) {
    try (Stream<Path> files = Files.list(folder)) {
      MinioClient client = client();
      for (Path file : files.toList()) {
        client.uploadObject(
            UploadObjectArgs.builder()
                .bucket(bucket.name())
                .object(bucket.prefix() + place + "/" + file.getFileName())
                .filename(file.toString())
                .build());
        Files.delete(file);
      }
    } catch (IOException | MinioException | IllegalArgumentException | IllegalStateException e) {
      throw failure("take", e);
    }
  }

  @Override
  public Optional<Path> get(String location, Path scratch) {
    if (!location.startsWith(location(""))) {
      return Optional.empty();
    }
    try {
      Path file = Files.createDirectories(scratch).resolve(UUID.randomUUID() + ".parquet");
      try (InputStream content =
          client()
              .getObject(
                  GetObjectArgs.builder()
                      .bucket(bucket.name())
                      .object(bucket.prefix() + location.substring(location("").length()))
                      .build())) {
        Files.copy(content, file);
      }
      return Optional.of(file);
    } catch (IOException | MinioException | IllegalArgumentException | IllegalStateException e) {
      throw failure("give", e);
    }
  }

  @Override
  public void requireWritable() {
    String probe = bucket.prefix() + "probe-" + UUID.randomUUID();
    try {
      client()
          .putObject(
              PutObjectArgs.builder()
                  .bucket(bucket.name())
                  .object(probe)
                  .data(new byte[1], 1)
                  .build());
      client().removeObject(RemoveObjectArgs.builder().bucket(bucket.name()).object(probe).build());
    } catch (MinioException | IllegalArgumentException | IllegalStateException e) {
      throw failure("take", e);
    }
  }

  private MinioClient client() {
    Link link = bucket.link();
    return MinioClient.builder()
        .endpoint(link.url())
        .region(bucket.region())
        .credentials(link.user(), link.password())
        .httpClient(http)
        .build();
  }

  /** The cause is left out, as it holds the signed request. */
  private LoadFailure failure(String verb, Exception cause) {
    Link link = bucket.link();
    return new LoadFailure(
        "The storage "
            + location("")
            + " at "
            + link
            + " did not "
            + verb
            + " a file: "
            + link.scrub(reason(cause)));
  }

  private static String reason(Throwable failure) {
    if (failure instanceof ErrorResponseException refusal) {
      return refusal.errorResponse().code() + ": " + refusal.errorResponse().message();
    }
    return failure.getCause() != null
        ? reason(failure.getCause())
        : String.valueOf(failure.getMessage());
  }

  @Override
  public void close() {
    http.dispatcher().executorService().shutdown();
    http.connectionPool().evictAll();
  }
}
