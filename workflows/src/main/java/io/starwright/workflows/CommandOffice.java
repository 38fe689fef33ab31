package io.starwright.workflows;

import io.starwright.config.model.Project;
import io.starwright.config.model.Schedule;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.overview.Overview;
import io.starwright.warehouse.postgres.Turn;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The office of a command that has a project to itself, or looks at one that a cluster serves. It
 * shares the warehouse with other readers.
 */
public final class CommandOffice implements Office {
  private final Session session;
  private final Warehouse warehouse;

  /** Present if the warehouse and the tasks are in the hands of a cluster's nodes. */
  private final Optional<Membership> visited;

  private CommandOffice(Session session, Warehouse warehouse) {
    this.session = session;
    this.warehouse = warehouse;
    this.visited =
        session.ownership().membership().filter(membership -> membership.ownTurn().isEmpty());
  }

  public static <T> T visit(Session session, Function<Office, T> work) {
    try (Warehouse warehouse = openToRead(session)) {
      CommandOffice office = new CommandOffice(session, warehouse);
      if (office.isServed() || !warehouse.hasKilledLoad()) {
        return work.apply(office);
      }
    }
    // Opening it to write marks the load that was killed as failed.
    return work.apply(new CommandOffice(session, session.warehouse()));
  }

  private static Warehouse openToRead(Session session) {
    Warehouse warehouse =
        Warehouse.openToRead(session.project(), session.scratch(), session.progress()::notice);
    try {
      return warehouse.requireLedger();
    } catch (RuntimeException e) {
      warehouse.close();
      throw e;
    }
  }

  @Override
  public Project project() {
    return session.project();
  }

  @Override
  public <T> T overview(Function<Overview, T> reader) {
    return reader.apply(warehouse.overview());
  }

  @Override
  public TaskBoard tasks() {
    List<Backlog> backlog = overview(Overview::backlog);
    if (isServed()) {
      session.ownership().tasks().show(backlog);
    } else if (WorkflowStore.mayExist(project())
        || backlog.stream().anyMatch(Backlog::needsPerson)) {
      session.synchronizeTasks(backlog);
    }
    return session.ownership().tasks();
  }

  @Override
  public Optional<LoadSummary> running() {
    return visited.flatMap(membership -> membership.turns().current()).flatMap(Turn::running);
  }

  @Override
  public boolean isServed() {
    return visited.isPresent();
  }

  @Override
  public Optional<Instant> inForceSince(Schedule schedule) {
    return new ScheduleLog(project()).since(schedule);
  }
}
