package io.starwright.workflows;

import io.starwright.config.model.Project;
import io.starwright.config.model.Schedule;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.overview.Overview;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** A project as its operators find it, whether or not a server runs. */
public interface Office {
  Project project();

  <T> T overview(Function<Overview, T> reader);

  TaskBoard tasks();

  /** The load that is running, if one is. */
  Optional<LoadSummary> running();

  /** Whether schedules are being followed. */
  boolean isServed();

  /** When a schedule came into force. No load was due before that. */
  Optional<Instant> inForceSince(Schedule schedule);
}
