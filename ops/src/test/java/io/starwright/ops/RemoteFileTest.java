package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files on an SFTP server, on a web server, and behind a route. */
class RemoteFileTest {
  private static final String CSV = "id,code,at,amount\n1,C1,,5\n2,C2,,6\n";

  @TempDir Path folder;

  private static KeyPair keys(String algorithm) throws GeneralSecurityException {
    return KeyPairGenerator.getInstance(algorithm).generateKeyPair();
  }

  @Test
  void readsFromAnSftpServerOnlyIfItsKeyIsKnown() throws Exception {
    KeyPair host = keys("RSA");
    KeyPair client = keys("RSA");
    AtomicInteger passwordsSent = new AtomicInteger();
    Sandbox remote =
        new Sandbox(folder.resolve("remote"))
            .file("out/2024/sales 1.csv", CSV)
            .file("out/2024/sales 2.csv.part", "half")
            .file("out/other.csv", "noise");
    try (SshServer server = SshServer.setUpDefaultServer()) {
      server.setHost("127.0.0.1");
      server.setKeyPairProvider(KeyPairProvider.wrap(keys("EC"), host));
      server.setPasswordAuthenticator((user, password, session) ->
          passwordsSent.incrementAndGet() > 0 && password.equals("sesame"));
      server.setPublickeyAuthenticator((user, key, session) -> key.equals(client.getPublic()));
      server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
      server.setFileSystemFactory(new VirtualFileSystemFactory(remote.folder));
      server.start();
      Function<String, Sandbox> project =
          settings ->
              new Sandbox(folder)
                  .model(
                      FormatTest.model(
                          "url: 'sftp://127.0.0.1:"
                              + server.getPort()
                              + "/out', user: dw, known_hosts: hosts, "
                              + settings,
                          "'**/sales*'"));
      String known = PublicKeyEntry.toString(host.getPublic());

      assertThat(project.apply("password: sesame").expect(1, "run"))
          .contains("its host key is not the one that");
      assertThat(
              project
                  .apply(
                      "password: sesame, host_key: " + PublicKeyEntry.toString(client.getPublic()))
                  .expect(1, "run"))
          .contains("its host key is not the one that host_key gives");
      assertThat(passwordsSent).hasValue(0);
      assertThat(project.apply("password: barley, host_key: " + known).expect(1, "run"))
          .contains("has refused the user")
          .doesNotContain("barley", "Trying again");
      project.apply("password: sesame, host_key: " + known).expect(0, "run");

      remote.file("out/sales*.csv", CSV.replace("2,C2", "3,C3"));
      project
          .apply("private_key: id")
          .file("hosts", "[127.0.0.1]:" + server.getPort() + " " + known)
          .file(
              "id",
              "-----BEGIN PRIVATE KEY-----\n"
                  + Base64.getMimeEncoder(64, new byte[] {'\n'})
                      .encodeToString(client.getPrivate().getEncoded())
                  + "\n-----END PRIVATE KEY-----\n")
          .expect(0, "run");

      assertThat(
              new Sandbox(folder)
                  .query("select id, file from fact_sales join etl.origins using (_read, _file)"))
          .containsExactly("1,2024/sales 1.csv", "2,2024/sales 1.csv", "3,sales*.csv");
    }
  }

