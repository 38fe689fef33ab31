package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.routes.files.Disk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who is let in, and what another site can make a browser do. */
class AccessTest {
  /** Every address that changes something. */
  static final List<String> ACTIONS =
      List.of(
          "/loads",
          "/plans",
          "/loads/2/retry",
          "/loads/2/approve",
          "/loads/2/abort",
          "/loads/2/cancel",
          "/loads/1/undo",
          "/missing/customer",
          "/missing/customer/csv",
          "/quarantine/fact_sales",
          "/decisions/1/withdraw",
          "/tasks/load-2/claim",
          "/tasks/load-2/comment");

  @TempDir static Path folder;
  private static IdentityProvider provider;
  private static Sandbox project;
  private static Server server;

  @BeforeAll
  static void start() throws Exception {
    provider = new IdentityProvider();
    project =
        Sandbox.retail(
            folder,
            "console:\n  oidc: { issuer: '"
                + provider.issuer
                + "', client_id: console, client_secret: shh, operator: [etl-team], viewer:"
                + " [bea@example.com] }");
    server = new Server(project);
  }

  @AfterAll
  static void stop() {
    provider.close();
    server.close();
  }

  private static HttpResponse<String> form(
      String path, String cookie, String body, String... headers) {
    HttpRequest.Builder request =
        server
            .request(path)
            .header("Cookie", cookie)
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(body));
    return Server.send(headers.length == 0 ? request : request.headers(headers));
  }

  private static HttpResponse<String> get(String path, String cookie) {
    return Server.send(server.request(path).header("Cookie", cookie));
  }

  private static String cookieOf(HttpResponse<String> response) {
    return response.headers().firstValue("Set-Cookie").orElse("none=1").split(";", -1)[0];
  }

  private static String locationOf(HttpResponse<String> response) {
    return response.headers().firstValue("Location").orElse("");
  }

  private static String join(String name, String role) {
    return cookieOf(
        form(
            URI.create(server.invite(name, role)).getPath(),
            "none=1",
            "password=" + Server.PASSWORD));
  }

  private static String csrfOf(String cookie) {
    return "csrf="
        + get("/account", cookie)
            .body()
            .replaceFirst("(?s).*name=\"csrf\" value=\"(\\w+)\".*", "$1");
  }

  @Test
  void aStrangerSeesAndChangesNothing() {
    for (String page :
        List.of(
            "/",
            "/loads",
            "/loads/1",
            "/loads/1/sql",
            "/query",
            "/tasks",
            "/missing/customer",
            "/quarantine/fact_sales",
            "/decisions",
            "/members/customer",
            "/profile",
            "/profile.html",
            "/docs/index.html",
            "/docs/dictionary.csv",
            "/users",
            "/jobs/1")) {
      assertThat(locationOf(get(page, "none=1"))).as(page).startsWith("/sign-in");
    }
    for (String path :
        List.of(
            "/api/status", "/api/profile", "/api/loads", "/api/missing/customer/csv", "/metrics")) {
      assertThat(
              Server.send(server.request(path).header("Authorization", "Bearer wrong"))
                  .statusCode())
          .as(path)
          .isEqualTo(401);
    }
    ACTIONS.forEach(action ->
        assertThat(form("/api" + action, "none=1", "").statusCode()).as(action).isEqualTo(401));
    assertThat(get("/nowhere", "none=1").body()).contains("no such page").doesNotContain("retail");
    assertThat(get("/health", "none=1").body()).isEqualToIgnoringWhitespace("{\"status\":\"up\"}");
  }

  @Test
  void aViewerReadsTheDocumentation() {
    String cookie = join("rita", "viewer");
    assertThat(locationOf(get("/docs", cookie))).isEqualTo("/docs/index.html");
    assertThat(get("/docs/index.html", cookie).body()).contains("<svg", "dim_customer", "rita");
    assertThat(get("/docs/sizing.html", cookie).body()).contains("How it is estimated");
    assertThat(get("/docs/data-map.csv", cookie).body()).contains("shop.customers.city");
    assertThat(get("/docs/starwright.yaml", cookie).statusCode()).isEqualTo(404);
  }

  @Test
  void aTokenHasItsRoleUntilItIsRemoved() {
    String bearer = "Bearer " + server.token("dashboard", "viewer");
    assertThat(
            Server.send(server.request("/api/status").header("Authorization", bearer)).statusCode())
        .isEqualTo(200);
    ACTIONS.forEach(action ->
        assertThat(form("/api" + action, "none=1", "{}", "Authorization", bearer).statusCode())
            .as(action)
            .isEqualTo(403));
    assertThat(server.post(403, "/loads", "{\"allow_data_loss\": true}").get("error").asString())
        .contains("admin");

    project.expect(0, "users", "remove", "dashboard");

    assertThat(
            Server.send(server.request("/api/status").header("Authorization", bearer)).statusCode())
        .isEqualTo(401);
  }

  @Test
  void aLinkWorksOnceAndNoSecretIsStored() {
    String link = URI.create(server.invite("cleo", "admin")).getPath();
    assertThat(locationOf(form(link, "none=1", "password=short&back=" + link))).isEqualTo(link);
    HttpResponse<String> joined = form(link, "none=1", "password=" + Server.PASSWORD);

    assertThat(joined.headers().firstValue("Set-Cookie").orElseThrow())
        .contains("HttpOnly", "SameSite=Lax");
    assertThat(get(link, "none=1").statusCode()).isEqualTo(410);
    assertThat(get("/users", cookieOf(joined)).statusCode()).isEqualTo(200);
    assertThat(folder.resolve(".starwright/accounts.json"))
        .content()
        .contains("$2a$12$")
        .doesNotContain(Server.PASSWORD, server.token, link.substring(link.lastIndexOf('/') + 1));

    project.expect(0, "users", "role", "cleo", "--role", "operator");
    assertThat(get("/users", cookieOf(joined)).statusCode()).isEqualTo(403);
    project.expect(0, "users", "reset", "cleo");
    assertThat(locationOf(get("/", cookieOf(joined)))).startsWith("/sign-in");
  }

  @Test
  void anotherSiteCannotActThroughABrowser() throws IOException {
    String cookie = join("dora", "operator");

    assertThat(form("/plans", cookie, "").statusCode()).isEqualTo(403);
    assertThat(form("/api/plans", cookie, "").statusCode()).isEqualTo(403);
    assertThat(form("/plans", cookie, csrfOf(cookie), "Origin", "http://127.0.0.1:1").statusCode())
        .isEqualTo(403);
    assertThat(locationOf(form("/plans", cookie, csrfOf(cookie), "Origin", server.address)))
        .startsWith("/jobs/");
    assertThat(
            locationOf(
                form(
                    "/sign-in",
                    "none=1",
                    "name=dora&next=//example.com&password=" + Server.PASSWORD)))
        .isEqualTo("/");
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(server.address).getPort())) {
      socket
          .getOutputStream()
          .write(
              ("GET / HTTP/1.1\r\nHost: example.com\r\nCookie: "
                      + cookie
                      + "\r\nConnection: close\r\n\r\n")
                  .getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 421")
          .doesNotContain("retail");
    }
  }

  @Test
  void guessingAPasswordIsCutShort() {
    join("emil", "viewer");
    IntStream.range(0, 5)
        .forEach(guess -> form("/sign-in", "none=1", "name=Emil&password=guess" + guess));

    assertThat(
            get(
                    "/sign-in",
                    cookieOf(form("/sign-in", "none=1", "name=emil&password=" + Server.PASSWORD)))
                .body())
        .contains("Too many attempts");
  }

  @Test
  void theCommandPortNeedsItsSecret() throws IOException {
    Path file = folder.resolve(".starwright/server");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    Path other = folder.resolve("other");
    Disk.write(
        other.resolve(".starwright/server"),
        Files.readString(file).replaceFirst("\\w+\n$", "guess\n"));

    assertThat(new Sandbox(other).expect(1, "status"))
        .contains("server stopped before the command had ended");
  }

  /** Goes to the provider and back, as a browser would. */
  private static HttpResponse<String> signInAs(
      Map<String, Object> claims, UnaryOperator<String> tampering) {
    provider.claims = claims;
    HttpResponse<String> leaving = get("/sign-in/company?next=/tasks", "none=1");
    String callback =
        locationOf(Server.send(HttpRequest.newBuilder(URI.create(locationOf(leaving)))));
    return get(tampering.apply(callback.substring(server.address.length())), cookieOf(leaving));
  }

  @Test
  void theCompanysProviderGivesRolesByGroupOrVerifiedAddress() {
    HttpResponse<String> operator =
        signInAs(
            Map.of("preferred_username", "ferenc", "groups", List.of("staff", "etl-team")),
            path -> path);
    assertThat(locationOf(operator)).isEqualTo("/tasks");
    assertThat(get("/account", cookieOf(operator)).body())
        .contains("ferenc", "Your role is operator");

    assertThat(
            get(
                    "/account",
                    cookieOf(
                        signInAs(
                            Map.of("email", "Bea@example.com", "email_verified", true),
                            path -> path)))
                .body())
        .contains("Your role is viewer");
    assertThat(signInAs(Map.of("email", "bea@example.com"), path -> path).body())
        .contains("has no role");
  }

  @Test
  void anAnswerThatIsNotTheProvidersOwnIsRefused() {
    assertThat(
            signInAs(Map.of("groups", "etl-team"), path -> path.replace("state=", "state=x"))
                .body())
        .contains("refused or has lapsed");
    Stream.of("aud", "nonce", "iss", IdentityProvider.FORGED)
        .forEach(claim ->
            assertThat(
                    signInAs(Map.of("groups", "etl-team", claim, "another"), path -> path).body())
                .as(claim)
                .contains("cannot be trusted"));
  }
}
