package io.starwright.warehouse.trino;

import io.minio.MinioClient;
import io.minio.UploadObjectArgs;
import io.minio.errors.ErrorResponseException;
import io.minio.errors.MinioException;
import io.starwright.config.model.Link;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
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
    Link link = bucket.link();
    try (Stream<Path> files = Files.list(folder)) {
      MinioClient client =
          MinioClient.builder()
              .endpoint(link.url())
              .region(bucket.region())
              .credentials(link.user(), link.password())
              .httpClient(http)
              .build();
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
      // The cause is left out, as it holds the signed request.
      throw new LoadFailure(
          "The storage "
              + location("")
              + " at "
              + link
              + " did not take a file: "
              + link.scrub(reason(e)));
    }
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
