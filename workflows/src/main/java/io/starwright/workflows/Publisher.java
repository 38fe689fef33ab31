package io.starwright.workflows;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.Downstream.Receiver;
import io.starwright.config.model.Project;
import io.starwright.config.model.Snippet;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.routes.downstream.Caller;
import io.starwright.routes.downstream.Deliveries;
import io.starwright.routes.downstream.Occasion;
import io.starwright.routes.downstream.ParquetExport;
import io.starwright.routes.files.Failures;
import io.starwright.routes.mail.Notices;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.change.TableVersion;
import io.starwright.warehouse.downstream.MartLoad;
import io.starwright.warehouse.downstream.StarCopy;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Brings what follows the star up to date: marts, exports, and the hooks that refresh other tools.
 * The star is published by then, so a receiver that fails is reported and left behind, and the next
 * occasion makes up for it.
 */
public final class Publisher {

  /**
   * What has come of it.
   *
   * @param notes what was done and what was not, in sentences
   * @param isComplete whether every receiver is up to date
   */
  public record Report(List<Findings.Note> notes, boolean isComplete) {
    public List<String> remarks() {
      return notes.stream()
          .map(note -> (note.isWarning() ? "Warning: " : "") + note.text())
          .toList();
    }
  }

  /** Whether a receiver gets what it seems to have already. */
  public enum Extent {
    WHAT_IT_LACKS,
    EVERYTHING
  }

  private final Session session;
  private final Project project;
  private final Occasion occasion;
  private final Findings findings = new Findings();
  private final List<String> newFailures = new ArrayList<>();
  private boolean isComplete = true;
  private boolean hasSent;

  private Publisher(Session session, Occasion occasion) {
    this.session = session;
    this.project = session.project();
    this.occasion = occasion;
  }

  /** After a load or a decision, whose SQL hooks have run. It may close the warehouse. */
  static Report afterLoad(Session session, Occasion occasion) {
    return new Publisher(session, occasion)
        .publish(session.project().downstream().receivers(), Extent.WHAT_IT_LACKS);
  }

  /** After a change that is no load. SQL hooks run too, since one may write an export. */
  static Report afterChange(Session session, Occasion occasion) {
    Publisher publisher = new Publisher(session, occasion);
    publisher.runSqlHooks();
    return publisher.publish(publisher.receivers(), Extent.WHAT_IT_LACKS);
  }

  /**
   * Because somebody has asked for it.
   *
   * @throws LoadFailure if nothing has been loaded
   */
  public static Report onCommand(Session session, List<Receiver> receivers, Extent extent) {
    if (!Warehouse.homeOf(session.project()).exists()
        || session.warehouse().versions().current().isEmpty()) {
      throw new LoadFailure("Nothing has been loaded yet, so there is nothing to publish.");
    }
    return new Publisher(session, Occasion.of(Occasion.Event.PUBLISH)).publish(receivers, extent);
  }

  private void runSqlHooks() {
    for (Snippet hook : project.hooks().after()) {
      try {
        session.warehouse().runHook(hook);
      } catch (LoadFailure e) {
        findings.warn(e.getMessage());
      }
    }
  }

  /** An erasure must also reach the copies that the model does not name, or say that it cannot. */
  private List<Receiver> receivers() {
    List<Receiver> named = project.downstream().receivers();
    if (!isErasure() || !Files.exists(Deliveries.fileOf(project))) {
      return named;
    }
    List<Receiver> all = new ArrayList<>(named);
    for (Deliveries.Delivery earlier : new Deliveries(project).all()) {
      if (earlier.deliveredAt() == null
          || earlier.kind().equals("hook")
          || named.stream().anyMatch(earlier::isOf)) {
        continue;
      }
      if (earlier.kind().equals("export") && ParquetExport.isIn(Path.of(earlier.address()))) {
        all.add(0, new Downstream.Export(earlier.name(), Path.of(earlier.address())));
      } else {
        findings.warn(
            "the "
                + earlier.kind()
                + " at "
                + earlier.address()
                + " got a copy on "
                + project.format(earlier.deliveredAt())
                + ", and is out of reach now. If it still exists, erase the member there.");
      }
    }
    return all;
  }

  private boolean isErasure() {
    return occasion.event() == Occasion.Event.FORGET;
  }

  private Report publish(List<Receiver> receivers, Extent extent) {
    if (!receivers.isEmpty()) {
      try {
        deliver(receivers, extent);
        mailNewFailures();
      } catch (RuntimeException e) {
        isComplete = false;
        findings.warn("marts, exports and hooks may be behind: " + Failures.describe(e));
      }
    }
    return new Report(findings.notes(), isComplete);
  }

