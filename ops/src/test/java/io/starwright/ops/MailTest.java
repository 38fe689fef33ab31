package io.starwright.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import jakarta.mail.Multipart;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MailTest {

  private static final String STRANGERS =
      """
      id,sold_at,customer,amount
      1,2024-01-01,Kővári,1
      2,2024-01-01,"=cmd()
      Bcc: x@example.com",2
      """;

  @TempDir Path folder;
  private GreenMail server;
  private Sandbox project;

  @BeforeEach
  void prepare() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server =
          new GreenMail(
              new ServerSetup(free.getLocalPort(), "127.0.0.1", ServerSetup.PROTOCOL_SMTP));
      project =
          Sandbox.retail(
              folder,
              "mail: { host: 127.0.0.1, port: "
                  + free.getLocalPort()
                  + ", from: Raktár <dw@example.com>, to: [ops@example.com] }");
    }
  }

  @AfterEach
  void stop() {
    server.stop();
  }

  @Test
  void sendsASummaryAndTheFullListOfMissingMembers() throws Exception {
    server.start();
    project.file(
        "data/sales.csv",
        STRANGERS
            + IntStream.range(3, 500)
                .mapToObj(i -> i + ",2024-01-01,X" + i + ",1\n")
                .collect(joining()));
    project.expect(0, "run");

    assertThat(server.getReceivedMessages()).hasSize(1);
    MimeMessage message = server.getReceivedMessages()[0];
    assertThat(message.getSubject()).isEqualTo("[retail] load 1: 499 new missing members");
    assertThat(message.getAllRecipients())
        .extracting(Object::toString)
        .containsExactly("ops@example.com");
    assertThat(((Multipart) message.getContent()).getBodyPart(1).getFileName())
        .isEqualTo("missing-members.csv");
    assertThat(Sandbox.textOf(message))
        .contains(
            "customer,Kővári,sales,1,1,sales.csv line 2", "customer,X499,", "customer,\"'=cmd()");
    assertThat(project.newMail()).isEmpty();
  }

  @Test
  void sendsTheCauseOfAFailure() {
    server.start();
    project.file("data/sales.csv", "id,total\n").expect(1, "run");
    assertThat(server.getReceivedMessages())
        .extracting(Sandbox::textOf)
        .singleElement()
        .asString()
        .contains("load 1 failed", "sales.csv has no column 'sold_at'");
  }

  @Test
  void aServerThatIsDownNeitherFailsTheLoadNorLosesTheMessage() {
    assertThat(project.file("data/sales.csv", STRANGERS).expect(0, "run"))
        .contains("The next load tries again");
    server.start();
    project.expect(0, "run");
    project.expect(0, "run");
    assertThat(server.getReceivedMessages())
        .extracting(Sandbox::textOf)
        .singleElement()
        .asString()
        .contains("load 1: 2 new missing members");
  }
}
