package io.starwright.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.subethamail.smtp.auth.EasyAuthenticationHandlerFactory;
import org.subethamail.smtp.auth.LoginFailedException;
import org.subethamail.smtp.helper.SimpleMessageListener;
import org.subethamail.smtp.server.SMTPServer;

/** Mail through a server that demands STARTTLS and a password. */
class SecureMailTest {
  private static final String PASSWORD = "p&ss=w(rd) +%";

  @TempDir static Path keys;
  @TempDir Path folder;
  private final List<String> received = new CopyOnWriteArrayList<>();
  private SMTPServer server;

  @BeforeAll
  static void makeCertificate() throws Exception {
    for (String command :
        List.of(
            "-genkeypair -keyalg EC -dname CN=localhost -ext san=dns:localhost",
            "-exportcert -rfc -file mail.pem")) {
      Launcher.finish(
          new ProcessBuilder(
                  Stream.concat(
                          Stream.of(
                              Path.of(System.getProperty("java.home"), "bin", "keytool")
                                  .toString()),
                          Stream.of(
                              (command + " -alias mail -keystore mail.p12 -storepass changeit")
                                  .split(" ")))
                      .toList())
              .directory(keys.toFile())
              .redirectErrorStream(true)
              .start(),
          0);
    }
  }

  private SMTPServer.Builder plainServer() {
    return SMTPServer.port(0)
        .bindAddress(InetAddress.getLoopbackAddress())
        .hostName("localhost")
        .messageHandler((context, from, to, data) ->
            received.add(
                to
                    + " "
                    + new String(data, UTF_8)
                        .lines()
                        .filter(line -> line.startsWith("Subject"))
                        .findFirst()
                        .orElseThrow()));
  }

  private SMTPServer.Builder strictServer() throws Exception {
    char[] secret = "changeit".toCharArray();
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(KeyStore.getInstance(keys.resolve("mail.p12").toFile(), secret), secret);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    return plainServer()
        .requireTLS()
        .requireAuth()
        .startTlsSocketFactory(tls)
        .authenticationHandlerFactory(
            new EasyAuthenticationHandlerFactory((user, password, context) -> {
              if (!user.equals("dw") || !password.equals(PASSWORD)) {
                throw new LoginFailedException();
              }
            }));
  }

  private String load(String settings, String password) {
    Sandbox project =
        Sandbox.retail(
            folder,
            "mail: { port: "
                + server.getPortAllocated()
                + ", tls: starttls, user: dw, password: '${SECRET}', from: dw@example.com, to:"
                + " ops@example.com, "
                + settings
                + " }");
    project.environment.put("SECRET", password);
    return project
        .file("data/sales.csv", "id,sold_at,customer,amount\n1,2024-01-01,C2,1\n")
        .expect(0, "run");
  }

  @AfterEach
  void stop() {
    server.stop();
  }

  @Test
  void sendsEachKindToItsAudienceOnlyOverAConnectionThatItCanTrust() throws Exception {
    server = strictServer().build();
    server.start();
    String audiences =
        ", audiences: { findings: stewards@example.com, updated: sales@example.com }";
    String trusted = ", certificate: '" + keys.resolve("mail.pem") + "'" + audiences;

    assertThat(load("host: localhost" + audiences, PASSWORD))
        .contains("did not take", "certification path");
    assertThat(load("host: 127.0.0.1" + trusted, PASSWORD)).contains("did not take", "127.0.0.1");
    assertThat(load("host: localhost" + trusted, "wrong"))
        .contains("did not take", "535")
        .doesNotContain("wrong");
    assertThat(received).isEmpty();

    load("host: localhost" + trusted, PASSWORD);
    assertThat(received)
        .containsExactlyInAnyOrder(
            "stewards@example.com Subject: [retail] load 1: 1 new missing member",
            "sales@example.com Subject: [retail] the warehouse is updated");
  }

  @Test
  void neverFallsBackToPlainText() {
    server = plainServer().build();
    server.start();

    assertThat(load("host: localhost", PASSWORD)).contains("did not take", "STARTTLS");
    assertThat(received).isEmpty();
  }

  @Test
  void anAddressThatHasGoneKeepsNobodyElseFromHearing() {
    server =
        SMTPServer.port(0)
            .bindAddress(InetAddress.getLoopbackAddress())
            .hostName("localhost")
            .simpleMessageListener(
                new SimpleMessageListener() {
                  @Override
                  public boolean accept(String from, String to) {
                    return !to.startsWith("gone");
                  }

                  @Override
                  public void deliver(String from, String to, InputStream data) {
                    received.add(to);
                  }
                })
            .build();
    server.start();
    Sandbox project =
        Sandbox.retail(
            folder,
            "mail: { host: localhost, port: "
                + server.getPortAllocated()
                + ", from: dw@example.com, to: [gone@example.com, ops@example.com] }");
    assertThat(
            project
                .file("data/sales.csv", "id,sold_at,customer,amount\n1,2024-01-01,C2,1\n")
                .expect(0, "run"))
        .contains("did not take a message for gone@example.com");
    project.expect(0, "run");
    assertThat(received).containsExactly("ops@example.com");
  }
}
