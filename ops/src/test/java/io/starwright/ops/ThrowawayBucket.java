package io.starwright.ops;

import io.minio.MakeBucketArgs;
import io.minio.MinioClient;
import io.minio.errors.MinioException;
import io.starwright.ops.throwaway.NotInstalled;
import io.starwright.ops.throwaway.Pen;
import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A bucket on SeaweedFS, an S3 server, on loopback. */
final class ThrowawayBucket implements AutoCloseable {
  static final String NAME = "lake";
  static final String KEY = "starwright-key";
  static final String SECRET = "s3cret/of+the-Bucket";

  private final int port = Pen.freePort();
  final String endpoint = "http://127.0.0.1:" + port;
  private final Pen pen = new Pen("s3");

  /** No option moves these into the pen. */
  private final List<Path> sockets = new ArrayList<>();

  ThrowawayBucket() throws IOException {
    try {
      start();
    } catch (RuntimeException e) {
      close();
      throw e instanceof NotInstalled lack ? Skipping.of("S3", lack) : e;
    }
  }

  private void start() throws IOException {
    Disk.write(
        pen.folder().resolve("s3.json"),
        """
        {"identities": [{"name": "etl", "actions": ["Admin"], "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
        """
            .formatted(KEY, SECRET));
    List<String> command = new ArrayList<>();
    command.add(
        Pen.program("weed", "micromamba install --channel conda-forge seaweedfs").toString());
    command.addAll(
        List.of(
            "server",
            "-dir=.",
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-master.telemetry=false",
            "-master.electionTimeout=1s",
            "-master.volumeSizeLimitMB=256",
            "-volume.max=50",
            "-volume.minFreeSpace=0",
            "-filer.localSocket=filer.sock",
            "-s3",
            "-s3.config=s3.json",
            "-s3.localSocket=s3.sock",
            "-s3.port.iceberg=0",
            "-s3.port=" + port));
    for (String part : List.of("master", "volume", "filer")) {
      command.add("-" + part + ".port=" + Pen.freePort());
    }
    for (String part : List.of("master", "volume", "filer", "s3")) {
      int grpc = Pen.freePort();
      command.add("-" + part + ".port.grpc=" + grpc);
      sockets.add(Path.of("/tmp/seaweedfs-" + part + "-grpc-" + grpc + ".sock"));
    }
    pen.start("SeaweedFS", Pen.Signal.KILL, command);
    MinioClient client =
        MinioClient.builder()
            .endpoint(endpoint)
            .region("us-east-1")
            .credentials(KEY, SECRET)
            .build();
    pen.await(() -> {
      try {
        client.makeBucket(MakeBucketArgs.builder().bucket(NAME).build());
        return true;
      } catch (MinioException | IllegalStateException e) {
        throw new IOException(e);
      }
    });
  }

  @Override
  public void close() {
    pen.close();
    sockets.forEach(Disk::delete);
  }
}
