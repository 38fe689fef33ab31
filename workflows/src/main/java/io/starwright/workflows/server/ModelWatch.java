package io.starwright.workflows.server;

import io.starwright.config.model.Project;
import io.starwright.config.reading.InvalidProjectException;
import io.starwright.config.reading.ProjectReader;
import io.starwright.routes.files.Failures;
import java.io.File;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The model as its file now stands. While that is invalid, pages go on with the last good one, and
 * no load starts.
 */
final class ModelWatch {
  private final ProjectReader reader;
  private Project good;
  private String stamp = "";
  private @Nullable InvalidProjectException problem;

  ModelWatch(Project project, ProjectReader reader) {
    this.good = project;
    this.reader = reader;
  }

  synchronized Project lastGood() {
    File file = good.folder().resolve(Project.FILE_NAME).toFile();
    String now = file.lastModified() + " " + file.length();
    if (!now.equals(stamp)) {
      stamp = now;
      read();
    }
    return good;
  }

  synchronized Optional<String> problem() {
    lastGood();
    return Optional.ofNullable(problem).map(Failures::describe);
  }

  /**
   * Reads the file, whatever its time says.
   *
   * @throws InvalidProjectException if it is invalid
   */
  synchronized Project current() {
    read();
    if (problem != null) {
      throw problem;
    }
    return good;
  }

  private void read() {
    try {
      good = reader.read(good.folder());
      problem = null;
    } catch (InvalidProjectException e) {
      problem = e;
    }
  }
}