  private void deliver(List<Receiver> receivers, Extent extent) {
    session.progress().step("deliver");
    Deliveries deliveries = new Deliveries(project);
    StarCopy star = session.warehouse().star();
    List<TableVersion> versions = star.tables().stream().map(StarCopy.Source::version).toList();
    for (Receiver receiver : receivers) {
      try {
        if (session.isCancelled()) {
          throw new LoadFailure("It was interrupted.");
        }
        if (receiver instanceof Downstream.Mart mart) {
          send(mart, star, extent);
        } else if (receiver instanceof Downstream.Export export) {
          noteSent(
              export,
              new ParquetExport(star, export.folder(), publisher())
                  .run(table -> extent == Extent.EVERYTHING));
        } else if (isDue(receiver, deliveries, versions, extent)) {
          // The tool that is told to refresh will want to open the warehouse.
          session.letGoOfWarehouse();
          new Caller(project, occasion, session.scratch(), session::isCancelled)
              .call((Downstream.Call) receiver, deliveries.lacking(receiver, versions));
          findings.note("The hook " + receiver.name() + " has run.");
        }
        deliveries.succeeded(receiver, versions);
      } catch (RuntimeException e) {
        noteFailure(receiver, deliveries, e);
      }
    }
  }

  private boolean isDue(
      Receiver hook, Deliveries deliveries, List<TableVersion> versions, Extent extent) {
    return occasion.event() == Occasion.Event.LOAD
        || extent == Extent.EVERYTHING
        || hasSent
        || deliveries.of(hook).error() != null
        || !deliveries.lacking(hook, versions).isEmpty();
  }

  private void send(Downstream.Mart mart, StarCopy star, Extent extent) {
    MartLoad.Outcome outcome =
        new MartLoad(star, mart, publisher(), session.scratch())
            .run(table -> extent == Extent.EVERYTHING);
    noteSent(mart, outcome.sent());
    if (isErasure() && !outcome.sent().isEmpty()) {
      findings.note(
          "The free space of the mart "
              + mart.name()
              + " may hold the old values until its owner compacts it.");
    }
    if (!outcome.leftovers().isEmpty()
        && (isErasure() || occasion.event() == Occasion.Event.PUBLISH)) {

      findings.warn(
          "the mart "
              + mart.name()
              + " still has "
              + String.join(", ", outcome.leftovers())
              + ", which it gets no more. "
              + (isErasure() ? "Nothing was erased there." : "Drop what is not needed."));
    }
  }

  /** Two environments must not take each other's copies for their own. */
  private String publisher() {
    return project.name()
        + (project.environment().isEmpty() ? "" : " (" + project.environment() + ")");
  }

  private void noteSent(Receiver receiver, List<TableVersion> sent) {
    hasSent |= !sent.isEmpty();
    if (!sent.isEmpty()) {
      findings.note(
          "The "
              + receiver.kind()
              + " "
              + receiver.name()
              + " got "
              + sent.stream()
                  .map(table ->
                      table.table().name()
                          + (receiver instanceof Downstream.Mart
                              ? " (version " + table.number() + ")"
                              : ""))
                  .collect(joining(", "))
              + ".");
    }
  }

  private void noteFailure(Receiver receiver, Deliveries deliveries, RuntimeException failure) {
    String cause = Failures.describe(failure);
    if (receiver instanceof Downstream.Mart mart
        && mart.warehouse().engine() instanceof WarehouseSettings.PostgreSql server) {
      cause = server.link().scrub(cause).replace("The warehouse " + server.link(), "It");
    }
    String sentence =
        "the "
            + receiver.kind()
            + " "
            + receiver.name()
            + " ("
            + receiver.address()
            + ") failed: "
            + cause;
    isComplete = false;
    findings.warn(
        sentence
            + (isErasure()
                ? "\n"
                    + "The member may still be there, until 'starwright publish' or a load gets"
                    + " through."
                : ""));
    if (deliveries.of(receiver).error() == null) {
      newFailures.add(sentence);
    }
    deliveries.failed(receiver, cause);
  }

  /** One message for an outage, however many loads it lasts. */
  private void mailNewFailures() {
    if (!newFailures.isEmpty()) {
      session.send(Notices.aboutReceivers(project, newFailures), findings::note);
    }
  }
}
