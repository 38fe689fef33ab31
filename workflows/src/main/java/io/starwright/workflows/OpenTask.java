package io.starwright.workflows;

import io.starwright.warehouse.overview.Backlog;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Work for a person, and what people have done about it. */
public record OpenTask(
    Backlog work, @Nullable String assignee, boolean isEscalated, List<Remark> comments) {

  /** A comment on a task. */
  public record Remark(String by, Instant at, String text) {}

  public String id() {
    return work.id();
  }
}
