package io.starwright.ops.cli;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.Warehouse;
import io.starwright.workflows.CommandOffice;
import io.starwright.workflows.Office;
import io.starwright.workflows.Session;
import io.starwright.workflows.server.Job;
import io.starwright.workflows.server.Station;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Function;

/**
 * Where a command's work is done: in its own process, or in the server that it was forwarded to.
 */
sealed interface Host {
  /** Does some work as the project's owner. An interrupt cancels it. */
  <T> T owning(
      Session.Request request, String command, Terminal terminal, Function<Session, T> work);

  /** The same for a decision, which a server lets wait for a running load. */
  <T> T deciding(
      Session.Request request, String command, Terminal terminal, Function<Session, T> work);

  /** Does some work on the warehouse that cannot change it. */
  <T> T reading(Project project, Terminal terminal, Function<Warehouse, T> work);

  /** Looks at the project's status and tasks. */
  <T> T visiting(Session.Request request, String command, Function<Office, T> work);

  /** The command's own process. */
  record Alone() implements Host {
    @Override
    public <T> T owning(
        Session.Request request, String command, Terminal terminal, Function<Session, T> work) {
      return working(Session.alone(request, command, Session.Manner.EXCLUSIVE), terminal, work);
    }

    @Override
    public <T> T deciding(
        Session.Request request, String command, Terminal terminal, Function<Session, T> work) {
      return working(Session.alone(request, command, Session.Manner.PATIENT), terminal, work);
    }

    private static <T> T working(Session session, Terminal terminal, Function<Session, T> work) {
      try (session) {
        terminal.onInterrupt(session::cancel);
        return work.apply(session);
      }
    }

    @Override
    public <T> T reading(Project project, Terminal terminal, Function<Warehouse, T> work) {
      Path scratch =
          Path.of(System.getProperty("java.io.tmpdir"), "starwright-" + UUID.randomUUID());
      try (Warehouse warehouse = Warehouse.openToRead(project, scratch, terminal::tell)) {
        return work.apply(warehouse);
      } finally {
        Disk.delete(scratch);
      }
    }

    @Override
    public <T> T visiting(Session.Request request, String command, Function<Office, T> work) {
      try (Session session = Session.alone(request, command, Session.Manner.VISITING)) {
        return CommandOffice.visit(session, work);
      }
    }
  }

  /** A server. */
  record Served(Station station) implements Host {
    @Override
    public <T> T owning(
        Session.Request request, String command, Terminal terminal, Function<Session, T> work) {
      return await(station.forward(command, request, work), terminal);
    }

    @Override
    public <T> T deciding(
        Session.Request request, String command, Terminal terminal, Function<Session, T> work) {
      station
          .running()
          .ifPresent(load -> terminal.tell("Waiting for load " + load.id() + " to end."));
      return await(station.submit("starwright " + command, request, work), terminal);
    }

    private static <T> T await(Job<T> job, Terminal terminal) {
      terminal.onInterrupt(job::cancel);
      return job.join();
    }

    @Override
    public <T> T reading(Project project, Terminal terminal, Function<Warehouse, T> work) {
      return station.read(work);
    }

    @Override
    public <T> T visiting(Session.Request request, String command, Function<Office, T> work) {
      return work.apply(station);
    }
  }
}
