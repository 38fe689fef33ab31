package io.starwright.ops.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code starwright serve} on a benchmark's project, and a program that calls it. */
final class BenchServer implements AutoCloseable {
  /** How a server is asked for a load. */
  enum Way {
    COMMAND,
    API
  }

  private final Path project;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String token;
  private final Process process;
  private final String address;

  BenchServer(Path project) throws IOException {
    this.project = project;
    this.token =
        start("users", "token", "bench-" + UUID.randomUUID(), "--role", "admin")
            .inputReader(UTF_8)
            .readLine();
    this.process = start("serve", "--port", "0");
    this.address =
        String.valueOf(process.inputReader(UTF_8).readLine())
            .replaceFirst(".* is at (\\S+)\\. .*", "$1");
  }

  private Process start(String... arguments) throws IOException {
    return new ProcessBuilder(
            Stream.concat(Stream.of(Trial.launcher().toString()), Stream.of(arguments)).toList())
        .directory(project.toFile())
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  /** Posts a body, or gets a page if there is none. */
  String call(String path, @Nullable String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + path))
            .header("Authorization", "Bearer " + token);
    HttpResponse<String> answer =
        http.sendAsync(
                (body == null ? request : request.POST(HttpRequest.BodyPublishers.ofString(body)))
                    .build(),
                HttpResponse.BodyHandlers.ofString())
            .join();
    if (answer.statusCode() / 100 != 2) {
      throw new LoadFailure(path + " answered " + answer.statusCode() + ": " + answer.body());
    }
    return answer.body();
  }

  double millisOf(String path, @Nullable String body) {
    long start = System.nanoTime();
    call(path, body);
    return (System.nanoTime() - start) / 1e6;
  }

  /** The time that a share of some times do not exceed. */
  static double rank(List<Double> times, double share) {
    return times.stream().sorted().toList().get((int) Math.ceil(share * times.size()) - 1);
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
