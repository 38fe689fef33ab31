package io.starwright.workflows;

import io.starwright.config.model.Project;
import io.starwright.config.model.Schedule;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.overview.Overview;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The office of a command that has a project to itself. It shares the warehouse with other readers.
 */
public final class CommandOffice implements Office {
  private final Session session;
  private final Warehouse warehouse;

  private CommandOffice(Session session, Warehouse warehouse) {
    this.session = session;
    this.warehouse = warehouse;
  }

  public static <T> T visit(Session session, Function<Office, T> work) {
    try (Warehouse warehouse = openToRead(session)) {
      if (!warehouse.hasKilledLoad()) {
        return work.apply(new CommandOffice(session, warehouse));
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
    if (WorkflowStore.mayExist(project()) || backlog.stream().anyMatch(Backlog::needsPerson)) {
      session.synchronizeTasks(backlog);
    }
    return session.ownership().tasks();
  }

  @Override
  public Optional<LoadSummary> running() {
    return Optional.empty();
  }

  @Override
  public boolean isServed() {
    return false;
  }

  @Override
  public Optional<Instant> inForceSince(Schedule schedule) {
    return new ScheduleLog(project()).since(schedule);
  }
}
