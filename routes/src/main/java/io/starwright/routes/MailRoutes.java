package io.starwright.routes;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.MailSettings;
import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.Failures;
import io.starwright.routes.mail.Letter;
import io.starwright.routes.mail.Letters;
import io.starwright.routes.mail.MailServer;
import io.starwright.routes.mail.Mailbox;
import io.starwright.routes.mail.Notices;
import io.starwright.warehouse.ledger.Attention;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.postgres.Lease;
import io.starwright.warehouse.sql.DatabaseFailure;
import jakarta.mail.Address;
import jakarta.mail.SendFailedException;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.util.ObjectHelper;
import org.jspecify.annotations.Nullable;

/** Tells people about a load. Mail can be late, but it never fails a load and is never lost. */
final class MailRoutes extends RouteBuilder {

  /** The mail of one project, and who hears how it went. */
  record Round(Project project, Consumer<String> remarks) {
    void post(Letter letter) {
      if (!letter.hasReaders(project)) {
        return;
      }
      inMailbox(
          project,
          () -> {
            Path file = new Mailbox(project).post(letter);
            if (project.mail() == null) {
              remarks.accept("Mail written to " + project.folder().relativize(file));
            }
          });
    }
  }

  private static final Object MAILBOX = new Object();

  /**
   * A server sends from several threads and a cluster from several servers, and no two may take up
   * the same message.
   */
  private static void inMailbox(Project project, Runnable work) {
    synchronized (MAILBOX) {
      Lease.runExclusively(project, Lease.Duty.MAIL, work);
    }
  }

  @Override
  public void configure() {
    from("direct:notify")
        .routeId("starwright-notify")
        .process(
            exchange -> exchange.getIn().setBody(write(Exchanges.body(exchange, ActiveLoad.class))))
        .to("direct:send-mail");

    from("direct:send-mail").routeId("starwright-send-mail").process(MailRoutes::sendAll);
  }

  private static void sendAll(Exchange exchange) {
    Round round = Exchanges.body(exchange, Round.class);
    MailSettings settings = round.project().mail();
    if (settings != null) {
      inMailbox(round.project(), () -> sendAll(exchange, round, settings));
    }
  }

  private static void sendAll(Exchange exchange, Round round, MailSettings settings) {
    for (Path file : new Mailbox(round.project()).unsent()) {
      try {
        deliver(MailServer.endpoint(exchange.getContext(), settings), file);
        Disk.delete(file);
      } catch (Exception e) {
        if (e instanceof SendFailedException refusal
            && !listOf(refusal.getValidSentAddresses()).isEmpty()) {
          List<Address> later = listOf(refusal.getValidUnsentAddresses());
          Mailbox.keepOnlyFor(file, later);
          round
              .remarks()
              .accept(
                  "The mail server did not take a message for "
                      + Stream.concat(
                              listOf(refusal.getInvalidAddresses()).stream(), later.stream())
                          .map(Address::toString)
                          .collect(joining(", "))
                      + ". The others have it.");
          continue;
        }
        round
            .remarks()
            .accept(
                "The mail server did not take "
                    + round.project().folder().relativize(file)
                    + " ("
                    + Failures.describe(e)
                    + "). The next load tries again.");
        // The other messages would each wait as long for a server that is out of reach.
        if (ObjectHelper.getException(SocketTimeoutException.class, e) != null) {
          return;
        }
      }
    }
  }

  private static List<Address> listOf(Address @Nullable [] addresses) {
    return addresses == null ? List.of() : List.of(addresses);
  }

  private static void deliver(Endpoint server, Path file) throws Exception {
    Exchange message = server.createExchange();
    message.getIn().setBody(Mailbox.read(file));
    try (Producer producer = server.createProducer()) {
      producer.start();
      producer.process(message);
    }
    if (message.getException() != null) {
      throw message.getException();
    }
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
        Attention attention = active.warehouse().attention(load.id());
        Letters.aboutFindings(project, load, attention).ifPresent(round::post);
        Letter update = Notices.aboutUpdate(project, load);
        if (update.hasReaders(project) && attention.hasNews()) {
          round.post(update);
        }
      }
      active.warehouse().loads().markNotified(load.id());
    }
    return round;
  }
}
