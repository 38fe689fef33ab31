package io.starwright.routes.doctor;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.MailSettings;
import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.WarehouseSettings;
import io.starwright.routes.doctor.Diagnosis.Verdict;
import io.starwright.routes.files.Failures;
import io.starwright.routes.mail.MailServer;
import io.starwright.routes.source.SourceProbe;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.postgres.Rights;
import io.starwright.warehouse.sql.Home;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.WarehouseInUse;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Tries all that a project's loads depend on. It changes no data, and sends no message. */
public record Doctor(Project project, Consumer<Diagnosis> report) {
  private static final long LEAST_ROOM = 100 << 20;
  private static final long USUAL_ROOM = 1 << 30;

  public void examine() {
    attempt("state folder", () -> requireWritable(project.stateFolder()));
    attempt("warehouse", this::warehouse);
    project.tables().forEach(this::source);
    project.downstream().receivers().forEach(this::receiver);
    mail();
    room();
  }

  private void attempt(String subject, Callable<String> trial) {
    try {
      report.accept(new Diagnosis(Verdict.OK, subject, trial.call()));
    } catch (WarehouseInUse e) {
      report.accept(new Diagnosis(Verdict.WARNING, subject, Failures.describe(e)));
    } catch (Exception e) {
      report.accept(new Diagnosis(Verdict.FAULT, subject, Failures.describe(e)));
    }
  }

  private String warehouse() throws IOException {
    if (project.warehouse().engine() instanceof WarehouseSettings.DuckDbFile(Path file)) {
      requireWritable(requireNonNull(file.getParent()));
      requireWritable(file);
    }
    Path scratch = Files.createTempDirectory("starwright-doctor");
    try (Home home = Warehouse.homeOf(project)) {
      home.requireUsable(scratch);
      return project.warehouse().address() + " can be loaded";
    } finally {
      FileUtils.deleteDirectory(scratch.toFile());
    }
  }

  private void source(SourceTable table) {
    String subject = "source " + table.qualifiedName();
    if (table.place() instanceof Place.Route) {
      untried(subject, "its route is called only by a load");
    } else if (table.place() instanceof Place.Web
        && Feeds.allOf(project).stream()
            .flatMap(feed -> feed.lookups().stream())
            .anyMatch(lookup ->
                !lookup.isFuzzy()
                    && lookup.table().qualifiedName().equals(table.qualifiedName()))) {
      untried(subject, "its service answers only about keys");
    } else {
      attempt(subject, () -> SourceProbe.describe(project, table));
    }
  }

  private void receiver(Downstream.Receiver receiver) {
    String subject = receiver.kind() + " " + receiver.name();
    switch (receiver) {
      case Downstream.Mart mart -> attempt(subject, () -> mart(mart.warehouse()));
      case Downstream.Export export -> attempt(subject, () -> requireWritable(export.folder()));
      case Downstream.Command command -> attempt(subject, () -> program(command));
      case Downstream.Request _ -> untried(subject, "a call would start its refresh");
    }
  }

  private static String mart(WarehouseSettings mart) {
    if (mart.engine() instanceof WarehouseSettings.PostgreSql server) {
      Rights.requireForMart(server.link(), mart.schema());
      return mart.address() + " can be written";
    }
    return requireWritable(((WarehouseSettings.DuckDbFile) mart.engine()).file());
  }

  private String program(Downstream.Command command) {
    String name = command.words().getFirst();
    Stream<Path> folders =
        name.matches(".*[/\\\\].*")
            ? Stream.of(project.folder())
            : Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(Path::of);
    if (folders
        .flatMap(folder -> Stream.of(folder.resolve(name), folder.resolve(name + ".exe")))
        .noneMatch(Files::isExecutable)) {
      throw new LoadFailure(command.address() + " is not there, or may not be run.");
    }
    return command.address() + " can be run";
  }

  private void mail() {
    MailSettings mail = project.mail();
    if (mail == null) {
      report.accept(
          new Diagnosis(
              Verdict.WARNING,
              "mail",
              "no server is set, so word of a failure goes only to "
                  + project.stateFolder().resolve("outbox")));
    } else {
      attempt(
          "mail",
          () -> {
            MailServer.greet(mail);
            return mail.host()
                + ":"
                + mail.port()
                + (mail.login() == null ? " answers" : " accepts the account");
          });
    }
  }

  /**
   * A load keeps a copy of its files and may spill as much again, and {@code forget} writes a
   * DuckDB file anew.
   */
  private void room() {
    Path file =
        project.warehouse().engine() instanceof WarehouseSettings.DuckDbFile local
            ? local.file()
            : project.stateFolder();
    long wanted =
        USUAL_ROOM
            + (Files.isRegularFile(file) ? file.toFile().length() : 0)
            + 2 * project.tables().stream().mapToLong(SourceProbe::localBytes).sum();
    Set<FileStore> seen = new HashSet<>();
    for (Path place : List.of(project.stateFolder(), file)) {
      try {
        FileStore disk = Files.getFileStore(nearest(place));
        long free = disk.getUsableSpace();
        if (seen.add(disk)) {
          report.accept(
              new Diagnosis(
                  free < LEAST_ROOM ? Verdict.FAULT : free < wanted ? Verdict.WARNING : Verdict.OK,
                  "disk",
                  FileUtils.byteCountToDisplaySize(free)
                      + " free for "
                      + place
                      + (free < wanted
                          ? ", and a load may take " + FileUtils.byteCountToDisplaySize(wanted)
                          : "")));
        }
      } catch (IOException e) {
        report.accept(new Diagnosis(Verdict.FAULT, "disk", Failures.describe(e)));
      }
    }
  }

  private void untried(String subject, String reason) {
    report.accept(new Diagnosis(Verdict.UNTRIED, subject, reason));
  }

  private static String requireWritable(Path path) {
    Path there = nearest(path);
    if (!Files.isWritable(there) || (!there.equals(path) && !Files.isDirectory(there))) {
      throw new LoadFailure(
          "The user "
              + System.getProperty("user.name")
              + " cannot write "
              + (there.equals(path) ? "" : "into ")
              + there
              + ".");
    }
    return path + " can be written";
  }

  /** A path or, if that is yet to be made, what it would be made in. */
  private static Path nearest(Path path) {
    Path parent = path.getParent();
    return Files.exists(path) || parent == null ? path : nearest(parent);
  }
}
