package io.starwright.routes;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.MailSettings;
import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.Failures;
import io.starwright.routes.mail.Letter;
import io.starwright.routes.mail.Letters;
import io.starwright.routes.mail.Mailbox;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.sql.DatabaseFailure;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;

/** Tells people about a load. Mail can be late, but it never fails a load and is never lost. */
final class MailRoutes extends RouteBuilder {

  /** The mail of one project, and who hears how it went. */
  record Round(Project project, Consumer<String> remarks) {
    void post(Letter letter) {
      Path file = new Mailbox(project).post(letter);
      if (project.mail() == null) {
        remarks.accept("Mail written to " + project.folder().relativize(file));
      }
    }
  }

  private static final String SERVER = "starwright.server";

  @Override
  public void configure() {
    from("direct:notify")
        .routeId("notify")
        .process(
            exchange -> exchange.getIn().setBody(write(Exchanges.body(exchange, ActiveLoad.class))))
        .to("direct:send-mail");

    from("direct:send-mail")
        .routeId("send-mail")
        .process(
            exchange ->
                Exchanges.attach(exchange, Round.class, Exchanges.body(exchange, Round.class)))
        .split(Exchanges.expression(MailRoutes::unsent))
        .to("direct:deliver")
        .end();

    from("direct:deliver")
        .routeId("deliver")
        .doTry()
        .process(MailRoutes::open)
        .recipientList(exchangeProperty(SERVER))
        .end()
        .process(exchange -> Disk.delete(Exchanges.attached(exchange, Path.class)))
        .endDoTry()
        .doCatch(Exception.class)
        .process(MailRoutes::keep)
        .end();
  }

  private static Round write(ActiveLoad active) {
    active.progress().step("notify");
    Project project = active.project();
    Round round = new Round(project, active.remarks()::add);
    List<Load> loads;
    try {
      loads = active.warehouse().loads().unnotified();
    } catch (DatabaseFailure warehouseIsGone) {
      round.post(
          Letters.aboutFailure(
              project, active.load(), Failures.describe(active.failure().orElse(warehouseIsGone))));
      return round;
    }
    // This also covers earlier loads that were killed before they could tell anyone.
    for (Load load : loads.stream().sorted(Comparator.comparingInt(Load::id)).toList()) {
      if (load.status() == Load.Status.FAILED) {
        round.post(Letters.aboutFailure(project, load, String.valueOf(load.error())));
      } else {
        Letters.aboutFindings(project, load, active.warehouse().attention(load.id()))
            .ifPresent(round::post);
      }
      active.warehouse().loads().markNotified(load.id());
    }
    return round;
  }

  private static List<Path> unsent(Exchange exchange) {
    Project project = Exchanges.attached(exchange, Round.class).project();
    return project.mail() == null ? List.of() : new Mailbox(project).unsent();
  }

  private static void open(Exchange exchange) {
    Path file = Exchanges.body(exchange, Path.class);
    MailSettings server =
        requireNonNull(Exchanges.attached(exchange, Round.class).project().mail());
    Exchanges.attach(exchange, Path.class, file);
    exchange.setProperty(
        SERVER,
        "smtp://"
            + server.host()
            + ":"
            + server.port()
            + "?connectionTimeout=10000&mail.smtp.writetimeout=60000");
    exchange.getIn().setBody(Mailbox.read(file));
  }

  private static void keep(Exchange exchange) {
    Round round = Exchanges.attached(exchange, Round.class);
    round
        .remarks()
        .accept(
            "The mail server did not take "
                + round.project().folder().relativize(Exchanges.attached(exchange, Path.class))
                + " ("
                + Failures.describe(
                    requireNonNull(
                        exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class)))
                + "). The next load tries again.");
  }
}
