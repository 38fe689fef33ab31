package io.starwright.workflows.server;

import io.starwright.config.model.ModelText;
import io.starwright.config.model.Project;
import io.starwright.config.reading.InvalidProjectException;
import io.starwright.config.reading.ProjectReader;
import io.starwright.routes.files.Failures;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The model as its files now stand. While that is invalid, pages go on with the last good one, and
 * no load starts.
 */
final class ModelWatch {
  private final ProjectReader reader;
  private Project good;
  private @Nullable ModelText seen;
  private @Nullable InvalidProjectException problem;

  ModelWatch(Project project, ProjectReader reader) {
    this.good = project;
    this.reader = reader;
  }

  synchronized Project lastGood() {
    try {
      ModelText now = reader.textIn(good.folder());
      if (!now.equals(seen)) {
        seen = now;
        read();
      }
    } catch (InvalidProjectException e) {
      seen = null;
      problem = e;
    }
    return good;
  }

  synchronized Optional<String> problem() {
    lastGood();
    return Optional.ofNullable(problem).map(Failures::describe);
  }

  /**
   * Reads the model, even if its text is as it was: a secret's file may have changed.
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
