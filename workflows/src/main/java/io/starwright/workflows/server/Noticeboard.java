package io.starwright.workflows.server;

import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.Overview;
import io.starwright.warehouse.postgres.Lease;
import java.util.List;
import java.util.Optional;

/**
 * Keeps what people see of a served project, its mirror and its tasks, in step with the warehouse.
 */
final class Noticeboard {
  private final Station station;
  private final MirrorWatch mirrored;
  private final Optional<Node> node;
  private final Object synchronizing = new Object();

  /** Meanwhile the mirror may be of another warehouse than the tasks are, as during a restore. */
  private boolean isInSession;

  Noticeboard(Station station, MirrorWatch mirrored) {
    this.station = station;
    this.mirrored = mirrored;
    this.node = station.node();
  }

  void setInSession(boolean value) {
    synchronized (synchronizing) {
      isInSession = value;
    }
  }

  /**
   * Brings the mirror up to date if the warehouse has changed behind the server's back, and the
   * tasks with the passing of time.
   */
  void catchUp() {
    if (node.isPresent()) {
      refresh();
      if (station.isSenior()) {
        synchronizeTasks();
      }
      return;
    }
    if (station.token().isEmpty() && station.jobs().stream().allMatch(Job::isOver)) {
      retakeMirror();
    }
    synchronizeTasks();
  }

  void refresh() {
    if (node.isPresent()) {
      synchronized (synchronizing) {
        if (!isInSession && station.token().isEmpty()) {
          retakeMirror();
        }
        station.tasks().show(station.overview(Overview::backlog));
      }
    }
  }

  private void retakeMirror() {
    mirrored.takeThrough(copy -> {
      boolean hasKilledLoad =
          station.read(warehouse -> {
            copy.accept(warehouse);
            return warehouse.hasKilledLoad();
          });
      // A load whose turn still stands is to be finished, not failed.
      if (hasKilledLoad && node.flatMap(Node::turn).isEmpty()) {
        station.submit(
            "Clearing up after a load that was cut short",
            "the server",
            session -> session.warehouse().loads().nextId());
      }
    });
  }

  void synchronizeTasks() {
    Lease.runExclusively(station.project(), Lease.Duty.TASKS, this::synchronizeTasksAlone);
  }

  private void synchronizeTasksAlone() {
    // An older backlog must not overtake a newer one, be it this server's or another's.
    synchronized (synchronizing) {
      if (!isInSession && mirrored.mirror().taken().isPresent()) {
        List<Backlog> backlog = station.overview(Overview::backlog);
        if (mirrored.warning(station.project()).isEmpty()
            && (node.isEmpty() || station.token().isPresent())) {
          station
              .tasks()
              .synchronize(station.project(), backlog, letter -> station.send(List.of(letter)));
        } else {
          station.tasks().show(backlog);
        }
      }
    }
  }
}