  private static void answer(HttpExchange exchange, int status, String body, int missingBytes)
      throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length() + missingBytes);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
      exchange.getResponseBody().flush();
    }
  }

  @Test
  void readsFromAWebServerAndTakesNoHalfAnswer() throws IOException {
    List<String> requests = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/sales.csv",
        exchange -> {
          requests.add(
              exchange.getRequestURI().getQuery()
                  + " "
                  + exchange.getRequestHeaders().getFirst("X-Key"));
          answer(
              exchange,
              requests.size() == 1 ? 503 : 200,
              requests.size() == 2 ? CSV.substring(0, 26) : CSV,
              requests.size() == 2 ? 9 : 0);
        });
    server.createContext(
        "/moved.csv",
        exchange -> {
          exchange.getResponseHeaders().add("Location", "/sales.csv");
          answer(exchange, 302, "moved", 0);
        });
    server.createContext(
        "/loop.csv",
        exchange -> {
          exchange.getResponseHeaders().add("Location", exchange.getRequestURI().toString());
          answer(exchange, 302, "moved", 0);
        });
    server.createContext("/unpacked.csv.gz", exchange -> answer(exchange, 200, CSV, 0));
    server.start();
    try {
      String url = "url: 'http://127.0.0.1:" + server.getAddress().getPort() + "'";
      Sandbox project =
          new Sandbox(folder)
              .model(
                  FormatTest.model(
                      url + ", headers: { X-Key: sesame }", "'sales.csv?token=barley'"));

      assertThat(project.expect(0, "run"))
          .contains("status 503", "Trying again in 2 s")
          .doesNotContain("sesame", "barley");
      assertThat(requests).hasSize(3).containsOnly("token=barley sesame");
      assertThat(
              project.query(
                  "select file, count(*) from fact_sales join etl.origins using (_read, _file)"
                      + " group by 1"))
          .containsExactly("sales.csv,2");

      assertThat(project.model(FormatTest.model(url + ", user: dw", "moved.csv")).expect(1, "run"))
          .contains("No redirect is followed");
      project.model(FormatTest.model(url, "moved.csv")).expect(0, "run");
      project.model(FormatTest.model(url, "unpacked.csv.gz")).expect(0, "run");
      assertThat(
              project
                  .model(FormatTest.model(url + ", retries: 0", "'loop.csv?sig=barley'"))
                  .expect(1, "run"))
          .contains("loop.csv")
          .doesNotContain("barley");
      assertThat(project.model(FormatTest.model(url, "absent.csv")).expect(1, "run"))
          .contains("No file matches absent.csv in http://127.0.0.1");
      project.model(FormatTest.model(url, "{ file: absent.csv, optional: true }")).expect(0, "run");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void readsWhatARouteGives() {
    Sandbox project =
        new Sandbox(folder)
            .model(
                FormatTest.model("settle: 0s", "{ route: 'direct:sales', format: json }")
                    + "workflow: { routes: routes.yaml }")
            .file(
                "routes.yaml",
                """
                - route:
                    from:
                      uri: direct:sales
                      steps:
                        - setBody: { simple: '[{"id": ${header.loadId}, "code": "Győr", "at": "${header.asOf}", "amount": 1}]' }
                """);

    assertThat(project.expect(0, "plan")).contains("fact_sales: 1 added");
    project.run("2024-03-01");

    assertThat(FormatTest.sales(project)).containsExactly("1,Győr,2024-02-29 23:00:00,1.000");
  }

  @Test
  void aRouteCanTryAgainAndGivesNoSecretAway() throws IOException {
    List<String> headers = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          headers.add(exchange.getRequestHeaders().keySet().toString());
          answer(exchange, 500, "down", 0);
        });
    server.start();
    try {
      Sandbox project =
          new Sandbox(folder)
              .model(
                  FormatTest.model("settle: 0s", "{ route: 'direct:sales' }")
                      + "workflow: { routes: routes.yaml }")
              .file(
                  "routes.yaml",
"""
- onException: { exception: [java.lang.Exception], redeliveryPolicy: { maximumRedeliveries: 2, redeliveryDelay: "1" } }
- route: { from: { uri: "direct:sales", steps: [{ to: "http://127.0.0.1:%d/sales?sig=barley" }] } }
"""
                      .formatted(server.getAddress().getPort()));
      assertThat(project.expect(1, "run")).contains("/sales", "500").doesNotContain("barley");
      assertThat(headers)
          .hasSize(3)
          .allSatisfy(names -> assertThat(names).contains("Loadid").doesNotContain("folder"));
    } finally {
      server.stop(0);
    }
  }
}
