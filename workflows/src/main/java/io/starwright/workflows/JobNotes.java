package io.starwright.workflows;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Where a cluster's nodes leave word of the jobs that people have asked for, so that any of them
 * can say how one went.
 */
public final class JobNotes {
  private static final Duration KEPT_FOR = Duration.ofDays(1);

  private JobNotes() {}

  private static Path folderOf(Project project) {
    return project.stateFolder().resolve("jobs");
  }

  public static void write(Project project, String job, String note) {
    Disk.write(folderOf(project).resolve(job), note);
  }

  /** Takes any text for the job's id. */
  public static Optional<String> read(Project project, String job) {
    try {
      return Optional.of(job)
          .filter(id -> id.matches("[0-9a-f-]{36}"))
          .map(id -> Disk.text(folderOf(project).resolve(id)));
    } catch (UncheckedIOException none) {
      return Optional.empty();
    }
  }

  public static void prune(Project project) {
    long oldest = Instant.now().minus(KEPT_FOR).toEpochMilli();
    Disk.list(folderOf(project)).stream()
        .filter(note -> note.toFile().lastModified() < oldest)
        .forEach(Disk::delete);
  }

  /** A note may quote a member's values. */
  static void erase(Project project) {
    Disk.delete(folderOf(project));
  }
}
