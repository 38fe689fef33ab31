package io.starwright.ops;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.sun.net.httpserver.HttpServer;
import io.starwright.ops.throwaway.Pen;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
  @TempDir Path folder;

  @Test
  @OnEveryWarehouse
  @OnTrino
  void findsNoFaultInASoundProjectAndLoadsNothing() {
    Sandbox project = Sandbox.retail(folder, "");
    assertThat(project.expect(0, "doctor"))
        .contains(
            "ok       warehouse:",
            "ok       source shop.sales: 1 file",
            "warning  mail:",
            " free for ");
    assertThat(folder.resolve(".starwright")).doesNotExist();
    assertThat(project.query("select count(*) from etl.loads")).containsExactly("0");
  }

  @Test
  void namesEveryFaultAtOnce() throws IOException {
    GreenMail mail =
        new GreenMail(new ServerSetup(Pen.freePort(), Pen.LOOPBACK, ServerSetup.PROTOCOL_SMTP));
    HttpServer web =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    web.createContext(
        "/rates.csv",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(new byte[100_000]);
          }
        });
    try (ThrowawayDatabase database = new ThrowawayDatabase(ThrowawayDatabase.Kind.POSTGRESQL)) {
      mail.start();
      web.start();
      mail.setUser("dw", "sesame");
      String url = database.create();
      ThrowawayDatabase.execute(
          url,
          "create user guest password 'barley'",
          "create table seen (id integer primary key)",
          "create table hidden (id integer)",
          "grant select on seen to guest",
          "create publication starwright for table seen");
      Sandbox project =
          new Sandbox(folder)
              .model(
"""
name: clinic
warehouse: { url: "${URL}", user: guest, password: barley }
mail: { host: 127.0.0.1, port: "${MAIL}", user: dw, password: "${SECRET}", from: dw@example.com, to: ops@example.com }
sources:
  shop: { folder: data, tables: { sales: "sales*.csv", refunds: { file: refunds.csv, optional: true } } }
  erp: { url: "${URL}", user: guest, password: barley, tables: { seen: seen, hidden: hidden, logged: { table: seen, log: changes } } }
  bank: { url: "http://127.0.0.1:${WEB}", tables: { rates: rates.csv, fees: fees.csv } }
  far: { url: "${FAR}", user: guest, password: barley, tables: { seen: seen } }
hooks:
  refresh:
    script: { command: [scripts/refresh.sh] }
""")
              .file("data/other.csv", "");
      // This spelling of loopback stands for another machine.
      project.environment.putAll(
          Map.of(
              "URL",
              url,
              "FAR",
              url.replace("127.0.0.1", "[::ffff:127.0.0.1]"),
              "MAIL",
              String.valueOf(mail.getSmtp().getPort()),
              "WEB",
              String.valueOf(web.getAddress().getPort()),
              "SECRET",
              "wheat"));
      assertThat(project.expect(1, "doctor"))
          .contains(
              "fault    warehouse: The user guest may not create tables in the schema public, and"
                  + " may not create the schema etl",
              "fault    source shop.sales: No file matches",
              "ok       source shop.refunds: 0 files",
              "ok       source erp.seen: 1 column",
              "permission denied for table hidden",
              "the right 'replication'",
              "ok       source bank.rates: 1 file",
              "fault    source bank.fees",
              "or sslmode=disable",
              "fault    hook script",
              "fault    mail:",
              "Found 8 faults.")
          .doesNotContain("barley", "wheat");

      ThrowawayDatabase.execute(
          url,
          "grant create on database " + url.replaceFirst(".*/", "") + " to guest",
          "grant create on schema public to guest");
      project.environment.put("SECRET", "sesame");
      project.environment.merge("FAR", "?sslmode=disable", String::concat);
      assertThat(project.expect(1, "doctor"))
          .contains("ok       warehouse", "accepts the account", "ok       source far.seen");
      assertThat(mail.getReceivedMessages()).isEmpty();
    } finally {
      mail.stop();
      web.stop(0);
    }
  }
}
