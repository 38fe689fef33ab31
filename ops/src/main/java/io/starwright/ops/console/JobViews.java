package io.starwright.ops.console;

import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.workflows.JobNotes;
import io.starwright.workflows.server.Job;
import io.starwright.workflows.server.Node;
import io.starwright.workflows.server.Station;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.json.JsonMapper;

/** Finds out how a job stands, be it this server's or that of another node of its cluster. */
final class JobViews {
  private static final JsonMapper JSON = new JsonMapper();
  private static final Duration LOOK_AGAIN = Duration.ofMillis(200);

  private final Station station;

  JobViews(Station station) {
    this.station = station;
  }

  JobView of(Job<?> job) {
    return JobView.of(station.project(), station.node().map(Node::id).orElse(0), job);
  }

  /** Lets the other nodes know of a new job, and of what comes of it. */
  void share(Job<?> job) {
    if (station.node().isPresent()) {
      job.onChange(() -> note(job));
      note(job);
    }
  }

  private synchronized void note(Job<?> job) {
    try {
      JobNotes.write(station.project(), job.id(), JSON.writeValueAsString(of(job)));
    } catch (UncheckedIOException unshared) {
      // The job goes on, and this node can still tell of it.
    }
  }

  /** Another node's job, once it is over or some time has passed. */
  Optional<JobView> elsewhere(String id, Duration patience) {
    Instant limit = Instant.now().plus(patience);
    Optional<JobView> view = elsewhere(id);
    while (view.filter(job -> !job.isOver()).isPresent() && Instant.now().isBefore(limit)) {
      LockSupport.parkNanos(LOOK_AGAIN.toNanos());
      view = elsewhere(id);
    }
    return view;
  }

  private Optional<JobView> elsewhere(String id) {
    return station
        .node()
        .flatMap(node ->
            JobNotes.read(station.project(), id)
                .map(note -> JSON.readValue(note, JobView.class))
                .map(job -> job.isOver() || node.isAlive(job.node()) ? job : orphaned(job)));
  }

  private JobView orphaned(JobView job) {
    Integer loadId = job.loadId();
    if (loadId == null) {
      return job.lost();
    }
    if (station.running().filter(load -> load.id() == loadId).isPresent()) {
      return job;
    }
    station.refresh();
    return station
        .overview(overview -> overview.load(loadId))
        .map(LoadSummary::load)
        .map(load -> load.status() == Load.Status.RUNNING ? job : job.finishedBy(load))
        .orElseGet(job::lost);
  }
}
