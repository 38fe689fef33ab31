package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * {@code starwright serve} on a sandbox, as a process of its own, and a program that calls its API.
 */
final class Server implements AutoCloseable {
  static final String PASSWORD = "correct horse";
  private static final JsonMapper JSON = new JsonMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final String address;
  final String token;
  private final Sandbox project;
  private final Process process;
  private final List<String> output = new CopyOnWriteArrayList<>();

  Server(Sandbox project, String... options) throws IOException {
    this.project = project;
    this.token = token("robot-" + UUID.randomUUID(), "operator");
    this.process =
        Launcher.start(
            List.of(
                "env",
                // It does too little for the optimizing compiler to pay.
                "STARWRIGHT_OPTS=-XX:TieredStopAtLevel=1 -Duser.timezone=Pacific/Chatham"
                    + " -Duser.language=tr -Duser.country=TR"),
            project,
            Stream.concat(Stream.of("serve", "--port", "0"), Stream.of(options))
                .toArray(String[]::new));
    new Thread(() -> process.inputReader(UTF_8).lines().forEach(output::add)).start();
    this.address = awaitOutput("is at (\\S+)\\. ");
  }

  /** Waits without the test's asserting anything of how long it takes. */
  static ConditionFactory soon() {
    return Awaitility.await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(200))
        .pollDelay(Duration.ZERO)
        .pollInSameThread();
  }

  /** The first group of a pattern, once the server has printed it. */
  String awaitOutput(String pattern) {
    soon()
        .until(() ->
            !process.isAlive() || output.stream().anyMatch(Pattern.compile(pattern).asPredicate()));
    Matcher found = Pattern.compile(pattern).matcher(String.join("\n", output));
    assertThat(found.find()).as("%s in: %s", pattern, output).isTrue();
    return found.group(1);
  }

  String token(String name, String role) {
    return project.call("users", "token", name, "--role", role).out().strip();
  }

  /** The link with which a new person sets a password. */
  String invite(String name, String role) {
    return project.call("users", "add", name, "--role", role).out().strip();
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(address + path));
  }

  static HttpResponse<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  /** The body of a page or a download, which must be there. */
  String text(String path) {
    HttpResponse<String> response = send(request(path).header("Authorization", "Bearer " + token));
    assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(200);
    return response.body();
  }

  JsonNode get(String path) {
    return JSON.readTree(text("/api" + path));
  }

  /** Posts to the API, which must answer with a status. */
  JsonNode post(int status, String path, String body) {
    HttpResponse<String> response =
        send(
            request("/api" + path + (path.contains("?") ? "" : "?wait=120"))
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(status);
    return JSON.readTree(response.body());
  }

  /** One field of each item of a list. */
  List<String> each(String path, String field) {
    JsonNode answer = get(path);
    return (answer.isArray() ? answer : answer.get("items"))
        .valueStream()
        .map(item -> item.get(field).asString())
        .toList();
  }

  /** Sends it a signal, such as {@code STOP} or {@code CONT}. */
  void signal(String name) throws IOException, InterruptedException {
    Launcher.finish(
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start(), 0);
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Stops it as a service manager would. */
  @Override
  public void close() {
    if (process.isAlive()) {
      process.toHandle().destroy();
      assertThat(process.onExit().join().exitValue()).as(output.toString()).isZero();
    }
  }
}
